// Random directions and a cube of triangles, for the tests of shapes.
#pragma once

#include "physics/base/trig.h"
#include "tests/check.h"

static inline Vec3 random_vector(uint64_t *seed, float low, float high)
{
    const float x = random_between(seed, low, high), y = random_between(seed, low, high);
    return (Vec3){x, y, random_between(seed, low, high)};
}

static inline Vec3 random_direction(uint64_t *seed)
{
    for (;;) {
        const Vec3 v = random_vector(seed, -1, 1);
        if (vec_length(v) < 1 && vec_length(v) > 0.1f)
            return vec_normalize_or(v, v);
    }
}

static inline Quat random_rotation(uint64_t *seed)
{
    const Vec3 axis = random_direction(seed);
    return quat_from_axis_angle(axis, random_between(seed, -PI, PI));
}

static const Vec3 cube_corners[8] = {{-1, -1, -1}, {1, -1, -1}, {-1, 1, -1}, {1, 1, -1},
                                     {-1, -1, 1},  {1, -1, 1},  {-1, 1, 1},  {1, 1, 1}};
static const uint32_t cube_indices[36] = {1, 3, 7, 1, 7, 5, 0, 4, 6, 0, 6, 2, 2, 6, 7, 2, 7, 3,
                                          0, 1, 5, 0, 5, 4, 4, 5, 7, 4, 7, 6, 0, 2, 3, 0, 3, 1};
