// The API's numbers as the physics has them, and back.
#pragma once

#include "physics/shapes/geometry.h"

#include <cairn/shape.h>

static inline Vec3 vec_from_api(cairn_vec3 v)
{
    return (Vec3){v.x, v.y, v.z};
}

static inline cairn_vec3 vec_to_api(Vec3 v)
{
    return (cairn_vec3){v.x, v.y, v.z};
}

// Of unit length, from any finite vector but zero. No square of a float leaves the range of doubles.
static inline Vec3 direction_from_api(cairn_vec3 v)
{
    const double x = v.x, y = v.y, z = v.z, scale = 1 / sqrt(x * x + y * y + z * z);
    return (Vec3){(float)(x * scale), (float)(y * scale), (float)(z * scale)};
}

static inline Position position_from_api(cairn_position p)
{
    return (Position){p.x, p.y, p.z};
}

static inline cairn_position position_to_api(Position p)
{
    return (cairn_position){p.x, p.y, p.z};
}

// Normalises, but keeps the bits of a rotation that is of unit length already, such as one read from the world.
static inline Quat quat_from_api(cairn_quat q)
{
    const Quat given = {{q.x, q.y, q.z}, q.w};
    return fabsf(vec_length_squared(given.v) + q.w * q.w - 1) < 5e-7f ? given : quat_normalize(given);
}

static inline cairn_quat quat_to_api(Quat q)
{
    return (cairn_quat){q.v.x, q.v.y, q.v.z, q.w};
}

static inline MassData mass_from_api(const cairn_mass *mass)
{
    return (MassData){mass->mass, vec_from_api(mass->center), vec_from_api(mass->inertia),
                      quat_from_api(mass->inertia_axes)};
}

static inline cairn_mass mass_to_api(const MassData *mass)
{
    return (cairn_mass){mass->mass, vec_to_api(mass->center), vec_to_api(mass->inertia), quat_to_api(mass->axes)};
}
