// Terrain on a regular grid. Sample (i, k) is vertex k * count_x + i, and stands at
// (i * spacing_x, heights[vertex], k * spacing_z). Cell (i, k) is number c = k * (count_x - 1) + i. It is cut along the
// diagonal from sample (i, k) to (i + 1, k + 1), into two triangles that face up:
//
//     2c       (i, k)  (i, k + 1)      (i + 1, k + 1)
//     2c + 1   (i, k)  (i + 1, k + 1)  (i + 1, k)
#pragma once

#include "physics/shapes/offsets.h"
#include "physics/shapes/triangles.h"

#define HOLE 0xFFFFU
#define MAX_HEIGHT_LEVELS 14 // enough for 65,536 samples to a side

// One level of a quadtree of height ranges. A node of level 0 has four tiles of 4 x 4 cells, and one of any other level
// four nodes of the level below.
typedef struct HeightLevel {
    uint32_t first, count_x, count_z; // nodes
} HeightLevel;

// How each edge bends is worked out from the heights when it is needed, so a sample takes little more than its float.
typedef struct HeightField {
    Geometry geometry;
    uint32_t count_x, count_z;  // samples
    float spacing_x, spacing_z; // m
    BlockOffset heights;        // of sample (0, 0): floats in m, already scaled, with a border to read into
    BlockOffset nodes;          // HeightNode
    BlockOffset materials;      // Material
    NarrowArray cells;          // an index into the materials, or all ones for a hole
    uint32_t row_length;        // floats from one row of heights to the next
    uint32_t material_count, level_count;
    uint32_t triangle_count; // outside the holes
    bool has_holes;
    uint8_t unused[7]; // zeros, so that a cooked block has no padding
    HeightLevel levels[MAX_HEIGHT_LEVELS];
} HeightField;

ALWAYS_INLINE const HeightField *as_height_field(const Geometry *geometry)
{
    return (const HeightField *)geometry;
}

// As cairn_height_field_def, with finite numbers and every index in range.
typedef struct HeightFieldSource {
    const float *heights;
    const Material *materials;
    const uint16_t *cell_materials;
    uint32_t count_x, count_z, material_count;
    Vec3 scale;
} HeightFieldSource;

// Lays out the arrays of a field that has only its counts and `has_holes`, and returns the bytes of its block.
size_t plan_height_field(HeightField *layout);

// Null if the heap refuses.
Geometry *height_field_create(Heap *heap, const HeightFieldSource *source);
