// The stages of building a hull: triangles around a cloud, then polygons from the triangles.
#pragma once

#include "physics/base/precise.h"
#include "physics/shapes/hull.h"

// Edge i runs from corner i to corner (i + 1) % 3, and neighbour i lies across it.
typedef struct Facet {
    uint32_t corners[3]; // into the cloud
    uint32_t neighbours[3];
    Precise normal; // unit, outward; true to the snapped points, so a sliver's does not tilt into its neighbours
} Facet;

// A closed, convex surface of triangles.
typedef struct Triangulation {
    Facet facets[HULL_MAX_FACES];
    uint32_t count;
    double tolerance; // m: detail smaller than this is noise
} Triangulation;

// Vertices and faces as in a Hull.
typedef struct Polyhedron {
    Vec3 vertices[HULL_MAX_VERTICES];
    HullFace faces[HULL_MAX_FACES];
    uint8_t corners[2 * HULL_MAX_EDGES];
    uint32_t vertex_count, face_count, corner_count;
} Polyhedron;

static inline Vec3 cloud_point(const Cloud *cloud, uint32_t index)
{
    return vec_mul(cloud->points[index], cloud->scale);
}

BuildResult triangulate_hull(Heap *heap, const Cloud *cloud, uint32_t max_vertices, Triangulation *triangulation);

// Merges coplanar facets, whose corners are the polyhedron's vertices, into its faces.
void merge_facets(const Triangulation *triangulation, Polyhedron *polyhedron);

BuildResult hull_of_polyhedron(Heap *heap, const Polyhedron *polyhedron, Geometry **built);
