// From a caller's samples to a height field's block.
#include "physics/shapes/block.h"
#include "physics/shapes/height_field/edit.h"
#include "physics/shapes/height_field/tiles.h"

// Returns the count of all nodes.
static uint32_t plan_levels(HeightField *field)
{
    HeightLevel level = {0, divide_up(field->count_x - 1, TILE_CELLS), divide_up(field->count_z - 1, TILE_CELLS)};
    uint32_t total = 0;
    do {
        level = (HeightLevel){total, divide_up(level.count_x, 2), divide_up(level.count_z, 2)};
        field->levels[field->level_count++] = level;
        total += level.count_x * level.count_z;
    } while (level.count_x > 1 || level.count_z > 1);
    return total;
}

size_t plan_height_field(HeightField *layout)
{
    const uint32_t cell_count = (layout->count_x - 1) * (layout->count_z - 1);
    size_t bytes = sizeof *layout;
    layout->row_length = TILE_CELLS * divide_up(layout->count_x - 1, TILE_CELLS) + 3;
    layout->nodes = block_append(&bytes, plan_levels(layout), sizeof(HeightNode));
    layout->heights = block_append(&bytes, (size_t)layout->row_length * (layout->count_z + 2), sizeof(float));
    layout->heights += (layout->row_length + 1) * sizeof(float);
    layout->materials = block_append(&bytes, layout->material_count, sizeof(Material));
    layout->cells = block_append_narrow(&bytes, cell_count, max_u32(layout->material_count, 1) - 1 + layout->has_holes);
    return bytes;
}

// A row's border repeats its end samples, so it widens no range. The rows before the first and after the last stay
// zero.
static void fill_heights(HeightField *field, const HeightFieldSource *source)
{
    float *first = block_at(field, field->heights);
    for (uint32_t k = 0; k < field->count_z; k++) {
        float *row = first + (size_t)k * field->row_length;
        const float *given = &source->heights[(size_t)k * field->count_x];
        for (uint32_t i = 0; i < field->row_length - 1; i++)
            row[i] = given[min_u32(i, field->count_x - 1)] * source->scale.y;
        row[-1] = row[0];
    }
}

static void fill_cells(HeightField *field, const HeightFieldSource *source)
{
    const uint32_t count = (field->count_x - 1) * (field->count_z - 1);
    field->triangle_count = 2 * count;
    for (uint32_t cell = 0; source->cell_materials && cell < count; cell++) {
        narrow_write(field, field->cells, cell, source->cell_materials[cell]);
        field->triangle_count -= source->cell_materials[cell] == HOLE ? 2 : 0;
    }
}

Geometry *height_field_create(Heap *heap, const HeightFieldSource *source)
{
    HeightField layout = {.count_x = source->count_x,
                          .count_z = source->count_z,
                          .spacing_x = source->scale.x,
                          .spacing_z = source->scale.z,
                          .material_count = source->material_count};
    const uint32_t cell_count = (source->count_x - 1) * (source->count_z - 1);
    for (uint32_t cell = 0; source->cell_materials && cell < cell_count; cell++)
        layout.has_holes |= source->cell_materials[cell] == HOLE;

    HeightField *field = block_create(heap, GEOMETRY_HEIGHT_FIELD, plan_height_field(&layout));
    if (!field)
        return NULL;
    layout.geometry = field->geometry;
    *field = layout;
    field->geometry.only_static = true;
    block_fill(field, field->materials, source->materials, source->material_count * sizeof(Material));
    fill_heights(field, source);
    fill_cells(field, source);
    height_field_refit(field, (SampleRange){0, 0, field->count_x - 1, field->count_z - 1});
    return &field->geometry;
}
