// Kernels that test one convex piece against many triangles, one triangle per lane. All of it happens in the piece's
// own axes, so that its vertices and planes are used as they are stored. A triangle's result never depends on the other
// lanes, and results are listed in the order of the triangles, so every width gives the same bits.
#pragma once

#include "physics/collision/spot.h"
#include "physics/shapes/triangles.h"

#define MAX_NEAR 64 // triangles at a time: one bit each in a TriangleBits
#define MAX_WINDOW_CORNERS 32
#define MAX_FEET 64

typedef uint64_t TriangleBits;

typedef struct SurfaceTest {
    const Geometry *convex; // of any form from CONVEX_POINT to CONVEX_HULL, but CONVEX_GENERAL
    Mat3 axes;              // of the piece, in the surface's axes
    Vec3 position;          // likewise
    Vec3 move;              // m that the piece is about to move against the surface
    float margin;           // m: points are wanted that are this near at any time of that move
    float rounding, size;   // m, as Convex.rounding and convex_size()
    float deepest;          // m, negative: any deeper overlap may not be real, and calls for a full search
    bool one_sided;
    bool has_materials; // so flat edges may bound a patch
    float clearance;    // m, lowered to a distance that every triangle so far keeps
} SurfaceTest;

typedef struct Column {
    _Alignas(64) float at[MAX_NEAR];
} Column;

typedef struct Column3 {
    Column x, y, z;
} Column3;

// Triangles that may touch the piece. Edge i runs from corner i to the next.
typedef struct NearTriangles {
    Column3 corners[3];
    Column3 normal;     // unit, toward the piece's centre
    Column3 outward[3]; // unit, across each edge in the triangle's plane
    Column slack;       // m by which the triangle counts as wider, so that rounding leaves no cracks

    // Of the directions from which the surface can be touched here, the one along which the piece is farthest off.
    Column3 axis;
    Column gap;    // m along the axis; never more than the distance
    Column3 point; // of an exact triangle: the piece's point that is just `gap` from it

    TriangleBits within_margin;
    TriangleBits exact;      // the distance to the whole surface has a local minimum on it
    TriangleBits pierced;    // exact ones through which the piece has sunk deep
    TriangleBits exposed[3]; // the surface falls away beyond that edge
    TriangleBits sharp[3];   // and does so steeply
    TriangleBits hollow[3];  // it rises there
    uint32_t count;
    PackedTriangle packed[MAX_NEAR];
} NearTriangles;

// What the piece shows to the surface along one normal.
typedef struct Sole {
    Vec3 normal;  // unit, from the surface to the piece
    float margin; // m
    TriangleBits triangles;

    // Points of the piece, which stand on the triangles beneath them.
    uint32_t foot_count;
    Vec3 feet[MAX_FEET];
    uint32_t foot_ids[MAX_FEET];

    // A flat window, on which the triangles' edges and corners press. It is where dot(sides[i], x) <= limits[i].
    uint32_t side_count;
    Vec3 sides[MAX_WINDOW_CORNERS];
    float limits[MAX_WINDOW_CORNERS];
    Vec3 facing;  // its unit normal, toward the piece
    Vec3 rise;    // a point x is `offset` - dot(rise, x) from it along `normal`
    float offset; // m
} Sole;

// Each foot gives one spot at most, and each triangle one for its `point` and two for each edge.
typedef struct SurfaceSpots {
    uint32_t count;
    float least_gap;           // m
    uint32_t nearest_triangle; // that of the spot with that gap
    Spot at[MAX_FEET + 7 * MAX_NEAR];
} SurfaceSpots;

// Returns those of up to MAX_NEAR triangles that are near enough to be worth a closer look.
typedef TriangleBits CullKernel(SurfaceTest *test, const PackedTriangle *triangles, uint32_t count);

// Fills in all the rest from `count` and `packed`.
typedef void AxisKernel(SurfaceTest *test, NearTriangles *near);

// Adds the spots, on the piece, that are within the sole's margin.
typedef void ClipKernel(const SurfaceTest *test, const NearTriangles *near, const Sole *sole, SurfaceSpots *spots);

typedef struct TriangleKernels {
    CullKernel *cull;
    AxisKernel *find_axes;
    ClipKernel *clip;
} TriangleKernels;

ALWAYS_INLINE Vec3 column_at(const Column3 *column, uint32_t index)
{
    return (Vec3){column->x.at[index], column->y.at[index], column->z.at[index]};
}

ALWAYS_INLINE void add_surface_spot(SurfaceSpots *spots, Spot spot, uint32_t triangle)
{
    spots->at[spots->count++] = spot;
    spots->nearest_triangle = spot.gap < spots->least_gap ? triangle : spots->nearest_triangle;
    spots->least_gap = min_float(spot.gap, spots->least_gap);
}
