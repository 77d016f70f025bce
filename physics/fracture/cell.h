// A convex solid that planes cut down. Each face is a polygon of its own, and none knows of another, so there is no
// topology for rounding to break.
#pragma once

#include "physics/base/heap.h"
#include "physics/fracture/polygon.h"

typedef struct CellFace {
    HalfSpace plane;
    uint32_t label;        // given with the cut that made it
    uint32_t first, count; // in the corners, anticlockwise from outside
} CellFace;

typedef ARRAY(Precise) PreciseArray;

// All zeros is an empty cell. Every function that takes a heap returns false if that refuses.
typedef struct Cell {
    ARRAY(CellFace) faces;
    PreciseArray corners;
    PreciseArray scratch[2];
} Cell;

bool cell_set_box(Heap *heap, Cell *cell, Precise lower, Precise upper, uint32_t label);
bool cell_copy(Heap *heap, Cell *cell, const Cell *source);

// Leaves what is inside the half-space. A plane that only grazes the cell makes no face.
bool cell_cut(Heap *heap, Cell *cell, HalfSpace plane, uint32_t label);

// Scales it about the origin, by positive factors.
void cell_scale(Cell *cell, Precise factors);

// m from a point to the farthest corner.
double cell_reach(const Cell *cell, Precise from);

typedef struct CellSize {
    Precise centroid;
    double volume, surface; // m^3, m^2
} CellSize;

CellSize cell_measure(const Cell *cell);

void cell_release(Heap *heap, Cell *cell);
