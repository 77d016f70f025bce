// What the gameplay code needs to know of a body, a shape and the world.
#pragma once

#include "runtime/api/command.h"
#include "runtime/world/convert.h"

typedef struct Rigid {
    cairn_body handle;
    cairn_shape shape;
    Position position, center; // of its origin and of its mass
    Quat rotation;
    Vec3 velocity, spin;
    bool dynamic, is_static, asleep;
    float mass, inverse_mass; // both 0 unless it is dynamic
    float gravity_factor;
    Vec3 inertia, inverse_inertia;
    Quat inertia_axes; // to the world's
} Rigid;

// The handle is live.
Rigid rigid_of(const cairn_world *world, cairn_body body);

// Checks the handle on behalf of the call.
cairn_status read_shape(const Call *call, cairn_shape shape, cairn_shape_info *info);

Vec3 gravity_of(const cairn_world *world);

// `arm` runs from the centre of mass.
ALWAYS_INLINE Vec3 rigid_velocity_at(const Rigid *rigid, Vec3 arm)
{
    return vec_add(rigid->velocity, vec_cross(rigid->spin, arm));
}

// The change of spin from an angular impulse.
ALWAYS_INLINE Vec3 rigid_spin_from(const Rigid *rigid, Vec3 impulse)
{
    return quat_rotate(rigid->inertia_axes,
                       vec_mul(rigid->inverse_inertia, quat_unrotate(rigid->inertia_axes, impulse)));
}

// 1/kg: the speed that the point at `arm` gains along a unit direction from a unit impulse along it.
ALWAYS_INLINE float rigid_mobility(const Rigid *rigid, Vec3 arm, Vec3 direction)
{
    const Vec3 moment = vec_cross(arm, direction);
    return rigid->inverse_mass + vec_dot(moment, rigid_spin_from(rigid, moment));
}

// What is left of `v` at right angles to a unit axis.
ALWAYS_INLINE Vec3 vec_across(Vec3 v, Vec3 axis)
{
    return vec_add_scaled(v, axis, -vec_dot(v, axis));
}

// The shortest turn from +Y to a unit direction.
static inline Quat quat_from_y_to(Vec3 direction)
{
    if (direction.y < -0.99999f)
        return (Quat){{1, 0, 0}, 0};
    return quat_normalize((Quat){{direction.z, 0, -direction.x}, 1 + direction.y});
}
