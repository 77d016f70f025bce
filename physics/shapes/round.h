// The solids of revolution, which stand along Y: spheres, capsules, cylinders and cones.
#pragma once

#include "physics/shapes/geometry.h"

// A sphere or a capsule is the hull of two balls at y = -half_height and y = half_height, and a cylinder the hull of
// two discs there. One radius may be 0, and one ball of a tapered capsule may lie wholly inside the other.
//
// A sphere has half_height 0, and both radii are `geometry.rounding`. A capsule's core runs from -half_height to
// half_height and its rounding is the larger radius. A cylinder's core is its bounding box, with no rounding.
typedef struct Round {
    Geometry geometry;
    float half_height, bottom_radius, top_radius; // m
} Round;

ALWAYS_INLINE const Round *as_round(const Geometry *geometry)
{
    return (const Round *)geometry;
}

ALWAYS_INLINE bool round_is_tapered(const Round *round)
{
    return round->bottom_radius != round->top_radius;
}

// m: that of the smaller ball of a capsule, so that its core is a point and a ball.
ALWAYS_INLINE float round_least_radius(const Round *round)
{
    return min_float(round->bottom_radius, round->top_radius);
}

// Null if the heap refuses.
Geometry *sphere_create(Heap *heap, float radius);
Geometry *capsule_create(Heap *heap, float half_height, float bottom_radius, float top_radius);
Geometry *cylinder_create(Heap *heap, float half_height, float bottom_radius, float top_radius);
