// A body as an implicit force sees it: how it moves now, and how it would end the step under gravity, its damping and
// the forces that have been applied so far.
#pragma once

#include "runtime/world/world.h"

// A velocity and a spin, or an impulse and its moment about the centre of mass.
typedef struct Spatial {
    Vec3 linear, angular;
} Spatial;

typedef struct Motion {
    cairn_body handle;
    Position center; // of mass
    Quat rotation;
    Vec3 local_center;
    Spatial start;    // velocity
    Spatial velocity; // at the end of the step
    Spatial load;     // N and N m that have been applied for the step so far
    float mass;       // 0 unless it is dynamic and enabled
    Vec3 inverse_mass;
    Mat3 inverse_inertia; // like `inverse_mass`, in world axes and with the body's locks
} Motion;

// The handle is live.
Motion motion_of(const cairn_world *world, cairn_body body, float dt);

// Cheaper, for a body of any type: the velocity of its point at `point`.
Vec3 velocity_of_point(const cairn_world *world, cairn_body body, Position point);

// 0 unless it is dynamic and enabled.
float mass_of(const cairn_world *world, cairn_body body);

static inline bool is_dynamic_body(const cairn_world *world, cairn_body body)
{
    return mass_of(world, body) > 0;
}

// The impulse that changes a dynamic body's velocity by `change`.
Spatial impulse_for(const cairn_world *world, cairn_body body, Spatial change);

ALWAYS_INLINE Spatial spatial_scale(Spatial a, float s)
{
    return (Spatial){vec_scale(a.linear, s), vec_scale(a.angular, s)};
}

ALWAYS_INLINE Spatial spatial_add_scaled(Spatial a, Spatial b, float s)
{
    return (Spatial){vec_add_scaled(a.linear, b.linear, s), vec_add_scaled(a.angular, b.angular, s)};
}

ALWAYS_INLINE float spatial_dot(Spatial a, Spatial b)
{
    return vec_dot(a.linear, b.linear) + vec_dot(a.angular, b.angular);
}

// `arm` runs from the centre of mass.
ALWAYS_INLINE Spatial push_at(Vec3 arm, Vec3 direction)
{
    return (Spatial){direction, vec_cross(arm, direction)};
}

ALWAYS_INLINE Vec3 velocity_at(Spatial velocity, Vec3 arm)
{
    return vec_add(velocity.linear, vec_cross(velocity.angular, arm));
}

ALWAYS_INLINE Spatial motion_response(const Motion *motion, Spatial impulse)
{
    return (Spatial){vec_mul(motion->inverse_mass, impulse.linear),
                     mat_apply(motion->inverse_inertia, impulse.angular)};
}
