// The sandbox's assets and tiles, and what must hold after every call.
#include "tests/fuzz/sandbox.h"

#include "tests/fuzz/fuzz.h"

cairn_world_def sandbox_world_def(void)
{
    cairn_world_def def = tagged_defaults();
    def.settings.simd = CAIRN_SIMD_SCALAR;
    def.settings.max_substeps = 4;
    def.settings.sleep_time = 0.05f;
    def.settings.stress_budget = 200;
    return def;
}

static void make_surfaces(cairn_asset **assets)
{
    static const cairn_vec3 vertices[] = {{-1, 0, -1}, {1, 0, -1}, {0, 0, 1}, {0, 1, 0}};
    static const uint32_t indices[] = {0, 1, 2, 0, 3, 1, 1, 3, 2, 2, 3, 0};
    static const float heights[6 * 6] = {[8] = 0.3f, [21] = -0.2f};
    const cairn_material materials[] = {cairn_material_defaults(), {.friction = 0.1f, .id = 7}};
    const cairn_mesh_def mesh = cairn_mesh_defaults(vertices, 4, indices, 4);
    cairn_height_field_def field = cairn_height_field_defaults(heights, 6, 6);
    field.materials = materials;
    field.material_count = 2;
    fuzz_check(cairn_asset_mesh(NULL, &mesh, &assets[ASSET_MESH]) == CAIRN_OK);
    fuzz_check(cairn_asset_height_field(NULL, &field, &assets[ASSET_FIELD]) == CAIRN_OK);
    fuzz_check(!cairn_asset_scaled(NULL, assets[ASSET_MESH], (cairn_vec3){-1, 0.5f, 2}, &assets[ASSET_MIRRORED_MESH]));
}

static void make_compounds(cairn_asset **assets)
{
    cairn_part parts[3];
    for (int i = 0; i < 3; i++) {
        parts[i] = cairn_part_defaults((cairn_shape){0, 0});
        parts[i].position.x = (float)i;
    }
    cairn_asset *const cubes[] = {assets[ASSET_CUBE], assets[ASSET_CUBE], assets[ASSET_CUBE]};
    fuzz_check(cairn_asset_compound(NULL, parts, 3, cubes, &assets[ASSET_BEAM]) == CAIRN_OK);
    parts[1].sensor = true;
    parts[2].position.y = 1;
    cairn_asset *const mixed[] = {assets[ASSET_MIRRORED_MESH], assets[ASSET_BALL], assets[ASSET_BEAM]};
    fuzz_check(cairn_asset_compound(NULL, parts, 3, mixed, &assets[ASSET_NESTED]) == CAIRN_OK);
}

static void make_assets(cairn_asset **assets)
{
    fuzz_check(cairn_asset_box(NULL, (cairn_vec3){0.5f, 0.5f, 0.5f}, &assets[ASSET_CUBE]) == CAIRN_OK);
    fuzz_check(cairn_asset_sphere(NULL, 0.3f, &assets[ASSET_BALL]) == CAIRN_OK);
    fuzz_check(cairn_asset_capsule(NULL, 0.5f, 0.3f, 0.3f, &assets[ASSET_CAPSULE]) == CAIRN_OK);
    fuzz_check(cairn_asset_cylinder(NULL, 0.4f, 0.4f, 0, &assets[ASSET_CONE]) == CAIRN_OK);
    make_surfaces(assets);
    make_compounds(assets);
}

// All tiles have the same ground, so that an edit of it fits whichever is loaded at its index.
static cairn_tile *make_tile(cairn_asset **assets, int variant)
{
    cairn_asset *const own[SANDBOX_TILES] = {assets[ASSET_NESTED], assets[ASSET_CUBE], NULL};
    cairn_asset *const shapes[] = {assets[ASSET_FIELD], assets[ASSET_BEAM], own[variant]};
    const cairn_position places[] = {{-2.5, 0, -2.5}, {-1, 0.5, variant}, {1, 1, -1}};
    cairn_body_def defs[3];
    for (int i = 0; i < 3; i++) {
        defs[i] = cairn_body_defaults((cairn_shape){0, 0});
        defs[i].type = CAIRN_BODY_STATIC;
        defs[i].position = places[i];
    }
    defs[2].flags = variant == 1 ? CAIRN_BODY_SENSOR : CAIRN_BODY_CONTACT_EVENTS;
    cairn_tile *tile;
    fuzz_check(cairn_tile_create(NULL, defs, 3, shapes, &tile) == CAIRN_OK);
    return tile;
}

void sandbox_open(Sandbox *sandbox, Script script)
{
    *sandbox = (Sandbox){.script = script};
    cairn_world_def def = sandbox_world_def();
    def.settings.broadphase = (cairn_broadphase)choose(&sandbox->script, 2);
    cairn_world *world = sandbox->world = new_world(def);
    make_assets(sandbox->assets);
    for (int i = 0; i < ASSET_COUNT; i++)
        assert_ok(world, cairn_shape_from_asset(world, sandbox->assets[i], &sandbox->shapes[i]));
    for (int i = 0; i < SANDBOX_TILES; i++)
        sandbox->tiles[i] = make_tile(sandbox->assets, i);
    assert_ok(world, cairn_world_reserve_level(world, SANDBOX_LEVEL, 4));
    assert_ok(world, cairn_world_add_tile(world, sandbox->tiles[0], SANDBOX_LEVEL, NULL));
    sandbox->character = cairn_character_defaults(sandbox->shapes[ASSET_CAPSULE], (cairn_position){0, 1, -1});
}

void sandbox_close(Sandbox *sandbox)
{
    for (int i = 0; i < SANDBOX_TILES; i++)
        cairn_tile_destroy(sandbox->tiles[i]);
    for (int i = 0; i < ASSET_COUNT; i++)
        cairn_asset_release(sandbox->assets[i]);
    for (int i = 0; i < SANDBOX_CHECKPOINTS; i++)
        free(sandbox->checkpoints[i].bytes.data);
    cairn_world_destroy(sandbox->world);
}

// Leaves the world a little room, so that the call runs out of memory at one allocation or another.
static cairn_status change_with_little_memory(Sandbox *sandbox)
{
    cairn_world *world = sandbox->world;
    cairn_memory memory;
    assert_ok(world, cairn_world_get_memory(world, &memory));
    assert_ok(world, cairn_world_set_memory_budget(world, memory.used_bytes + 128 * choose(&sandbox->script, 256)));
    const cairn_status status = sandbox_change(sandbox);
    assert_ok(world, cairn_world_set_memory_budget(world, 0));
    return status;
}

static bool has_structures(const cairn_world *world)
{
    return cairn_world_get_structures(world, NULL, 0, &(uint32_t){0}) == CAIRN_ERROR_TOO_SMALL;
}

void sandbox_play(Sandbox *sandbox)
{
    cairn_world *world = sandbox->world;
    const uint64_t hash = hash_of(world);
    const uint32_t choice = choose(&sandbox->script, 16);
    const cairn_status status = choice < 12   ? sandbox_change(sandbox)
                                : choice < 15 ? sandbox_use_state(sandbox)
                                              : change_with_little_memory(sandbox);
    // A step that runs out of memory may have split the pieces of a structure already.
    const bool may_have_split = status == CAIRN_ERROR_OUT_OF_MEMORY && has_structures(world);
    fuzz_check(status == CAIRN_OK || ((may_have_split || hash_of(world) == hash) && *cairn_world_error(world)));
    assert_ok(world, cairn_world_validate(world));
}
