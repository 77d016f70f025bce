// The first half of a contact: the direction along which two convex pieces are farthest apart, or overlap least.
#pragma once

#include "physics/collision/contact/convex.h"
#include "physics/tuning.h"

typedef struct Axis {
    Vec3 normal;             // unit, from A to B
    float gap;               // m between the pieces along it; never more than their distance
    uint32_t face_a, face_b; // where a piece is a hull, its face that holds the contact; NONE if not known
    Vec3 point;              // the nearest or deepest of B's surface
    bool has_point;
} Axis;

ALWAYS_INLINE Axis axis_along(Vec3 normal, float gap)
{
    return (Axis){.normal = normal, .gap = gap, .face_a = NONE, .face_b = NONE};
}

// The same with A and B exchanged.
ALWAYS_INLINE Axis axis_flip(Axis axis)
{
    return (Axis){
        vec_negate(axis.normal), axis.gap, axis.face_b, axis.face_a, vec_add_scaled(axis.point, axis.normal, -axis.gap),
        axis.has_point};
}

ALWAYS_INLINE float pair_size(const Convex *a, const Convex *b)
{
    return min_float(convex_size(a), convex_size(b));
}

// Every search stops at the first axis whose gap is above `margin`.

// Any two pieces but two planes. `cache` is as PairTest.cache.
Axis convex_axis(const Convex *a, const Convex *b, float margin, uint32_t *cache);

// The axis that `cache` stands for, if it stands for one, in the pieces' present poses.
bool convex_cached_axis(const Convex *a, const Convex *b, uint32_t cache, Axis *axis);

// By separating axes. Where corners are nearest to each other, the gap is less than the distance.
Axis hulls_axis(const Convex *a, const Convex *b, float margin, uint32_t *cache);
bool hulls_cached_axis(const Convex *a, const Convex *b, uint32_t cache, Axis *axis);
void hulls_prefer_face(const Convex *a, const Convex *b, Axis *axis); // if one does about as well
Axis triangle_hull_axis(const Convex *triangle, const Convex *convex, float margin);

// For a sphere or an untapered capsule. False if its core reaches into the other piece.
bool hull_round_axis(const Convex *convex, const Convex *round, float margin, uint32_t *cache, Axis *axis);
bool triangle_round_axis(const Convex *triangle, const Convex *round, Axis *axis);

// For a cylinder or a cone. False if the overlap is deep, or the search has not settled; GJK must then be asked.
bool hull_cylinder_axis(const Convex *convex, const Convex *cylinder, float margin, Axis *axis);
bool cylinder_round_axis(const Convex *cylinder, const Convex *round, Vec3 guess, float margin, Axis *axis);
