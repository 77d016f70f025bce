// How a pair's bodies move at a contact, and how they answer an impulse there, outside the solver.
#pragma once

#include "physics/constraints/contact/manifold.h"
#include "physics/graph/pairs.h"

// m/s of A against B at a point, which is given from B's centre of mass.
static inline Vec3 velocity_against(const Bodies *bodies, const Pair *pair, Vec3 point)
{
    const BodyMotion *a = &bodies->motions[pair->a], *b = &bodies->motions[pair->b];
    const Vec3 from_a = vec_add(position_sub(bodies->poses[pair->b].center, bodies->poses[pair->a].center), point);
    return vec_sub(vec_add(a->velocity, vec_cross(a->spin, from_a)), vec_add(b->velocity, vec_cross(b->spin, point)));
}

// m/s at which they near each other there.
static inline float closing_at(const Bodies *bodies, const Pair *pair, Vec3 point, Vec3 normal)
{
    return vec_dot(velocity_against(bodies, pair, point), normal);
}

static inline float inverse_mass_at(const Bodies *bodies, uint32_t body, Vec3 arm, Vec3 normal)
{
    const Vec3 lever = vec_cross(arm, normal), free = without_locked(normal, body_flags(bodies, body), BODY_LOCK_X);
    return bodies->dynamics[body].inverse_mass * vec_dot(free, normal) +
           vec_dot(lever, body_apply_inverse_inertia(bodies, body, lever));
}

// kg that an impulse along the normal moves, at the patch's centre.
static inline float contact_mass(const Bodies *bodies, const Pair *pair, const Manifold *manifold)
{
    return inverse_or_zero(inverse_mass_at(bodies, pair->a, manifold->arm_a, manifold->normal) +
                           inverse_mass_at(bodies, pair->b, manifold->arm_b, manifold->normal));
}
