#include "physics/shapes/height_field/edit.h"

#include "physics/shapes/block.h"
#include "physics/shapes/height_field/tiles.h"

static uint32_t cell_count(const HeightField *field)
{
    return (field->count_x - 1) * (field->count_z - 1);
}

// The base's cells may be too narrow for a hole. Then the copy has wider ones, after all else.
static NarrowArray cells_of_copy(const HeightField *base, size_t *bytes)
{
    const uint32_t largest = max_u32(base->material_count, 1);
    *bytes = (size_t)base->geometry.bytes;
    return base->cells.mask >= largest ? base->cells : block_append_narrow(bytes, cell_count(base), largest);
}

size_t height_field_copy_bytes(const HeightField *base)
{
    size_t bytes;
    cells_of_copy(base, &bytes);
    return bytes;
}

HeightField *height_field_copy(void *block, const HeightField *base)
{
    HeightField *field = memcpy(block, base, (size_t)base->geometry.bytes);
    size_t bytes;
    field->geometry.traits |= SHAPE_EDITED;
    field->cells = cells_of_copy(base, &bytes);
    field->geometry.bytes = bytes;
    if (field->cells.at == base->cells.at)
        return field;
    memset(block_at(field, field->cells.at), 0, bytes - (size_t)field->cells.at);
    for (uint32_t cell = 0; base->cells.width && cell < cell_count(base); cell++)
        narrow_write(field, field->cells, cell, narrow_read(base, base->cells, cell));
    return field;
}

float height_field_sample(const HeightField *field, uint32_t i, uint32_t k)
{
    return *height_at(field, i, k);
}

uint16_t height_field_cell(const HeightField *field, uint32_t i, uint32_t k)
{
    const uint32_t cell = cell_number(field, i, k);
    return (uint16_t)(is_hole(field, cell) ? HOLE : narrow_read(field, field->cells, cell));
}

// How many of a patch's columns or rows are among `count`.
static uint32_t within(uint32_t patch, uint32_t count)
{
    return min_u32(count - PATCH_SIDE * patch, PATCH_SIDE);
}

HeightPatch height_field_patch(const HeightField *field, uint32_t x, uint32_t z)
{
    HeightPatch patch = {{0}, {0}};
    for (uint32_t row = 0; row < within(z, field->count_z); row++)
        for (uint32_t column = 0; column < within(x, field->count_x); column++)
            patch.heights[PATCH_SIDE * row + column] = *height_at(field, PATCH_SIDE * x + column, PATCH_SIDE * z + row);
    for (uint32_t row = 0; row < within(z, field->count_z - 1); row++)
        for (uint32_t column = 0; column < within(x, field->count_x - 1); column++)
            patch.cells[PATCH_SIDE * row + column] =
                height_field_cell(field, PATCH_SIDE * x + column, PATCH_SIDE * z + row);
    return patch;
}

// A row's border repeats its end samples.
static void set_heights(HeightField *field, uint32_t i, uint32_t k, const float *heights, uint32_t count)
{
    float *row = (float *)height_at(field, 0, k);
    for (uint32_t column = 0; column < count; column++)
        row[i + column] = heights[column];
    if (!i)
        row[-1] = row[0];
    for (uint32_t at = field->count_x; i + count == field->count_x && at < field->row_length - 1; at++)
        row[at] = heights[count - 1];
}

static void set_cell(HeightField *field, uint32_t i, uint32_t k, uint16_t value)
{
    const uint16_t old = height_field_cell(field, i, k);
    if (value == old)
        return;
    narrow_write(field, field->cells, cell_number(field, i, k), value);
    field->triangle_count += (old == HOLE ? 2U : 0) - (value == HOLE ? 2U : 0);
    field->has_holes = field->triangle_count < 2 * cell_count(field);
}

void height_field_set_patch(HeightField *field, uint32_t x, uint32_t z, const HeightPatch *patch)
{
    for (uint32_t row = 0; row < within(z, field->count_z); row++)
        set_heights(field, PATCH_SIDE * x, PATCH_SIDE * z + row, &patch->heights[PATCH_SIDE * row],
                    within(x, field->count_x));
    for (uint32_t row = 0; row < within(z, field->count_z - 1); row++)
        for (uint32_t column = 0; column < within(x, field->count_x - 1); column++)
            set_cell(field, PATCH_SIDE * x + column, PATCH_SIDE * z + row, patch->cells[PATCH_SIDE * row + column]);
}

