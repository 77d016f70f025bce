#include "physics/constraints/contact/sinking.h"

#include "physics/constraints/contact/manifold.h"
#include "physics/tuning.h"

// m from the contact's plane to B's centre. The arms are frozen, so the part of the separation that turning has made is
// taken out again.
static float center_height(const Constraint *contact, const Manifold *manifold, Vec3 step_turn)
{
    const bool is_point = contact->kernel == KERNEL_POINT; // which keeps no sum of its turns
    const Vec3 arm = is_point ? manifold->arm_b : manifold_point(manifold, 0);
    const Vec3 turned = vec_add(arm, vec_cross(is_point ? step_turn : manifold->turn, arm));
    return manifold->separations[0] - vec_dot(manifold->normal, turned);
}

Vec3 contact_undo_sinking(const Batch *batch, uint32_t id, Vec3 move, Vec3 turn)
{
    const Constraint *contact = contact_at(batch->graph, id);
    const Manifold *manifold = &batch->manifolds->items[id];
    const Bodies *bodies = batch->bodies;
    const float own = bodies->motions[contact->b].thickness, overlap = -manifold_separation(manifold);
    if (overlap <= (1 - SINKING_ROOM) * own)
        return vec_splat(0);
    // A hook's centre may be anywhere, so the overlap has to bear the height out.
    const float depth = min_float(overlap, own - center_height(contact, manifold, turn));
    const float excess = depth - (1 - SINKING_ROOM) * (own + bodies->poses[contact->a].geometry->inner_radius);
    // One that was deep already comes out no faster than any other body.
    const float most = batch->rules->push_out_speed * batch->rules->dt - vec_dot(move, manifold->normal);
    const float lift = max_float(min_float(excess, most), 0);
    return without_locked(vec_scale(manifold->normal, lift), body_flags(bodies, contact->b), BODY_LOCK_X);
}
