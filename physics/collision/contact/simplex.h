// What GJK and EPA share: points of the set of all differences A - B. They are doubles, because a simplex between a
// marble and a level's floor is a million times as wide as its distance from the origin.
#pragma once

#include "physics/collision/contact/gjk.h"

typedef struct Double3 {
    double x, y, z;
} Double3;

typedef struct Difference {
    Double3 at;
    Vec3 on_b;
} Difference;

typedef struct Simplex {
    Difference corners[4];
    int count;
} Simplex;

ALWAYS_INLINE Double3 double3_sub(Double3 a, Double3 b)
{
    return (Double3){a.x - b.x, a.y - b.y, a.z - b.z};
}

ALWAYS_INLINE Double3 double3_scale(Double3 a, double s)
{
    return (Double3){a.x * s, a.y * s, a.z * s};
}

ALWAYS_INLINE double double3_dot(Double3 a, Double3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

ALWAYS_INLINE Double3 double3_cross(Double3 a, Double3 b)
{
    return (Double3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

ALWAYS_INLINE Double3 double3_of(Vec3 a)
{
    return (Double3){a.x, a.y, a.z};
}

ALWAYS_INLINE Vec3 double3_round(Double3 a)
{
    return (Vec3){(float)a.x, (float)a.y, (float)a.z};
}

// The difference of the cores that lies farthest along `direction`.
ALWAYS_INLINE Difference farthest_difference(const Convex *a, const Convex *b, Vec3 direction)
{
    const Vec3 on_b = convex_support(b, vec_negate(direction));
    return (Difference){double3_sub(double3_of(convex_support(a, direction)), double3_of(on_b)), on_b};
}

// m: the precision that both searches aim for.
ALWAYS_INLINE double search_tolerance(const Convex *a, const Convex *b)
{
    const float one = convex_size(a), other = convex_size(b);
    return 2e-6 * (one > 0 && (one < other || other == 0) ? one : other) + 1e-12;
}

// The separation of the cores alone, given a simplex that holds or touches the origin.
Separation epa_depth(const Convex *a, const Convex *b, Simplex simplex, Vec3 guess);
