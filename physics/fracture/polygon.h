// Flat convex polygons in double: clipping them, and summing them into the section of a bond.
#pragma once

#include "physics/base/precise.h"

// The points p with dot(normal, p) <= offset.
typedef struct HalfSpace {
    Precise normal; // unit
    double offset;  // m
} HalfSpace;

ALWAYS_INLINE double height_above(HalfSpace plane, Precise point)
{
    return precise_dot(plane.normal, point) - plane.offset;
}

// A unit vector at right angles to another.
Precise precise_perpendicular(Precise unit);

// Writes what is inside the half-space, which has at most one corner more, and returns its count of corners or 0.
uint32_t polygon_clip(const Precise *corners, uint32_t count, HalfSpace plane, Precise *clipped);

// The moments of area of some polygons that face much the same way. All zeros is none.
typedef struct AreaMoments {
    Precise origin; // the first corner that was added
    double area;
    Precise normal, first;
    Precise second[3]; // by row
} AreaMoments;

// The corners go anticlockwise or clockwise about `normal`.
void area_moments_add(AreaMoments *moments, const Precise *corners, uint32_t count, Precise normal);

// Where two solids are joined. A rectangle of `length` by `width` has the same radii of gyration.
typedef struct Section {
    Vec3 center, normal;
    Vec3 along;          // unit: the direction of its length
    float area;          // m^2
    float length, width; // m; the width is the lesser
} Section;

// All zeros if there is no area.
Section section_of(const AreaMoments *moments);
