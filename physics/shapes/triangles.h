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

// Edge i runs from corner i to corner (i + 1) % 3. The corners go anticlockwise from the front.
typedef struct Triangle {
    Vec3 corners[3];
    uint32_t vertices[3]; // equal where triangles share a corner
    uint32_t wings[3];    // the third vertex of the neighbour across each edge; NONE at a boundary
    uint32_t index;       // as the caller counts: Feature.triangle
    uint32_t edges;       // an EdgeKind in each two bits
} Triangle;

ALWAYS_INLINE EdgeKind triangle_edge_kind(const Triangle *triangle, int edge)
{
    return (EdgeKind)(triangle->edges >> 2 * edge & 3);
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

Vec3 triangles_vertex(const Geometry *geometry, uint32_t vertex);

// Whether bodies pass through from behind. A height field is not one-sided: its front is up.
ALWAYS_INLINE bool triangles_one_sided(const Geometry *geometry)
{
    return geometry->traits & SHAPE_ONE_SIDED;
}

// What a kind with triangles supplies.
typedef struct TriangleSet {
    bool (*visit_near)(const Geometry *geometry, Bounds box, TriangleVisitor *visit, void *context, float *gap);
    bool (*descend)(const Geometry *geometry, BoxFilter *enter, TriangleVisitor *visit, void *context); // or null
    bool (*find)(const Geometry *geometry, uint32_t index, Triangle *triangle);
    Vec3 (*vertex)(const Geometry *geometry, uint32_t vertex);
    void (*cast_ray)(const Geometry *geometry, const Ray *ray, const RayListener *listener);

    // Visits at least the triangles within `*reach` of the probe, roughly nearest first. The visitor may lower
    // `*reach`; below zero, that ends the walk.
    void (*probe)(const Geometry *geometry, const Probe *probe, const float *reach, TriangleVisitor *visit,
                  void *context);
} TriangleSet;

// Entries for the ShapeType of any kind with triangles.
float triangles_extent(const Geometry *geometry, Feature feature, Vec3 direction);
bool triangles_have_feature(const Geometry *geometry, Feature feature);

// How far one turns about the edge from `tail` to `head`, through the front of the triangle (tail, head, apex), to meet
// `wing`. It runs from 0 to 4, and is exact at each quarter turn.
double edge_opening(Vec3 tail, Vec3 head, Vec3 apex, Vec3 wing);

// A neighbour that is folded back onto the triangle leaves the edge a boundary.
EdgeKind edge_classify(Vec3 tail, Vec3 head, Vec3 apex, Vec3 wing);
