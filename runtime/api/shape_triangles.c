// Meshes and height fields, from the caller's arrays.
#include "physics/shapes/height_field.h"
#include "physics/shapes/mesh.h"
#include "runtime/api/shape_checks.h"
#include "runtime/api/shape_reader.h"
#include "runtime/world/convert.h"
#include "runtime/world/surfaces.h"

#define MAX_SAMPLES_PER_SIDE 65536U

typedef ARRAY(Material) Palette;

// The palette is the last thing to be made, so only success leaves it to be released.
static cairn_status make_palette(const Call *call, Heap *heap, const cairn_material *materials, uint32_t count,
                                 Palette *palette)
{
    if (count > MAX_SHAPE_MATERIALS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "material_count is %u, and the limit is 65535", count);
    if (count && !materials)
        return call_fail(call, CAIRN_ERROR_NULL, "materials is null, but material_count is %u", count);
    for (uint32_t i = 0; i < count; i++) {
        cairn_status status;
        const char *error = material_error(&materials[i], &status);
        if (error)
            return call_fail(call, status, "materials[%u].%s", i, error);
    }
    if (!ARRAY_RESERVE(heap, *palette, count))
        return call_out_of_memory(call);
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(*palette, material_from_api(&materials[i]));
    return CAIRN_OK;
}

cairn_mesh_def cairn_mesh_defaults(const cairn_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                                   uint32_t triangle_count)
{
    return (cairn_mesh_def){.vertices = vertices,
                            .vertex_count = vertex_count,
                            .indices = indices,
                            .triangle_count = triangle_count,
                            .scale = {1, 1, 1}};
}

static cairn_status check_triangles(const Call *call, const cairn_mesh_def *def)
{
    TRY(check_pointer(call, "indices", def->indices));
    if (def->triangle_count > MAX_SHAPE_ITEMS)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "triangle_count is %u, and the limit is %u",
                         def->triangle_count, MAX_SHAPE_ITEMS);
    for (uint32_t i = 0; i < 3 * def->triangle_count; i++)
        if (def->indices[i] >= def->vertex_count)
            return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE,
                             "indices[%u], of triangle %u, is %u, but there are %u vertices", i, i / 3, def->indices[i],
                             def->vertex_count);
    for (uint32_t i = 0; def->triangle_materials && i < def->triangle_count; i++)
        if (def->triangle_materials[i] >= max_u32(def->material_count, 1))
            return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "triangle_materials[%u] is %u, but there are %u materials",
                             i, def->triangle_materials[i], def->material_count);
    return CAIRN_OK;
}

static cairn_status make_mesh(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    const cairn_mesh_def *def = definition;
    Palette palette = {0};
    TRY(check_shape_points(call, "vertices", def->vertices, def->vertex_count, def->scale));
    TRY(check_triangles(call, def));
    TRY(make_palette(call, heap, def->materials, def->material_count, &palette));
    const MeshSource source = {.vertices = vecs_from_api(def->vertices),
                               .indices = def->indices,
                               .materials = palette.items,
                               .triangle_materials = def->triangle_materials,
                               .vertex_count = def->vertex_count,
                               .triangle_count = def->triangle_count,
                               .material_count = palette.count,
                               .scale = vec_from_api(def->scale),
                               .one_sided = def->one_sided};
    const BuildResult result = mesh_create(heap, &source, &made->geometry);
    ARRAY_RELEASE(heap, palette);
    if (result == BUILD_DEGENERATE)
        return call_fail(call, CAIRN_ERROR_DEGENERATE, "none of the mesh's %u triangles has any area",
                         def->triangle_count);
    return CAIRN_OK;
}

cairn_status cairn_shape_mesh(cairn_world *world, const cairn_mesh_def *def, cairn_shape *shape)
{
    return shape_make(world, __func__, make_mesh, def, shape);
}

cairn_status cairn_asset_mesh(cairn_builder *builder, const cairn_mesh_def *def, cairn_asset **asset)
{
    return asset_make(builder, __func__, make_mesh, def, asset);
}

cairn_height_field_def cairn_height_field_defaults(const float *heights, uint32_t count_x, uint32_t count_z)
{
    return (cairn_height_field_def){.heights = heights, .count_x = count_x, .count_z = count_z, .scale = {1, 1, 1}};
}

