// A geometry's surface as triangles to draw.
#pragma once

#include "physics/shapes/geometry.h"

#define DRAWN_PLANE_REACH 100.0f // m from the origin to each side of the square that stands for a plane

uint64_t tessellation_size(const Geometry *geometry); // in triangles

// Calls `draw` once for each triangle, with corners that go anticlockwise from outside.
typedef void TriangleSink(void *context, const Vec3 corners[3]);
void tessellate(const Geometry *geometry, TriangleSink *draw, void *context);
