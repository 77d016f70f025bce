// Rays against the convex geometries and the plane, in the geometry's own axes.
#pragma once

#include "physics/shapes/geometry.h"

typedef struct Ray {
    Vec3 origin, direction; // the direction is unit
} Ray;

#define RAY_MISSES INFINITY
#define RAY_INSIDE (-1.0f)

// The distance at which the ray enters, with the outward normal there, or one of the two values above. A ray that
// starts on the surface is not inside.
float ray_enters_convex(const Geometry *geometry, const Ray *ray, Vec3 *normal);