static cairn_status check_grid(const Call *call, const cairn_height_field_def *def)
{
    if (min_u32(def->count_x, def->count_z) < 2 || max_u32(def->count_x, def->count_z) > MAX_SAMPLES_PER_SIDE ||
        (uint64_t)def->count_x * def->count_z > MAX_SHAPE_ITEMS)
        return call_fail(
            call, CAIRN_ERROR_OUT_OF_RANGE,
            "count_x and count_z are %u and %u; each must be from 2 to 65536, and their product at most %u",
            def->count_x, def->count_z, MAX_SHAPE_ITEMS);
    TRY(check_shape_size(call, "scale.x", def->scale.x));
    TRY(check_shape_size(call, "scale.z", def->scale.z));
    TRY(check_shape_size(call, "scale.x * (count_x - 1)", def->scale.x * (float)(def->count_x - 1)));
    TRY(check_shape_size(call, "scale.z * (count_z - 1)", def->scale.z * (float)(def->count_z - 1)));
    if (!isfinite(def->scale.y))
        return call_fail(call, CAIRN_ERROR_NOT_FINITE, "scale.y is not finite");
    if (def->scale.y <= 0)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "scale.y is %g, and must be positive", (double)def->scale.y);
    return CAIRN_OK;
}

static cairn_status check_samples(const Call *call, const cairn_height_field_def *def)
{
    TRY(check_pointer(call, "heights", def->heights));
    for (uint32_t i = 0; i < def->count_x * def->count_z; i++) {
        if (!isfinite(def->heights[i]))
            return call_fail(call, CAIRN_ERROR_NOT_FINITE, "heights[%u] is not finite", i);
        if (fabsf(def->heights[i] * def->scale.y) > MAX_SHAPE_SIZE)
            return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "heights[%u], once scaled, is beyond 1e+06 m", i);
    }
    for (uint32_t i = 0; def->cell_materials && i < (def->count_x - 1) * (def->count_z - 1); i++)
        if (def->cell_materials[i] != CAIRN_HOLE && def->cell_materials[i] >= max_u32(def->material_count, 1))
            return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "cell_materials[%u] is %u, but there are %u materials", i,
                             def->cell_materials[i], def->material_count);
    return CAIRN_OK;
}

static cairn_status make_height_field(const Call *call, Heap *heap, const void *definition, MadeShape *made)
{
    const cairn_height_field_def *def = definition;
    Palette palette = {0};
    TRY(check_grid(call, def));
    TRY(check_samples(call, def));
    TRY(make_palette(call, heap, def->materials, def->material_count, &palette));
    const HeightFieldSource source = {.heights = def->heights,
                                      .materials = palette.items,
                                      .cell_materials = def->cell_materials,
                                      .count_x = def->count_x,
                                      .count_z = def->count_z,
                                      .material_count = palette.count,
                                      .scale = vec_from_api(def->scale)};
    made->geometry = height_field_create(heap, &source);
    ARRAY_RELEASE(heap, palette);
    return CAIRN_OK;
}

cairn_status cairn_shape_height_field(cairn_world *world, const cairn_height_field_def *def, cairn_shape *shape)
{
    return shape_make(world, __func__, make_height_field, def, shape);
}

cairn_status cairn_asset_height_field(cairn_builder *builder, const cairn_height_field_def *def, cairn_asset **asset)
{
    return asset_make(builder, __func__, make_height_field, def, asset);
}

cairn_status read_saved_mesh(ShapeReader *in)
{
    cairn_mesh_def def = cairn_mesh_defaults(NULL, 0, NULL, 0);
    def.materials = read_shape_materials(in, &def.material_count);
    def.vertices = read_shape_points(in, &def.vertex_count);
    def.one_sided = read_u32(in->reader);
    def.triangle_count = read_u32(in->reader);
    def.indices = read_shape_array(in, 3 * (uint64_t)def.triangle_count, sizeof(uint32_t));
    def.triangle_materials = read_shape_array(in, def.triangle_count, sizeof(uint16_t));
    return shape_reader_make(in, make_mesh, &def);
}

cairn_status read_saved_height_field(ShapeReader *in)
{
    cairn_height_field_def def = cairn_height_field_defaults(NULL, 0, 0);
    def.materials = read_shape_materials(in, &def.material_count);
    def.scale.x = read_float(in->reader);
    def.scale.z = read_float(in->reader);
    def.count_x = read_u32(in->reader);
    def.count_z = read_u32(in->reader);
    def.heights = read_shape_array(in, (uint64_t)def.count_x * def.count_z, sizeof(float));
    def.cell_materials = read_shape_array(in, (uint64_t)(def.count_x - 1) * (def.count_z - 1), sizeof(uint16_t));
    return shape_reader_make(in, make_height_field, &def);
}
