// Axis-aligned boxes.
#pragma once

#include "physics/base/rotation.h"

typedef struct Bounds {
    Vec3 lower, upper;
} Bounds;

#define BOUNDS_EMPTY ((Bounds){{HUGE_FLOAT, HUGE_FLOAT, HUGE_FLOAT}, {-HUGE_FLOAT, -HUGE_FLOAT, -HUGE_FLOAT}})

ALWAYS_INLINE Bounds bounds_around(Vec3 center, Vec3 half)
{
    return (Bounds){vec_sub(center, half), vec_add(center, half)};
}

ALWAYS_INLINE Bounds bounds_of_corners(const Vec3 c[3])
{
    return (Bounds){vec_min(vec_min(c[0], c[1]), c[2]), vec_max(vec_max(c[0], c[1]), c[2])};
}

ALWAYS_INLINE Vec3 bounds_center(Bounds b)
{
    return vec_scale(vec_add(b.lower, b.upper), 0.5f);
}

ALWAYS_INLINE Vec3 bounds_half(Bounds b)
{
    return vec_scale(vec_sub(b.upper, b.lower), 0.5f);
}

ALWAYS_INLINE Bounds bounds_union(Bounds a, Bounds b)
{
    return (Bounds){vec_min(a.lower, b.lower), vec_max(a.upper, b.upper)};
}

ALWAYS_INLINE Bounds bounds_intersection(Bounds a, Bounds b)
{
    return (Bounds){vec_max(a.lower, b.lower), vec_min(a.upper, b.upper)};
}

ALWAYS_INLINE Bounds bounds_grow(Bounds b, float margin)
{
    return (Bounds){vec_sub(b.lower, vec_splat(margin)), vec_add(b.upper, vec_splat(margin))};
}

ALWAYS_INLINE Bounds bounds_sweep(Bounds b, Vec3 move)
{
    return (Bounds){vec_add(b.lower, vec_min(move, vec_splat(0))), vec_add(b.upper, vec_max(move, vec_splat(0)))};
}

// Boxes that only touch overlap.
ALWAYS_INLINE bool bounds_overlap(Bounds a, Bounds b)
{
    return a.lower.x <= b.upper.x && b.lower.x <= a.upper.x && a.lower.y <= b.upper.y && b.lower.y <= a.upper.y &&
           a.lower.z <= b.upper.z && b.lower.z <= a.upper.z;
}

ALWAYS_INLINE bool bounds_contain(Bounds outer, Bounds inner)
{
    return outer.lower.x <= inner.lower.x && inner.upper.x <= outer.upper.x && outer.lower.y <= inner.lower.y &&
           inner.upper.y <= outer.upper.y && outer.lower.z <= inner.lower.z && inner.upper.z <= outer.upper.z;
}

ALWAYS_INLINE Bounds bounds_transform(Bounds b, Transform t)
{
    const Mat3 m = quat_to_matrix(t.rotation);
    const Mat3 spread = {vec_abs(m.x), vec_abs(m.y), vec_abs(m.z)};
    return bounds_around(vec_add(t.position, mat_apply(m, bounds_center(b))), mat_apply(spread, bounds_half(b)));
}

#define FLOAT_ROUNDING 2.4e-7f // two units in the last place, as a share of the value

// A box that is given relative to p, in world space, rounded outward.
ALWAYS_INLINE Bounds bounds_at(Bounds b, Position p)
{
    const Vec3 at = position_round(p);
    const Vec3 pad = vec_scale(vec_abs(at), FLOAT_ROUNDING);
    return (Bounds){vec_add(at, vec_sub(b.lower, pad)), vec_add(at, vec_add(b.upper, pad))};
}
