// Vectors in float, and world positions in double.
#pragma once

#include "physics/base/scalar.h"

typedef struct Vec3 {
    float x, y, z;
} Vec3;

typedef struct Position {
    double x, y, z;
} Position;

ALWAYS_INLINE Vec3 vec_add(Vec3 a, Vec3 b)
{
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

ALWAYS_INLINE Vec3 vec_sub(Vec3 a, Vec3 b)
{
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

ALWAYS_INLINE Vec3 vec_mul(Vec3 a, Vec3 b)
{
    return (Vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

ALWAYS_INLINE Vec3 vec_scale(Vec3 a, float s)
{
    return (Vec3){a.x * s, a.y * s, a.z * s};
}

ALWAYS_INLINE Vec3 vec_add_scaled(Vec3 a, Vec3 b, float s)
{
    return vec_add(a, vec_scale(b, s));
}

ALWAYS_INLINE Vec3 vec_negate(Vec3 a)
{
    return (Vec3){-a.x, -a.y, -a.z};
}

ALWAYS_INLINE Vec3 vec_splat(float s)
{
    return (Vec3){s, s, s};
}

ALWAYS_INLINE Vec3 vec_abs(Vec3 a)
{
    return (Vec3){fabsf(a.x), fabsf(a.y), fabsf(a.z)};
}

ALWAYS_INLINE Vec3 vec_min(Vec3 a, Vec3 b)
{
    return (Vec3){min_float(a.x, b.x), min_float(a.y, b.y), min_float(a.z, b.z)};
}

ALWAYS_INLINE Vec3 vec_max(Vec3 a, Vec3 b)
{
    return (Vec3){max_float(a.x, b.x), max_float(a.y, b.y), max_float(a.z, b.z)};
}

// Keeps each component within `limit` of zero.
ALWAYS_INLINE Vec3 vec_limit(Vec3 a, float limit)
{
    return vec_min(vec_max(a, vec_splat(-limit)), vec_splat(limit));
}

ALWAYS_INLINE float vec_at(Vec3 a, int axis)
{
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

// The axis of the greatest component.
ALWAYS_INLINE int vec_greatest_axis(Vec3 a)
{
    return a.x > a.y && a.x > a.z ? 0 : a.z > a.y ? 2 : 1;
}

ALWAYS_INLINE float vec_dot(Vec3 a, Vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ALWAYS_INLINE Vec3 vec_cross(Vec3 a, Vec3 b)
{
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

ALWAYS_INLINE float vec_length_squared(Vec3 a)
{
    return vec_dot(a, a);
}

ALWAYS_INLINE float vec_length(Vec3 a)
{
    return sqrtf(vec_dot(a, a));
}

ALWAYS_INLINE bool vec_is_zero(Vec3 a)
{
    return a.x == 0 && a.y == 0 && a.z == 0;
}

ALWAYS_INLINE Vec3 vec_normalize_or(Vec3 a, Vec3 fallback)
{
    const float length_squared = vec_dot(a, a);
    return length_squared > 1e-30f ? vec_scale(a, 1 / sqrtf(length_squared)) : fallback;
}

// A unit vector at right angles to the unit vector n (Duff and others, 2017).
ALWAYS_INLINE Vec3 vec_perpendicular(Vec3 n)
{
    const float sign = n.z < 0 ? -1.0f : 1.0f;
    const float a = -1 / (sign + n.z);
    return (Vec3){1 + sign * n.x * n.x * a, sign * n.x * n.y * a, -sign * n.x};
}

ALWAYS_INLINE Position position_add(Position p, Vec3 offset)
{
    return (Position){p.x + (double)offset.x, p.y + (double)offset.y, p.z + (double)offset.z};
}

ALWAYS_INLINE Vec3 position_sub(Position a, Position b)
{
    return (Vec3){(float)(a.x - b.x), (float)(a.y - b.y), (float)(a.z - b.z)};
}

ALWAYS_INLINE Vec3 position_round(Position p)
{
    return (Vec3){(float)p.x, (float)p.y, (float)p.z};
}
