// The check of a height field's block. Its layout follows from its counts, so it is planned again and compared.
#include "physics/shapes/block_check.h"
#include "physics/shapes/height_field/tiles.h"

#define MAX_SIDE 65536U   // samples
#define MIN_SPACING 5e-5f // m

_Static_assert(sizeof(HeightField) == 352 && sizeof(HeightNode) == 32, "cooked shapes hold these as they are");

static bool layout_is_sound(const HeightField *field, bool has_holes)
{
    HeightField plan = {.count_x = field->count_x,
                        .count_z = field->count_z,
                        .material_count = field->material_count,
                        .has_holes = has_holes};
    return plan_height_field(&plan) == field->geometry.bytes && plan.nodes == field->nodes &&
           plan.heights == field->heights && plan.materials == field->materials &&
           plan.row_length == field->row_length && plan.cells.at == field->cells.at &&
           plan.cells.width == field->cells.width && plan.cells.mask == field->cells.mask &&
           plan.level_count == field->level_count && memcmp(plan.levels, field->levels, sizeof plan.levels) == 0;
}

// A walk enters the quarters that have a range, so those must be the ones that have cells.
static bool check_level(const HeightField *field, uint32_t number, BlockCheck *check)
{
    const HeightLevel level = field->levels[number];
    const HeightNode *node = (const HeightNode *)block_array(field, field->nodes) + level.first;
    const int32_t cells = TILE_CELLS << number;
    for (int32_t z = 0; z < (int32_t)level.count_z; z++)
        for (int32_t x = 0; x < (int32_t)level.count_x; x++, node++) {
            const Mask has_cells = ((2 * x + (WideInt){0, 1, 0, 1}) * cells < (int32_t)field->count_x - 1) &
                                   ((2 * z + (WideInt){0, 0, 1, 1}) * cells < (int32_t)field->count_z - 1);
            const Mask ranged =
                (node->lowest >= -BLOCK_REACH) & (node->lowest <= node->highest) & (node->highest <= BLOCK_REACH);
            const Mask empty = (node->lowest == HUGE_FLOAT) & (node->highest == -HUGE_FLOAT);
            BLOCK_REQUIRE(mask_lanes((has_cells & ranged) | (~has_cells & empty)) == 15,
                          "node (%d, %d) of level %u has a wrong range", x, z, number);
        }
    return true;
}

static bool cells_are_sound(const HeightField *field)
{
    const uint32_t count = (field->count_x - 1) * (field->count_z - 1);
    uint32_t specials = 0;
    if (field->cells.width && !narrow_is_within(field, field->cells, count, max_u32(field->material_count, 1) - 1,
                                                field->has_holes ? field->cells.mask : 0, &specials))
        return false;
    return field->triangle_count == 2 * (count - (field->has_holes ? specials : 0));
}

bool check_height_field_block(const Geometry *geometry, BlockCheck *check)
{
    const HeightField *field = as_height_field(geometry);
    BLOCK_REQUIRE(geometry->bytes >= sizeof *field, "its header is cut off");
    BLOCK_REQUIRE(min_u32(field->count_x, field->count_z) >= 2 && max_u32(field->count_x, field->count_z) <= MAX_SIDE &&
                      (uint64_t)field->count_x * field->count_z <= MAX_BLOCK_ITEMS,
                  "its counts of samples are out of range");
    BLOCK_REQUIRE(field->spacing_x >= MIN_SPACING && field->spacing_z >= MIN_SPACING && geometry->core.lower.x == 0 &&
                      geometry->core.lower.z == 0 &&
                      geometry->core.upper.x == (float)(field->count_x - 1) * field->spacing_x &&
                      geometry->core.upper.z == (float)(field->count_z - 1) * field->spacing_z,
                  "its spacing does not fit its bounds");
    if (!check_materials(geometry, field->materials, field->material_count, check))
        return false;
    const unsigned char has_holes = *(const unsigned char *)block_array(field, offsetof(HeightField, has_holes));
    BLOCK_REQUIRE(has_holes <= 1 && layout_is_sound(field, has_holes), "its arrays are not where its counts put them");
    BLOCK_REQUIRE(floats_are_within(height_at(field, 0, 0) - field->row_length - 1,
                                    (size_t)field->row_length * (field->count_z + 2), BLOCK_REACH),
                  "a height is out of range");
    for (uint32_t level = 0; level < field->level_count; level++)
        if (!check_level(field, level, check))
            return false;
    BLOCK_REQUIRE(cells_are_sound(field), "a cell names a material that it lacks, or its holes are miscounted");
    return true;
}
