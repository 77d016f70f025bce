// A height field's quadtree, and its cells four at a time. Lane j of a strip at (i, k) is cell (i + j, k).
#pragma once

#include "physics/shapes/height_field.h"
#include "physics/shapes/quads.h"

#define TILE_CELLS 4 // along each side
#define HEIGHT_STACK_SIZE (3 * MAX_HEIGHT_LEVELS + 4)

// The ranges of its four quarters: x is bit 0 of the lane, and z bit 1. One with no cells is inside out.
typedef struct HeightNode {
    Quad lowest, highest; // m
} HeightNode;

// A node of the quadtree, or at level -1 a tile.
typedef struct Square {
    int32_t level;
    uint32_t x, z;
} Square;

ALWAYS_INLINE Square root_square(const HeightField *field)
{
    return (Square){(int32_t)field->level_count - 1, 0, 0};
}

ALWAYS_INLINE Square quarter_of(Square square, uint32_t lane)
{
    return (Square){square.level - 1, 2 * square.x + lane % 2, 2 * square.z + lane / 2};
}

// Returns a bit for each quarter that has cells.
ALWAYS_INLINE uint32_t quarter_boxes(const HeightField *field, Square square, Wide3 *lower, Wide3 *upper)
{
    const HeightLevel *level = &field->levels[square.level];
    const HeightNode *node = (const HeightNode *)block_array(field, field->nodes) + level->first +
                             (size_t)square.z * level->count_x + square.x;
    const float cells = (float)(TILE_CELLS << square.level);
    const Wide i = (wide_splat((float)(2 * square.x)) + (Wide){0, 1, 0, 1}) * cells;
    const Wide k = (wide_splat((float)(2 * square.z)) + (Wide){0, 0, 1, 1}) * cells;
    *lower = (Wide3){i * field->spacing_x, node->lowest, k * field->spacing_z};
    *upper = (Wide3){(i + cells) * field->spacing_x, node->highest, (k + cells) * field->spacing_z};
    return mask_lanes(node->lowest <= node->highest);
}

ALWAYS_INLINE const float *height_at(const HeightField *field, uint32_t i, uint32_t k)
{
    return (const float *)block_array(field, field->heights) + (size_t)k * field->row_length + i;
}

ALWAYS_INLINE uint32_t cell_number(const HeightField *field, uint32_t i, uint32_t k)
{
    return k * (field->count_x - 1) + i;
}

ALWAYS_INLINE bool is_hole(const HeightField *field, uint32_t cell)
{
    return field->has_holes && narrow_read(field, field->cells, cell) == field->cells.mask;
}

// The lanes of a strip that are inside the field and no holes. A step back from 0 wraps round, and so is outside.
ALWAYS_INLINE Mask strip_ground(const HeightField *field, uint32_t i, uint32_t k)
{
    const WideInt columns = (WideInt){0, 1, 2, 3} + (int32_t)i;
    Mask ground = (columns >= 0) & (columns < (k < field->count_z - 1 ? (int32_t)field->count_x - 1 : 0));
    for (uint32_t lane = 0; field->has_holes && lane < 4; lane++)
        if (ground[lane] && is_hole(field, cell_number(field, i + lane, k)))
            ground[lane] = 0;
    return ground;
}

// The corners of four cells. The diagonal runs from `first` to `last`.
typedef struct Strip {
    Wide3 first, along_x, along_z, last;
} Strip;

ALWAYS_INLINE Strip strip_at(const HeightField *field, uint32_t i, uint32_t k)
{
    const float *near = height_at(field, i, k), *far = near + field->row_length;
    const Wide columns = (Wide){0, 1, 2, 3} + (float)i;
    const Wide x = columns * field->spacing_x, next_x = (columns + 1.0f) * field->spacing_x;
    const Wide z = wide_splat((float)k * field->spacing_z), next_z = wide_splat((float)(k + 1) * field->spacing_z);
    return (Strip){{x, quad_load(near), z},
                   {next_x, quad_load(near + 1), z},
                   {x, quad_load(far), next_z},
                   {next_x, quad_load(far + 1), next_z}};
}

ALWAYS_INLINE void strip_boxes(const Strip *strip, Wide3 *lower, Wide3 *upper)
{
    *lower = strip->first;
    *upper = strip->last;
    lower->y = wide_min(wide_min(strip->first.y, strip->last.y), wide_min(strip->along_x.y, strip->along_z.y));
    upper->y = wide_max(wide_max(strip->first.y, strip->last.y), wide_max(strip->along_x.y, strip->along_z.y));
}

// Writes the two triangles of each cell in `lanes`, which are all ground, and returns how many.
uint32_t pack_strip(const HeightField *field, uint32_t i, uint32_t k, uint32_t lanes, bool with_bends,
                    PackedTriangle *triangles);

// As TriangleSet describes them.
void height_field_gather(const Geometry *geometry, Gathering *gathering);
void height_field_cast_ray(const Geometry *geometry, const Ray *ray, const RayListener *listener);
void height_field_probe(const Geometry *geometry, const Probe *probe, const float *reach, PackedSink *sink,
                        void *context);
