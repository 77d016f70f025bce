// Fills a height field's quadtree from its heights, over all of it or after an edit.
#include "physics/shapes/block.h"
#include "physics/shapes/height_field/edit.h"
#include "physics/shapes/height_field/tiles.h"

static HeightNode tile_range(const HeightField *field, uint32_t x, uint32_t z)
{
    HeightNode range = {wide_splat(HUGE_FLOAT), wide_splat(-HUGE_FLOAT)};
    for (uint32_t k = TILE_CELLS * z; k <= TILE_CELLS * (z + 1) && k < field->count_z; k++) {
        const float *row = height_at(field, TILE_CELLS * x, k);
        range.lowest = wide_min(range.lowest, wide_min(quad_load(row), quad_load(row + 1)));
        range.highest = wide_max(range.highest, wide_max(quad_load(row), quad_load(row + 1)));
    }
    return range;
}

static bool square_has_any(Square square, const SampleRange *samples)
{
    const uint32_t cells = TILE_CELLS << (square.level + 1), x = square.x * cells, z = square.z * cells;
    return x <= samples->last_x && x + cells >= samples->first_x && z <= samples->last_z &&
           z + cells >= samples->first_z;
}

static bool square_has_cells(const HeightField *field, Square square)
{
    const uint32_t cells = TILE_CELLS << (square.level + 1);
    return square.x * cells < field->count_x - 1 && square.z * cells < field->count_z - 1;
}

// The lanes of the result together cover the square's heights.
static HeightNode refit_square(HeightField *field, Square square, const SampleRange *samples)
{
    if (square.level < 0)
        return tile_range(field, square.x, square.z);
    const HeightLevel *level = &field->levels[square.level];
    HeightNode *node =
        (HeightNode *)block_at(field, field->nodes) + level->first + (size_t)square.z * level->count_x + square.x;
    for (uint32_t lane = 0; lane < 4; lane++) {
        const Square quarter = quarter_of(square, lane);
        if (!square_has_cells(field, quarter)) {
            node->lowest[lane] = HUGE_FLOAT;
            node->highest[lane] = -HUGE_FLOAT;
        } else if (square_has_any(quarter, samples)) {
            const HeightNode below = refit_square(field, quarter, samples);
            node->lowest[lane] = -largest_everywhere(-below.lowest)[0];
            node->highest[lane] = largest_everywhere(below.highest)[0];
        }
    }
    return *node;
}

void height_field_refit(HeightField *field, SampleRange samples)
{
    const HeightNode root = refit_square(field, root_square(field), &samples);
    const float lowest = -largest_everywhere(-root.lowest)[0], highest = largest_everywhere(root.highest)[0];
    const float x = (float)(field->count_x - 1) * field->spacing_x, z = (float)(field->count_z - 1) * field->spacing_z;
    field->geometry.core = (Bounds){{0, lowest, 0}, {x, highest, z}};
    field->geometry.outer_radius = vec_length((Vec3){x, max_float(-lowest, highest), z});
}
