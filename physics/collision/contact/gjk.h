// How far apart two convex pieces are, or how deeply they overlap, from their support points alone.
#pragma once

#include "physics/collision/contact/convex.h"

// The direction along which two pieces are farthest apart, or overlap least. Rounding is included.
typedef struct Separation {
    Vec3 normal; // unit, from A to B
    float gap;   // m between them along the normal; negative for overlap
    Vec3 point;  // the nearest or deepest of B's surface; A's is point - gap * normal
} Separation;

// Both functions start from `guess`, a rough direction from A to B or zero. They stop at the first direction that shows
// a gap above `limit`; `gap` is then less than the distance, and `point` is rough.

// False, with no result, if the cores touch or overlap.
bool gjk_distance(const Convex *a, const Convex *b, Vec3 guess, float limit, Separation *result);

// The same, and the depth too where the cores overlap.
Separation convex_separation(const Convex *a, const Convex *b, Vec3 guess, float limit);
