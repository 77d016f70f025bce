// One iteration over a bundle of patches, in parts. A kernel takes several bundles through each part in turn.
#pragma once

#include "physics/constraints/contact/wide/patch.h"

// Finds the changes of impulse from those that the points ask for, as each would if the others stayed as they are.
ALWAYS_INLINE void share_load(const PatchBundle *patch, const Wide asked[4], Wide changes[4])
{
    Wide alone[2];
    solve_diagonal(patch, 0, patch->impulse, asked, changes);
    UNROLLED
    for (int i = 2; i < 4; i++)
        alone[i - 2] =
            asked[i] - patch->mass[i] * (coupling(patch, i, 0) * changes[0] + coupling(patch, i, 1) * changes[1]);
    solve_diagonal(patch, 2, patch->impulse, alone, changes);
}

// Damps the changes that a solve has found, and makes them. Returns their moments.
ALWAYS_INLINE Wide3 change_impulses(PatchBundle *patch, const Wide found[4], const Substep *substep)
{
    const Wide before = sum_of_points(patch->impulse);
    Wide loss, changes[4] = {found[0], found[1], found[2], found[3]};
    if (soak_up(&patch->soak, before, wide_max(before + sum_of_points(changes), wide_splat(0)), substep, &loss)) {
        EACH_POINT(i)
        {
            changes[i] -= loss * (patch->impulse[i] + changes[i]);
        }
    }
    const Wide3 moments = moments_of(patch, changes);
    EACH_POINT(i)
    {
        patch->impulse[i] += changes[i];
    }
    return moments;
}

// Returns the change of the friction impulse.
ALWAYS_INLINE Wide3 solve_friction(PatchBundle *patch, Wide3 slip, Wide3 moments, const Substep *substep)
{
    const Wide load = sum_of_points(patch->impulse), most_twist = patch->twist_friction * load;
    const Wide3 old = patch->friction_impulse;
    patch->total += load;
    const Wide twisting = slip.z + wide3_dot(patch->slip_per_push[2], moments);
    const Wide twist = wide_clamp(damp_friction(old.z, &patch->mean_friction.z, substep) - patch->twist_mass * twisting,
                                  -most_twist, most_twist);
    const Wide slip_x =
        slip.x + wide3_dot(patch->slip_per_push[0], moments) + patch->slip_per_twist[0] * (twist - old.z);
    const Wide slip_y =
        slip.y + wide3_dot(patch->slip_per_push[1], moments) + patch->slip_per_twist[1] * (twist - old.z);
    const TangentMass *mass = &patch->tangent_mass;
    Wide x = damp_friction(old.x, &patch->mean_friction.x, substep) - (mass->xx * slip_x + mass->xy * slip_y);
    Wide y = damp_friction(old.y, &patch->mean_friction.y, substep) - (mass->xy * slip_x + mass->yy * slip_y);
    limit_to_circle(&x, &y, patch->friction * load);
    patch->friction_impulse = (Wide3){x, y, twist};
    return wide3_sub(patch->friction_impulse, old);
}

// A bundle between the parts of an iteration.
typedef struct PatchVisit {
    BodyPair bodies;
    Wide3 second;
    Wide3 slip;                      // along the tangents, and about the normal
    Wide asked[4], changes[4];       // of the normal impulses
    Wide3 moments, friction_impulse; // the changes
} PatchVisit;

// Points where `rigid` is set are not springs.
ALWAYS_INLINE void measure_patch(const PatchBundle *patch, PatchVisit *visit, Mask rigid, const Substep *substep)
{
    const ContactFrame *frame = &patch->frame;
    const BodyPair *bodies = &visit->bodies;
    const Wide3 second = second_tangent(frame);
    visit->second = second;
    const PatchTwist speed = relative_twist(frame, second, &bodies->a.velocity, &bodies->b.velocity);
    visit->slip = (Wide3){speed.linear.x, speed.linear.y, speed.angular.z};
    FORGET(frame);
    const PatchTwist travel = relative_twist(frame, second, &bodies->a.travel, &bodies->b.travel);
    EACH_POINT(i)
    {
        visit->asked[i] =
            normal_change(wide_keep(~rigid, patch->impulse[i]), patch->mass[i], opening_at(patch, i, &speed),
                          patch->separation[i] + opening_at(patch, i, &travel), substep);
    }
}

ALWAYS_INLINE void respond_to_patch(const BundleRange *range, uint32_t index, const PatchBundle *patch,
                                    const AxisMasses *axes, const PatchVisit *visit)
{
    BodyPair bodies = visit->bodies;
    const PatchTwist impulse = patch_impulse(visit->moments, visit->friction_impulse);
    apply_to_bodies(&patch->frame, visit->second, axes, &bodies.a.velocity, &bodies.b.velocity, &impulse);
    store_bodies(range, index, &bodies, PART_VELOCITY);
}
