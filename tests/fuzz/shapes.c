// The builders of meshes, height fields, compounds, instances and fractures, on geometry that is full of ties and
// slivers. Whatever is built must cook and save, and load again with the same hash.
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/script.h"
#include "tests/state/playground.h"

#include <math.h>

#define MAX_SHAPES 6
#define MOST 24 // vertices, triangles or sites

typedef struct Workshop {
    Script script;
    cairn_world *world;
    cairn_shape shapes[MAX_SHAPES];
    uint32_t count;
} Workshop;

static cairn_shape earlier_shape(Workshop *shop)
{
    return shop->shapes[choose(&shop->script, shop->count)];
}

static cairn_vec3 any_scale(Script *script)
{
    static const float factors[] = {1, 1, 1, 2, -1, 0.3f, 1e-3f, 1e3f};
    const float x = factors[choose(script, 8)], y = factors[choose(script, 8)];
    return (cairn_vec3){x, y, factors[choose(script, 8)]};
}

static uint32_t any_points(Script *script, cairn_vec3 *points)
{
    const uint32_t count = 1 + choose(script, MOST);
    for (uint32_t i = 0; i < count; i++)
        points[i] = choose_vector(script, 1);
    return count;
}

static cairn_status make_hull(Workshop *shop, cairn_shape *shape)
{
    cairn_vec3 points[MOST];
    cairn_hull_def def = cairn_hull_defaults(points, any_points(&shop->script, points));
    def.scale = any_scale(&shop->script);
    return cairn_shape_hull(shop->world, &def, shape);
}

static cairn_status make_mesh(Workshop *shop, cairn_shape *shape)
{
    Script *script = &shop->script;
    cairn_vec3 vertices[MOST];
    uint32_t indices[3 * MOST];
    const uint32_t vertex_count = any_points(script, vertices);
    cairn_mesh_def def = cairn_mesh_defaults(vertices, vertex_count, indices, 1 + choose(script, MOST));
    for (uint32_t i = 0; i < 3 * def.triangle_count; i++)
        indices[i] = choose(script, vertex_count);
    def.scale = any_scale(script);
    def.one_sided = choose(script, 2);
    return cairn_shape_mesh(shop->world, &def, shape);
}

static cairn_status make_height_field(Workshop *shop, cairn_shape *shape)
{
    Script *script = &shop->script;
    float heights[10 * 10];
    uint16_t cells[10 * 10];
    const uint32_t count_x = 2 + choose(script, 9), count_z = 2 + choose(script, 9), holes = choose(script, 256);
    for (uint32_t i = 0; i < count_x * count_z; i++) {
        heights[i] = i < MOST ? choose_number(script, 1) : heights[i - MOST];
        cells[i] = holes >> i % 8 & 1 ? CAIRN_HOLE : 0;
    }
    cairn_height_field_def def = cairn_height_field_defaults(heights, count_x, count_z);
    def.cell_materials = holes ? cells : NULL;
    def.scale = any_scale(script);
    return cairn_shape_height_field(shop->world, &def, shape);
}

static cairn_status make_compound(Workshop *shop, cairn_shape *shape)
{
    cairn_part parts[3];
    const uint32_t count = 1 + choose(&shop->script, 3);
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = cairn_part_defaults(earlier_shape(shop));
        parts[i].position = choose_vector(&shop->script, 1);
        parts[i].rotation = choose_rotation(&shop->script);
    }
    cairn_bond bonds[16];
    cairn_bond_search search = cairn_bond_search_defaults(parts, count - 1);
    search.supports = &parts[count - 1];
    search.support_count = 1;
    cairn_bonds_find(shop->world, &search, bonds, 16, &(uint32_t){0});
    return cairn_shape_compound(shop->world, parts, count, shape);
}

static cairn_status make_instance(Workshop *shop, cairn_shape *shape)
{
    const cairn_shape source = earlier_shape(shop);
    return cairn_shape_scaled(shop->world, source, any_scale(&shop->script), shape);
}

