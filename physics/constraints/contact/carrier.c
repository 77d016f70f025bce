#include "physics/constraints/contact/carrier.h"

#include "physics/constraints/contact/manifold.h"

// A frozen lever arm would carry a turntable's load along the tangent, and so ever outward. So the solver body is given
// the velocity that the surface has under the load now, and in `change` what a substep of the load's travel adds to
// that.
Vec3 velocity_under_load(const Batch *batch, uint32_t id, Vec3 *change)
{
    const Bodies *bodies = batch->bodies;
    const Constraint *contact = contact_at(batch->graph, id);
    const Manifold *manifold = &batch->manifolds->items[id];
    const BodyMotion *a = &bodies->motions[contact->a], *b = &bodies->motions[contact->b];
    const Vec3 between = position_sub(bodies->poses[contact->b].center, bodies->poses[contact->a].center);
    const Vec3 lag = vec_sub(vec_add(between, manifold->arm_b), manifold->arm_a);
    const Vec3 twist = vec_scale(manifold->normal, vec_dot(a->spin, manifold->normal));
    // The load's path bends with the table as far as it turns with it.
    const float bend = 0.5f * (batch->rules->dt + batch->substep.h) * vec_dot(b->spin, manifold->normal);
    const Vec3 heading = vec_sub(b->velocity, a->velocity);
    const Vec3 midway = vec_add_scaled(heading, vec_cross(manifold->normal, heading), clamp_float(bend, -0.2f, 0.2f));
    *change = vec_scale(vec_cross(twist, midway), batch->substep.h);
    return vec_add_scaled(vec_add(a->velocity, vec_cross(twist, lag)), *change, -0.5f);
}