static SampleRange with_neighbours(const HeightField *field, SampleRange samples)
{
    return (SampleRange){max_u32(samples.first_x, 1) - 1, max_u32(samples.first_z, 1) - 1,
                         min_u32(samples.last_x + 1, field->count_x - 1),
                         min_u32(samples.last_z + 1, field->count_z - 1)};
}

Bounds height_field_bounds_around(const HeightField *field, SampleRange samples)
{
    const SampleRange all = with_neighbours(field, samples);
    float lowest = HUGE_FLOAT, highest = -HUGE_FLOAT;
    for (uint32_t k = all.first_z; k <= all.last_z; k++)
        for (uint32_t i = all.first_x; i <= all.last_x; i++) {
            lowest = min_float(lowest, *height_at(field, i, k));
            highest = max_float(highest, *height_at(field, i, k));
        }
    return (Bounds){{(float)all.first_x * field->spacing_x, lowest, (float)all.first_z * field->spacing_z},
                    {(float)all.last_x * field->spacing_x, highest, (float)all.last_z * field->spacing_z}};
}

static uint32_t cell_along(float place, float spacing, uint32_t samples)
{
    return (uint32_t)clamp_float(place / spacing, 0, (float)(samples - 2));
}

SampleRange height_field_samples_under(const HeightField *field, Bounds box)
{
    return (SampleRange){cell_along(box.lower.x, field->spacing_x, field->count_x),
                         cell_along(box.lower.z, field->spacing_z, field->count_z),
                         cell_along(box.upper.x, field->spacing_x, field->count_x) + 1,
                         cell_along(box.upper.z, field->spacing_z, field->count_z) + 1};
}

static bool have_one_grid(const HeightField *a, const HeightField *b)
{
    return a->count_x == b->count_x && a->count_z == b->count_z && a->spacing_x == b->spacing_x &&
           a->spacing_z == b->spacing_z && a->material_count == b->material_count &&
           memcmp(block_array(a, a->materials), block_array(b, b->materials), a->material_count * sizeof(Material)) ==
               0;
}

// A cell counts as the sample at its first corner.
static inline bool differ_at(const HeightField *a, const HeightField *b, uint32_t i, uint32_t k)
{
    const bool has_cell = i < a->count_x - 1 && k < a->count_z - 1;
    return *height_at(a, i, k) != *height_at(b, i, k) ||
           (has_cell && height_field_cell(a, i, k) != height_field_cell(b, i, k));
}

bool height_fields_differ_under(const HeightField *a, const HeightField *b, Bounds box)
{
    if (!have_one_grid(a, b))
        return true;
    const SampleRange under = height_field_samples_under(a, box);
    for (uint32_t k = under.first_z; k <= under.last_z; k++)
        for (uint32_t i = under.first_x; i <= under.last_x; i++)
            if (differ_at(a, b, i, k))
                return true;
    return false;
}

Bounds height_fields_difference(const HeightField *a, const HeightField *b)
{
    if (!have_one_grid(a, b))
        return bounds_union(a->geometry.core, b->geometry.core);
    SampleRange range = {NONE, NONE, 0, 0};
    for (uint32_t k = 0; k < a->count_z; k++)
        for (uint32_t i = 0; i < a->count_x; i++)
            if (differ_at(a, b, i, k))
                range =
                    (SampleRange){min_u32(range.first_x, i), min_u32(range.first_z, k), max_u32(range.last_x, i), k};
    return range.first_x == NONE
               ? BOUNDS_EMPTY
               : bounds_union(height_field_bounds_around(a, range), height_field_bounds_around(b, range));
}

float height_field_height_under(const HeightField *field, Vec3 point)
{
    const float x = clamp_float(point.x / field->spacing_x, 0, (float)(field->count_x - 1)),
                z = clamp_float(point.z / field->spacing_z, 0, (float)(field->count_z - 1));
    const uint32_t i = min_u32((uint32_t)x, field->count_x - 2), k = min_u32((uint32_t)z, field->count_z - 2);
    const float u = x - (float)i, v = z - (float)k;
    const float first = *height_at(field, i, k), last = *height_at(field, i + 1, k + 1),
                between = u > v ? *height_at(field, i + 1, k) : *height_at(field, i, k + 1);
    return first + max_float(u, v) * (between - first) + min_float(u, v) * (last - between);
}
