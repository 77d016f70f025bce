// The solver takes any tilt to shift a body by its whole length. A tree that rolls shifts no point by more than its
// girth, and would be tested forty times as often as it needs.
#include "physics/narrowphase/drift.h"

#include "physics/bodies/margins.h"
#include "physics/collision/reach.h"
#include "physics/narrowphase/patches.h"

static Vec3 from_patch_axes(const Manifold *manifold, Vec3 v)
{
    const Mat3 axes = {manifold->tangent, vec_cross(manifold->normal, manifold->tangent), manifold->normal};
    return mat_apply(axes, v);
}

// m: the farthest that any point of B's box has shifted against A since the test.
static float drift_of(const Manifold *manifold, const BodyBox *box, Quat rotation)
{
    const Vec3 tilt = from_patch_axes(manifold, manifold->tilt);
    const Vec3 arm = vec_sub(quat_rotate(rotation, box->core_center), manifold->arm_b);
    return vec_length(vec_add(from_patch_axes(manifold, manifold->slide), vec_cross(tilt, arm))) +
           swing_of_box(vec_add(box->core_half, vec_splat(box->rounding)), quat_unrotate(rotation, tilt));
}

bool pair_keeps_manifolds(const Narrowphase *narrowphase, const Pair *pair)
{
    const Bodies *bodies = narrowphase->bodies;
    if (!pair->contact_count || pair->clearance.gap < 0 || pair->flags & (PAIR_STALE | PAIR_SENSOR) ||
        (bodies->marks[pair->a] | bodies->marks[pair->b]) & MARK_JUMPED)
        return false;
    const float size = pair_contact_size(bodies, pair), accuracy = narrowphase->rules->accuracy;
    if (size == pair_size(bodies, pair) || (body_flags(bodies, pair->a) | body_flags(bodies, pair->b)) & BODY_EDITED)
        return false;
    for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(narrowphase->graph, id)->next_in_pair) {
        const Constraint *contact = contact_at(narrowphase->graph, id);
        const Manifold *manifold = &narrowphase->manifolds->items[id];
        if (contact->state & CONTACT_UNSOLVED || contact->kernel == KERNEL_POINT ||
            vec_length_squared(manifold->turn) >= square(recycle_angle(accuracy)) ||
            drift_of(manifold, &bodies->boxes[pair->b], bodies->poses[pair->b].rotation) >=
                recycle_drift(accuracy) * size)
            return false;
    }
    return true;
}
