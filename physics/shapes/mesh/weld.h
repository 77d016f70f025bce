// From a caller's triangles to a connected surface: shared vertices, and a neighbour across each edge.
#pragma once

#include "physics/shapes/mesh.h"

typedef struct Welded {
    ARRAY(Vec3) vertices;          // in the order of their first use
    ARRAY(MeshTriangle) triangles; // those with area, in the caller's order
} Welded;

// False if the heap refuses. `welded` starts zeroed, and is released in either case.
bool weld_mesh(Heap *heap, const MeshSource *source, Welded *welded);
void welded_release(Heap *heap, Welded *welded);
