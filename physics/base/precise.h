// Vectors in double, for where slivers and distant origins cost float too many digits.
#pragma once

#include "physics/base/vec.h"

typedef Position Precise;

ALWAYS_INLINE Precise precise(Vec3 a)
{
    return (Precise){a.x, a.y, a.z};
}

ALWAYS_INLINE Precise precise_add(Precise a, Precise b)
{
    return (Precise){a.x + b.x, a.y + b.y, a.z + b.z};
}

ALWAYS_INLINE Precise precise_sub(Precise a, Precise b)
{
    return (Precise){a.x - b.x, a.y - b.y, a.z - b.z};
}

ALWAYS_INLINE Precise precise_between(Vec3 from, Vec3 to)
{
    return precise_sub(precise(to), precise(from));
}

ALWAYS_INLINE Precise precise_scale(Precise a, double s)
{
    return (Precise){a.x * s, a.y * s, a.z * s};
}

ALWAYS_INLINE double precise_dot(Precise a, Precise b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ALWAYS_INLINE Precise precise_cross(Precise a, Precise b)
{
    return (Precise){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

ALWAYS_INLINE double precise_length(Precise a)
{
    return sqrt(precise_dot(a, a));
}

// Zero stays zero.
ALWAYS_INLINE Precise precise_normalize(Precise a)
{
    const double length = precise_length(a);
    return length > 0 ? (Precise){a.x / length, a.y / length, a.z / length} : a;
}

// The normal of a triangle, twice as long as its area is large.
ALWAYS_INLINE Precise precise_area(Vec3 a, Vec3 b, Vec3 c)
{
    return precise_cross(precise_between(a, b), precise_between(a, c));
}

ALWAYS_INLINE double min_double(double a, double b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE double max_double(double a, double b)
{
    return a > b ? a : b;
}