static cairn_status make_chunks(Workshop *shop, cairn_shape *shape)
{
    cairn_vec3 sites[MOST];
    const cairn_shape whole = earlier_shape(shop);
    cairn_fracture_def def = cairn_fracture_defaults(whole, any_points(&shop->script, sites), 1);
    def.sites = choose(&shop->script, 4) ? sites : NULL;
    cairn_fracture *fracture;
    cairn_status status = cairn_fracture_create(shop->world, &def, &fracture);
    if (status != CAIRN_OK)
        return status;
    const cairn_fracture_contents cut = cairn_fracture_get_contents(fracture);
    status = cairn_shape_compound(shop->world, cut.chunks, cut.chunk_count, shape);
    cairn_fracture_destroy(fracture);
    return status;
}

static void cook_and_load(cairn_world *world, cairn_shape shape)
{
    size_t size;
    fuzz_check(cairn_shape_cook(world, shape, NULL, 0, &size) == CAIRN_ERROR_TOO_SMALL);
    void *file = malloc(size);
    assert_ok(world, cairn_shape_cook(world, shape, file, size, &size));
    cairn_builder builder = cairn_builder_defaults();
    cairn_asset *asset;
    cairn_shape_info built, loaded;
    cairn_asset_load(&builder, file, size, &asset);
    assert_string_equal(builder.error, "");
    fuzz_check(!cairn_shape_get_info(world, shape, &built) && !cairn_asset_get_info(asset, &loaded));
    fuzz_check(loaded.hash == built.hash);
    cairn_asset_release(asset);
    free(file);
}

static void ask_about(cairn_world *world, cairn_shape shape)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.type = CAIRN_BODY_STATIC;
    cairn_body body;
    assert_ok(world, cairn_body_create(world, &def, &body));
    const cairn_primitive box = cairn_primitive_box((cairn_vec3){0.25f, 0.25f, 0.25f});
    const cairn_position above = {0.25, 3, 0.25};
    const cairn_vec3 down = {0, -1, 0};
    const cairn_query queries[] = {cairn_query_ray(above, down, 10), cairn_query_closest_point(above, 10),
                                   cairn_query_primitive_cast(box, above, def.rotation, down, 10),
                                   cairn_query_primitive_overlap(box, def.position, def.rotation)};
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++) {
        cairn_hit hit = {0};
        assert_ok(world, cairn_world_query(world, &queries[i], &hit, 1, &(uint32_t){0}));
        fuzz_check(isfinite(hit.distance + hit.depth + hit.normal.x + hit.normal.y + hit.normal.z));
    }
    assert_ok(world, cairn_body_destroy(world, body));
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static cairn_status (*const makers[])(Workshop *, cairn_shape *) = {make_hull,     make_mesh,     make_height_field,
                                                                        make_compound, make_instance, make_chunks};
    cairn_world_def def = cairn_world_defaults();
    def.settings.simd = CAIRN_SIMD_SCALAR;
    Workshop shop = {.script = {bytes, size}, .world = new_world(def), .count = 2};
    assert_ok(shop.world, cairn_shape_box(shop.world, (cairn_vec3){1, 0.5f, 1}, &shop.shapes[0]));
    assert_ok(shop.world, cairn_shape_capsule(shop.world, 0.5f, 0.5f, 0.25f, &shop.shapes[1]));
    while (shop.script.left && shop.count < MAX_SHAPES) {
        cairn_shape *shape = &shop.shapes[shop.count];
        if (makers[choose(&shop.script, sizeof makers / sizeof *makers)](&shop, shape) != CAIRN_OK)
            break;
        cook_and_load(shop.world, *shape);
        ask_about(shop.world, *shape);
        shop.count++;
    }
    const Bytes file = save_world(shop.world);
    assert_ok(shop.world, cairn_world_load(shop.world, file.data, file.size));
    free(file.data);
    cairn_world_destroy(shop.world);
    return 0;
}
