// Patches with plain friction: what stacks are made of, and the hottest code in the library.
#include "physics/constraints/contact/wide/patch.h"

static PatchBundle *bundle_at(const BundleRange *range, uint32_t index)
{
    return (PatchBundle *)(void *)range->bucket->bundles + index;
}

static void warm_bundle(const BundleRange *range, uint32_t index)
{
    const PatchBundle *patch = bundle_at(range, index);
    const PatchTwist impulse = patch_impulse(moments_of(patch, patch->impulse), patch->friction_impulse);
    BodyPair bodies = load_bodies(range, index);
    apply_to_bodies(&patch->frame, second_tangent(&patch->frame), NULL, &bodies.a.velocity, &bodies.b.velocity,
                    &impulse);
    store_bodies(range, index, &bodies, PART_VELOCITY);
}

static void start(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++) {
        prefetch_manifolds(range, index, LINE_FRAME | LINE_FORCES | LINE_POINTS);
        prepare_patch(range, index, bundle_at(range, index), NULL);
        warm_bundle(range, index);
    }
}

static void warm(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++)
        warm_bundle(range, index);
}

static void iterate(const BundleRange *shared_range)
{
    const BundleRange range = *shared_range;
    const Substep substep = range.batch->substep;
    const size_t third = sizeof(PatchBundle) / 192 * 64;
    for (uint32_t first = range.begin; first < range.end; first += BUNDLE_GROUP) {
        const uint32_t count = min_u32(range.end - first, BUNDLE_GROUP);
        const char *next = (const char *)bundle_at(&range, first + BUNDLE_GROUP);
        PatchVisit visits[BUNDLE_GROUP];
        for (uint32_t i = 0; i < count; i++) {
            prefetch_bytes(next + i * sizeof(PatchBundle), third);
            const BodyPair bodies = load_bodies(&range, first + i);
            measure_patch(bundle_at(&range, first + i), &bodies, &visits[i]);
        }
        for (uint32_t i = 0; i < count; i++) {
            prefetch_bytes(next + i * sizeof(PatchBundle) + third, third);
            visits[i].moments =
                solve_normals(bundle_at(&range, first + i), &visits[i].speed, &visits[i].travel, &substep);
        }
        for (uint32_t i = 0; i < count; i++)
            visits[i].friction_impulse =
                solve_friction(bundle_at(&range, first + i), &visits[i].speed, visits[i].moments, &substep);
        for (uint32_t i = 0; i < count; i++) {
            prefetch_bytes(next + i * sizeof(PatchBundle) + 2 * third, sizeof(PatchBundle) - 2 * third);
            respond_to_patch(&range, first + i, bundle_at(&range, first + i), NULL, &visits[i]);
        }
    }
}

static void correct(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++)
        correct_patch(range, index, bundle_at(range, index), NULL);
}

static void finish(const BundleRange *range)
{
    const Wide no_roll[2] = {0};
    for (uint32_t index = range->begin; index < range->end; index++) {
        prefetch_manifolds(range, index, LINE_FORCES | LINE_DRIFT);
        finish_patch(range, index, bundle_at(range, index), no_roll);
    }
}

const ConstraintKernel PER_ISA(patch_kernel) = {
    sizeof(PatchBundle),
    {[PASS_START] = start,
     [PASS_WARM] = warm,
     [PASS_ITERATE] = iterate,
     [PASS_CORRECT] = correct,
     [PASS_CORRECT_BURIED] = correct,
     [PASS_FINISH] = finish},
    .carrier_velocity = velocity_under_load,
    .burden = contact_burden,
    .undo_sinking = contact_undo_sinking,
};
