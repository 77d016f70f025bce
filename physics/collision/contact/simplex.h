// What GJK and EPA share: points of the set of all differences A - B. They are doubles, because a simplex between a
// marble and a level's floor is a million times as wide as its distance from the origin.
#pragma once

#include "physics/base/precise.h"
#include "physics/collision/contact/gjk.h"

typedef struct Difference {
    Precise at;
    Vec3 on_b;
} Difference;

typedef struct Simplex {
    Difference corners[4];
    int count;
} Simplex;

// The difference of the cores that lies farthest along `direction`.
ALWAYS_INLINE Difference farthest_difference(const Convex *a, const Convex *b, Vec3 direction)
{
    const Vec3 on_b = convex_support(b, vec_negate(direction));
    return (Difference){precise_sub(precise(convex_support(a, direction)), precise(on_b)), on_b};
}

// m: the precision that both searches aim for.
ALWAYS_INLINE double search_tolerance(const Convex *a, const Convex *b)
{
    const float one = convex_size(a), other = convex_size(b);
    return 2e-6 * (one > 0 && (one < other || other == 0) ? one : other) + 1e-12;
}

// The separation of the cores alone, given a simplex that holds or touches the origin.
Separation epa_depth(const Convex *a, const Convex *b, Simplex simplex, Vec3 guess);
