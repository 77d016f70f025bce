// What follows the substeps for a bundle of patches: position correction, and writing back to the manifolds.
#pragma once

#include "physics/constraints/contact/wide/patch.h"

ALWAYS_INLINE void correct_patch(const BundleRange *range, uint32_t index, const PatchBundle *patch,
                                 const AxisMasses *axes)
{
    Mask overlaps = wide_positive(patch->overlaps);
    if (!mask_lanes(overlaps))
        return;
    const Records manifolds = manifold_records(range, index);
    const Wide size = patch->size;
    const Wide3 second = second_tangent(&patch->frame);
    BodyPair bodies = load_bodies(range, index);
    Twist a = bodies.a.travel, b = bodies.b.travel;
    const PatchTwist travel = relative_twist(&patch->frame, second, &a, &b);

    Wide separations[4], distances[4], impulses[4] = {0};
    load_points(&manifolds, QUAD_START(Manifold, separations, 4), separations);
    if (range->pass == PASS_CORRECT_BURIED)
        overlaps &= patch_is_buried(patch, separations);
    EACH_POINT(i)
    {
        const Wide distance = correction_distance(separations[i], patch->separation[i], size, range->batch);
        distances[i] =
            wide_select(wide_positive(distance), still_to_open(distance, opening_at(patch, i, &travel), range->pass),
                        wide_splat(NOTHING_WANTED));
    }
    for (int round = 0; round < 2; round++)
        relax_points(patch, distances, impulses);
    const PatchTwist impulse = patch_impulse(moments_of(patch, impulses), wide3_splat(vec_splat(0)));
    apply_to_bodies(&patch->frame, second, axes, &a, &b, &impulse);
    select_twist(overlaps, &bodies.a.travel, &a);
    select_twist(overlaps, &bodies.b.travel, &b);
    store_bodies(range, index, &bodies, PART_TRAVEL);
}

// Whether three points or more are near.
ALWAYS_INLINE Mask lies_flush(const Wide separations[4], Wide size)
{
    const Wide *s = separations;
    const Wide third = wide_max(wide_min(wide_max(s[0], s[1]), wide_max(s[2], s[3])),
                                wide_max(wide_min(s[0], s[1]), wide_min(s[2], s[3])));
    return wide_less(third, CONTACT_MARGIN * size);
}

// Moves the manifolds' separations on by the bodies' travel, and stores the forces. Returns the contact's force over
// the mass that it moves.
ALWAYS_INLINE Wide store_load(const Records *manifolds, const PatchBundle *patch, const PatchTwist *travel,
                              const Substep *substep, Wide separations[4])
{
    Wide forces[4], mass = wide_splat(0);
    load_points(manifolds, QUAD_START(Manifold, separations, 4), separations);
    EACH_POINT(i)
    {
        mass += wide_keep(wide_less(separations[i], wide_splat(0.5f * ABSENT_POINT)), patch->mass[i]);
        separations[i] += opening_at(patch, i, travel);
    }
    store_points(manifolds, QUAD_START(Manifold, separations, 4), separations);
    EACH_POINT(i)
    {
        forces[i] = as_force(patch->impulse[i], substep);
    }
    store_forces(manifolds, QUAD_START(Manifold, forces, 4), (Wide4){forces[0], forces[1], forces[2], forces[3]}, true,
                 substep);
    return sum_of_points(forces) * wide_inverse_or_zero(mass);
}

// Adds to a quad of each manifold, and returns the sum.
ALWAYS_INLINE Wide4 add_to_vector(const Records *manifolds, size_t offset, Wide3 more)
{
    const Wide4 old = wide_load(manifolds, offset), sum = wide4_of(wide3_add(wide3_of(old), more), old.w);
    wide_store(manifolds, offset, sum);
    return sum;
}

// Adds the bodies' travel to what they have drifted since their test. Returns where that now calls for another.
ALWAYS_INLINE Mask add_drift(const Records *manifolds, const PatchBundle *patch, const PatchTwist *travel, Wide3 turn_b,
                             const Substep *substep)
{
    const Wide4 slide = add_to_vector(manifolds, QUAD_OF(Manifold, slide, reach), travel->linear);
    const Wide shifted = wide3_length(wide3_of(slide));
    const Wide tilted =
        wide3_length(wide3_of(add_to_vector(manifolds, QUAD_START(Manifold, tilt, 3), travel->angular)));
    const Wide4 old = wide_load(manifolds, QUAD_OF(Manifold, turn, impulse));
    const Wide3 turn = wide3_add(wide3_of(old), turn_b);
    STORE_VEC3_AND(manifolds, Manifold, turn, turn, impulse, old.w + bearable(patch->total));
    return ~(wide_less(shifted + tilted * slide.w, substep->recycle_drift * patch->size) &
             wide_less(wide3_dot(turn, turn), wide_splat(square(substep->recycle_angle))));
}

// `roll` is the torque of rolling resistance about each tangent.
ALWAYS_INLINE void finish_patch(const BundleRange *range, uint32_t index, const PatchBundle *patch, const Wide roll[2],
                                const Substep *substep)
{
    Twist travels[2];
    gather_travels(range, index, travels);
    PatchTwist travel = relative_twist(&patch->frame, second_tangent(&patch->frame), &travels[0], &travels[1]);
    KEEP_IN_MEMORY(travel);

    const Records manifolds = manifold_records(range, index);
    const Mask stale = add_drift(&manifolds, patch, &travel, travels[1].angular, substep);
    store_soak(&manifolds, &patch->soak, &patch->frame);
    store_forces(&manifolds, QUAD_OF(Manifold, friction_force, drift_or_roll),
                 wide4_of(wide3_as_force(patch->friction_impulse, substep), roll[0]), true, substep);
    store_forces(&manifolds, QUAD_OF(Manifold, mean_friction, second_roll),
                 wide4_of(wide3_as_force(patch->mean_friction, substep), roll[1]), true, substep);
    Wide separations[4];
    const Wide acceleration = store_load(&manifolds, patch, &travel, substep, separations);
    tally_contacts(range, index, acceleration, patch->size, deepest_of(separations), stale,
                   lies_flush(separations, patch->size));
}
