// One view of the triangles of a mesh or a height field.
#pragma once

#include "physics/shapes/geometry.h"
#include "physics/shapes/probe.h"

// How the surface goes on beyond an edge, seen from the front. From behind, convex and concave change places.
typedef enum EdgeKind {
    EDGE_BOUNDARY, // it does not
    EDGE_FLAT,     // within EDGE_FLAT_SINE of the triangle's plane
    EDGE_CONVEX,   // it falls away
    EDGE_CONCAVE   // it rises
} EdgeKind;

#define EDGE_FLAT_SINE 1e-3f

// A bend is a signed byte that bounds the angle by which the neighbour across an edge falls away from the front:
// tan(|angle| / 4) <= (bend / BEND_SCALE)^2. It is 0 for a flat edge, and negative where the neighbour rises.
#define BEND_SCALE 127
#define BEND_BOUNDARY (-128)

// The size of the bend, from 1, of a neighbour that goes on by `run` while it leaves the triangle's plane by `rise`.
ALWAYS_INLINE int bend_size(double run, double rise)
{
    // Adding a vector's length to its first coordinate halves its angle.
    const double half = run + sqrt(run * run + rise * rise), quarter = half + sqrt(half * half + rise * rise);
    const double size = BEND_SCALE * sqrt(rise / quarter) + 1;
    return size < BEND_SCALE - 1 ? (int)size : BEND_SCALE - 1;
}

// Edge i runs from corner i to corner (i + 1) % 3. The corners go anticlockwise from the front.
typedef struct Triangle {
    Vec3 corners[3];
    uint32_t index; // as the caller counts: Feature.triangle
    uint32_t bends; // that of edge i in byte i
} Triangle;

// Three quads, for a kernel to transpose. The fields mean what Triangle's do.
typedef struct PackedTriangle {
    Vec3 a;
    uint32_t index;
    Vec3 b;
    uint32_t bends;
    Vec3 c;
    uint32_t material; // into the shape's materials; 0 if it has none
} PackedTriangle;

// The part of a turned box that is also within `bounds`.
typedef struct OrientedBox {
    Mat3 axes;
    Vec3 center, half;
    Bounds bounds;
} OrientedBox;

#define PACKED_BATCH 64

// Takes from 1 to PACKED_BATCH triangles.
typedef void PackedSink(void *context, const PackedTriangle *triangles, uint32_t count);

ALWAYS_INLINE Triangle triangle_unpack(const PackedTriangle *packed)
{
    return (Triangle){{packed->a, packed->b, packed->c}, packed->index, packed->bends};
}

ALWAYS_INLINE int triangle_bend(const Triangle *triangle, int edge)
{
    return (int)((triangle->bends >> 8 * edge & 255) ^ 128) - 128;
}

ALWAYS_INLINE EdgeKind triangle_edge_kind(const Triangle *triangle, int edge)
{
    const int bend = triangle_bend(triangle, edge);
    return bend == BEND_BOUNDARY ? EDGE_BOUNDARY : bend == 0 ? EDGE_FLAT : bend > 0 ? EDGE_CONVEX : EDGE_CONCAVE;
}

// Unit, toward the front. No triangle is without area.
ALWAYS_INLINE Vec3 triangle_normal(const Triangle *triangle)
{
    const Vec3 *c = triangle->corners;
    return vec_normalize_or(vec_cross(vec_sub(c[1], c[0]), vec_sub(c[2], c[0])), (Vec3){0, 1, 0});
}

ALWAYS_INLINE Bounds triangle_bounds(const Triangle *triangle)
{
    return bounds_of_corners(triangle->corners);
}

// The unit direction in which the neighbour leaves an edge that is no boundary, square to that edge.
Vec3 triangle_neighbour_direction(const Triangle *triangle, int edge);

// Hands over at least the triangles that reach into the box, in a fixed order. With `stop` it does so in small batches,
// until the sink sets that. With `measure` it returns a distance (m, perhaps 0) that all triangles keep from the box,
// and otherwise 0.
float triangles_gather_and_measure(const Geometry *geometry, const OrientedBox *box, bool measure, PackedSink *sink,
                                   void *context, const bool *stop);

static inline void triangles_gather_until(const Geometry *geometry, const OrientedBox *box, PackedSink *sink,
                                          void *context, const bool *stop)
{
    triangles_gather_and_measure(geometry, box, false, sink, context, stop);
}

static inline void triangles_gather(const Geometry *geometry, const OrientedBox *box, PackedSink *sink, void *context)
{
    triangles_gather_until(geometry, box, sink, context, NULL);
}

// Visits each triangle whose own box overlaps `box`, in a fixed order, until `visit` returns false; then returns false.
typedef bool TriangleVisitor(void *context, const Triangle *triangle);
bool triangles_visit(const Geometry *geometry, Bounds box, TriangleVisitor *visit, void *context);

// The same, and gives a distance (m, perhaps 0) that all the other triangles keep from `box`.
bool triangles_visit_near(const Geometry *geometry, Bounds box, TriangleVisitor *visit, void *context, float *gap);

// Whether the triangles are in a tree of boxes, which triangles_descend() needs.
bool triangles_have_tree(const Geometry *geometry);

// As triangles_visit(), for the triangles in the boxes of the tree that `enter` accepts.
typedef bool BoxFilter(void *context, Bounds box);
bool triangles_descend(const Geometry *geometry, BoxFilter *enter, TriangleVisitor *visit, void *context);

// False for an index that is out of range, degenerate or a hole.
bool triangles_find(const Geometry *geometry, uint32_t index, Triangle *triangle);

// A corner of one of the triangles, or the origin if there is none.
Vec3 triangles_any_corner(const Geometry *geometry);

// Whether bodies pass through from behind. A height field is not one-sided: its front is up.
ALWAYS_INLINE bool triangles_one_sided(const Geometry *geometry)
{
    return geometry->traits & SHAPE_ONE_SIDED;
}

typedef struct Gathering Gathering;

// What a kind with triangles supplies.
typedef struct TriangleSet {
    void (*gather)(const Geometry *geometry, Gathering *gathering);
    bool (*descend)(const Geometry *geometry, BoxFilter *enter, TriangleVisitor *visit, void *context); // or null
    bool (*find)(const Geometry *geometry, uint32_t index, Triangle *triangle);
    void (*cast_ray)(const Geometry *geometry, const Ray *ray, const RayListener *listener);

    // Hands over at least the triangles within `*reach` of the probe, the nearer batches first. The sink may lower
    // `*reach`; below zero, that ends the walk. Their bends may be left out.
    void (*probe)(const Geometry *geometry, const Probe *probe, const float *reach, PackedSink *sink, void *context);
} TriangleSet;

// Entries for the ShapeType of any kind with triangles.
float triangles_extent(const Geometry *geometry, Feature feature, Vec3 direction);
bool triangles_have_feature(const Geometry *geometry, Feature feature);
