// Takes out of a sweep, four at a time, the triangles that a piece only slides over or passes by. Near a rolling body
// that is nearly all of them.
#pragma once

#include "physics/collision/cast/advance.h"
#include "physics/shapes/triangles.h"

// A piece's way through a sweep, in the axes of a surface that does not turn.
typedef struct Flight {
    const Geometry *convex;
    Mat3 axes[2];          // at the start and at the end
    Vec3 position, shift;  // of its origin at the start, and from there to the end
    Vec3 middle;           // its centre halfway, from `position`
    Vec3 bow;              // m: crossed with a unit axis, the most that a point strays along that from its chord
    float rounding, depth; // m; the second is the overlap that convex_impact() is sure to allow
} Flight;

// `move` is against the surface, and `depth` as for time_of_impact(). False if the sieve is of no use for this piece.
bool flight_begin(Flight *flight, Mover mover, Vec3 move, float depth, const Mat3 *surface_axes, Vec3 surface_position);

// Copies those that it may hit, in order, and returns how many they are.
uint32_t sieve_triangles(const Flight *flight, const PackedTriangle *triangles, uint32_t count, PackedTriangle *kept);
