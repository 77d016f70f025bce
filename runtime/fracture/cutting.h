// Turns the Voronoi cells of a shape into chunks and bonds, and the chunks' hulls into faces to draw.
#pragma once

#include "physics/shapes/hull.h"

#include <cairn/fracture.h>

struct cairn_fracture {
    Heap heap;
    ARRAY(cairn_part) chunks;
    IndexArray sites; // of each chunk, as the caller counts them; while cutting, NONE marks a sliver
    ARRAY(cairn_bond) bonds;
    ARRAY(cairn_fracture_face) faces;
    ARRAY(cairn_vec3) corners;
};

// A plane of a chunk's cell, in the chunk's axes.
typedef struct ChunkPlane {
    Vec3 normal;
    float offset;
    uint32_t neighbor;
} ChunkPlane;

typedef struct ChunkOutline {
    uint32_t first_point, point_count, first_plane, plane_count;
} ChunkOutline;

// What the chunks' hulls and faces are made from. It starts zeroed, and is on the fracture's heap.
typedef struct Outlines {
    ARRAY(ChunkOutline) chunks;
    ARRAY(cairn_vec3) points;
    ARRAY(ChunkPlane) planes;
} Outlines;

// Sets all but the chunks' shapes and faces, from a definition that has been checked. BUILD_DEGENERATE if every cell is
// too thin.
BuildResult cut_into_chunks(cairn_fracture *fracture, const Hull *hull, const cairn_fracture_def *def,
                            Outlines *outlines);

// Adds the faces of a chunk's hull, which is closed whatever rounding has done to its cell. False if the heap refuses.
bool add_chunk_faces(cairn_fracture *fracture, const Outlines *outlines, uint32_t chunk, const Hull *hull);
