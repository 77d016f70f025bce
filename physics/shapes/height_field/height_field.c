// The height field's entry in the table of shape types.
#include "physics/shapes/block_check.h"
#include "physics/shapes/height_field/tiles.h"
#include "physics/shapes/saving.h"
#include "physics/shapes/shape_type.h"

static bool find_triangle(const Geometry *geometry, uint32_t index, Triangle *triangle)
{
    const HeightField *field = as_height_field(geometry);
    const uint32_t cell = index / 2, row = field->count_x - 1;
    if (cell >= row * (field->count_z - 1) || is_hole(field, cell))
        return false;
    const uint32_t i = cell % row, lane = i % TILE_CELLS;
    PackedTriangle halves[2];
    pack_strip(field, i - lane, cell / row, 1U << lane, true, halves);
    *triangle = triangle_unpack(&halves[index % 2]);
    return true;
}

static const Material *field_material(const Geometry *geometry, Feature feature, const Material *fallback)
{
    const HeightField *field = as_height_field(geometry);
    if (feature.triangle == NONE || !field->material_count)
        return fallback;
    return (const Material *)block_array(field, field->materials) +
           narrow_read(field, field->cells, feature.triangle / 2);
}

// In the caller's order.
static void tessellate_field(const Geometry *geometry, TriangleSink *draw, void *context)
{
    const HeightField *field = as_height_field(geometry);
    for (uint32_t k = 0; k < field->count_z - 1; k++)
        for (uint32_t i = 0; i < field->count_x - 1; i += TILE_CELLS) {
            PackedTriangle strip[2 * TILE_CELLS];
            const uint32_t count = pack_strip(field, i, k, mask_lanes(strip_ground(field, i, k)), false, strip);
            for (uint32_t t = 0; t < count; t++)
                draw(context, (const Vec3[]){strip[t].a, strip[t].b, strip[t].c});
        }
}

static void summarize_field(const Geometry *geometry, ShapeSummary *summary)
{
    const HeightField *field = as_height_field(geometry);
    summary->vertex_count = field->count_x * field->count_z;
    summary->triangle_count = field->triangle_count;
}

static void write_field(const Geometry *geometry, Writer *writer)
{
    const HeightField *field = as_height_field(geometry);
    write_materials(writer, block_array(field, field->materials), field->material_count);
    write_floats(writer, (const float[]){field->spacing_x, field->spacing_z}, 2);
    write_u32(writer, field->count_x);
    write_u32(writer, field->count_z);
    for (uint32_t k = 0; k < field->count_z; k++)
        write_floats(writer, height_at(field, 0, k), field->count_x);
    for (uint32_t i = 0; i < (field->count_x - 1) * (field->count_z - 1); i++) {
        const uint16_t material = (uint16_t)(is_hole(field, i) ? HOLE : narrow_read(field, field->cells, i));
        write_numbers(writer, &material, sizeof material, 1);
    }
}

static uint64_t hash_field(const Geometry *geometry, uint64_t seed)
{
    const HeightField *field = as_height_field(geometry);
    uint64_t hash = hash_materials(block_array(field, field->materials), field->material_count, seed);
    hash = xxh64((const float[]){field->spacing_x, field->spacing_z}, 2 * sizeof(float), hash);
    for (uint32_t k = 0; k < field->count_z; k++)
        hash = xxh64(height_at(field, 0, k), field->count_x * sizeof(float), hash);
    const size_t cells = (size_t)(field->count_x - 1) * (field->count_z - 1);
    return xxh64(block_array(field, field->cells.at), cells * field->cells.width, hash);
}

static const TriangleSet field_triangles = {.gather = height_field_gather,
                                            .find = find_triangle,
                                            .cast_ray = height_field_cast_ray,
                                            .probe = height_field_probe};

const ShapeType height_field_type = {.traits = SHAPE_HAS_TRIANGLES | SHAPE_IS_GROUND,
                                     .form = CONVEX_NONE,
                                     .extent = triangles_extent,
                                     .tessellate = tessellate_field,
                                     .triangles = &field_triangles,
                                     .material = field_material,
                                     .has_feature = triangles_have_feature,
                                     .summarize = summarize_field,
                                     .write = write_field,
                                     .hash = hash_field,
                                     .check_block = check_height_field_block};
