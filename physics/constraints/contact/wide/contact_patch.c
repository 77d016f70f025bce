// Patches with plain friction: what stacks are made of, and the hottest code in the library.
#include "physics/constraints/contact/wide/patch_finish.h"
#include "physics/constraints/contact/wide/patch_iteration.h"
#include "physics/constraints/contact/wide/patch_start.h"

static PatchBundle *bundle_at(const BundleRange *range, uint32_t index)
{
    return (PatchBundle *)(void *)range->bucket->bundles + index;
}

static void warm_bundle(const BundleRange *range, uint32_t index)
{
    const PatchBundle *patch = bundle_at(range, index);
    BodyPair bodies;
    gather_velocities(range, index, &bodies);
    const PatchTwist impulse = patch_impulse(moments_of(patch, patch->impulse), patch->friction_impulse);
    apply_to_bodies(&patch->frame, second_tangent(&patch->frame), NULL, &bodies.a.velocity, &bodies.b.velocity,
                    &impulse);
    store_bodies(range, index, &bodies, PART_VELOCITY);
}

static void start(const BundleRange *range)
{
    for (uint32_t index = range->begin; index < range->end; index++) {
        prefetch_manifolds(range, index, LINE_FRAME | LINE_FORCES | LINE_POINTS);
        prepare_patch(range, index, bundle_at(range, index), NULL);
        prefetch_bundle(range, bundle_at(range, index + 2), sizeof(PatchBundle), 0, 100);
        warm_bundle(range, index);
        prefetch_solver_bodies(range, index + 2);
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
    for (uint32_t first = range.begin; first < range.end; first += BUNDLE_GROUP) {
        const uint32_t count = min_u32(range.end - first, BUNDLE_GROUP);
        PatchBundle *group = bundle_at(&range, first);
        PatchVisit visits[BUNDLE_GROUP];
        for (size_t i = 0; i < count; i++) {
            prefetch_bundle(&range, &group[i + BUNDLE_GROUP], sizeof *group, 0, 35);
            gather_bodies(&range, first + (uint32_t)i, &visits[i].bodies);
            measure_patch(&group[i], &visits[i], wide_splat_int(0), &substep);
        }
        for (size_t i = 0; i < count; i++) {
            prefetch_bundle(&range, &group[i + BUNDLE_GROUP], sizeof *group, 35, 50);
            share_load(&group[i], visits[i].asked, visits[i].changes);
        }
        for (size_t i = 0; i < count; i++) {
            prefetch_bundle(&range, &group[i + BUNDLE_GROUP], sizeof *group, 50, 62);
            visits[i].moments = change_impulses(&group[i], visits[i].changes, &substep);
        }
        for (size_t i = 0; i < count; i++) {
            prefetch_bundle(&range, &group[i + BUNDLE_GROUP], sizeof *group, 62, 78);
            visits[i].friction_impulse = solve_friction(&group[i], visits[i].slip, visits[i].moments, &substep);
        }
        for (size_t i = 0; i < count; i++) {
            prefetch_bundle(&range, &group[i + BUNDLE_GROUP], sizeof *group, 78, 100);
            respond_to_patch(&range, first + (uint32_t)i, &group[i], NULL, &visits[i]);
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
    const Substep substep = range->batch->substep;
    const Wide no_roll[2] = {0};
    for (uint32_t index = range->begin; index < range->end; index++) {
        prefetch_manifolds(range, index, LINE_FORCES | LINE_DRIFT);
        finish_patch(range, index, bundle_at(range, index), no_roll, &substep);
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
