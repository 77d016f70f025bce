// A hull's Voronoi cells: for each site, the part of the hull that is nearer to it than to any other. Each cell is cut
// out on its own, by the sites that a tree finds near enough, so the cost is about linear in their number.
#pragma once

#include "physics/fracture/cell.h"
#include "physics/shapes/bvh.h"
#include "physics/shapes/hull.h"

// It starts zeroed, and is released whatever fails. Every function that returns a bool gives false if the heap refuses.
typedef struct Voronoi {
    Heap *heap;
    Precise stretch;    // `solid` and `sites` are divided by this, so cells come out longer where it is larger
    Cell solid;         // its faces are labelled NONE
    PreciseArray sites; // the caller may drop some, and then calls voronoi_index()
    BvhDraft tree;
    Cell cell; // the last that was cut, in the hull's own axes. Its inner faces are labelled with the site beyond.
} Voronoi;

bool voronoi_begin(Voronoi *voronoi, Heap *heap, const Hull *hull, Vec3 stretch);

// Either gives it its sites. The second scatters them evenly through the hull, and moves each to the centroid of its
// cell `relaxations` times (Lloyd, 1982).
bool voronoi_place_sites(Voronoi *voronoi, const Vec3 *sites, uint32_t count);
bool voronoi_scatter_sites(Voronoi *voronoi, uint32_t count, uint64_t seed, uint32_t relaxations);

// Sorts the sites, of which there is at least one, into the tree.
bool voronoi_index(Voronoi *voronoi);

// Sets `cell`. Of sites that coincide, all but the first get an empty one.
bool voronoi_cut_cell(Voronoi *voronoi, uint32_t site);

void voronoi_release(Voronoi *voronoi);
