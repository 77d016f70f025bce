// Convex polyhedra. Every geometry of the form CONVEX_HULL, a box too, is a Hull.
#pragma once

#include "physics/base/quad.h"
#include "physics/shapes/geometry.h"
#include "physics/shapes/offsets.h"

#define HULL_MAX_VERTICES 255 // a single face can have nearly all of them
#define HULL_MAX_FACES (2 * HULL_MAX_VERTICES - 4)
#define HULL_MAX_EDGES (3 * HULL_MAX_VERTICES - 6)

// A convex polygon. Its corners are vertices[corners[first + i]] for i below `count`, anticlockwise from outside.
typedef struct HullFace {
    Vec3 normal;  // unit, outward
    float offset; // m: dot(normal, p) <= offset for every point of the hull
    uint16_t first, count;
} HullFace;

// Each edge is listed once. It runs from `tail` to `head` in the face `left`, and the other way in `right`, so
// head - tail points along cross(left's normal, right's normal).
typedef struct HullEdge {
    uint16_t tail, head;
    uint16_t left, right;
} HullEdge;

// Four vertices, or four face planes. The last of an array is filled up with copies of its first lane.
typedef struct VertexQuad {
    Quad x, y, z;
} VertexQuad;

typedef struct PlaneQuad {
    Quad x, y, z, offset;
} PlaneQuad;

// Four edges, each field by axis.
typedef struct EdgeQuad {
    Quad tail[3], along[3]; // the head is tail + along
    Quad inverse_length_squared;
    Quad left[3], right[3]; // the normals of the two faces
} EdgeQuad;

typedef struct Hull {
    Geometry geometry;
    uint32_t vertex_count, face_count, edge_count;
    BlockOffset vertices_at;
    BlockOffset faces_at;
    BlockOffset edges_at;
    BlockOffset corners_at;      // 2 * edge_count vertex indices, face after face
    BlockOffset vertex_quads_at; // divide_up(vertex_count, 4)
    BlockOffset plane_quads_at;  // divide_up(face_count, 4)
    BlockOffset edge_quads_at;   // divide_up(edge_count, 4)
} Hull;

ALWAYS_INLINE const Hull *as_hull(const Geometry *geometry)
{
    return (const Hull *)geometry;
}

ALWAYS_INLINE const Vec3 *hull_vertices(const Hull *hull)
{
    return block_array(hull, hull->vertices_at);
}

ALWAYS_INLINE const HullFace *hull_faces(const Hull *hull)
{
    return block_array(hull, hull->faces_at);
}

ALWAYS_INLINE const HullEdge *hull_edges(const Hull *hull)
{
    return block_array(hull, hull->edges_at);
}

ALWAYS_INLINE const uint8_t *hull_corners(const Hull *hull)
{
    return block_array(hull, hull->corners_at);
}

ALWAYS_INLINE const VertexQuad *hull_vertex_quads(const Hull *hull)
{
    return block_array(hull, hull->vertex_quads_at);
}

ALWAYS_INLINE const PlaneQuad *hull_plane_quads(const Hull *hull)
{
    return block_array(hull, hull->plane_quads_at);
}

ALWAYS_INLINE const EdgeQuad *hull_edge_quads(const Hull *hull)
{
    return block_array(hull, hull->edge_quads_at);
}

// Its half extents are core.upper. Bits 0, 1 and 2 of a vertex's index are set where its x, y and z are positive, and
// the faces look along +X, -X, +Y, -Y, +Z and -Z. Null if the heap refuses.
Geometry *box_create(Heap *heap, Vec3 half_extents);

typedef struct Cloud {
    const Vec3 *points; // finite, also when scaled
    uint32_t count;
    Vec3 scale;
} Cloud;

// The hull of at most `max_vertices` (4 to HULL_MAX_VERTICES) points of the cloud, taken farthest first. The
// hull of a hull's own `vertices` is that hull again, bit for bit. A cloud with no thickness is degenerate.
BuildResult hull_create(Heap *heap, Cloud cloud, uint32_t max_vertices, Geometry **hull);
