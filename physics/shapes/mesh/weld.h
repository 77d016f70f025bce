// From a caller's triangles to a connected surface: shared vertices, and a neighbour across each edge.
#pragma once

#include "physics/shapes/mesh.h"

// Where more than two triangles share an edge, the neighbour is the first that one meets when turning about the edge
// from the front.
typedef struct WeldedTriangle {
    uint32_t vertices[3];
    uint32_t index, bends; // as in a Triangle
} WeldedTriangle;

typedef struct Welded {
    ARRAY(Vec3) vertices;            // in the order of their first use
    ARRAY(WeldedTriangle) triangles; // those with area, in the caller's order
} Welded;

// False if the heap refuses. `welded` starts zeroed, and is released in either case.
bool weld_mesh(Heap *heap, const MeshSource *source, Welded *welded);
void welded_release(Heap *heap, Welded *welded);

// Sets the core, the mass, the outer radius and the traits that say whether the surface is closed.
void weigh_mesh(const Welded *welded, Geometry *geometry);
