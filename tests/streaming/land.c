#include "tests/streaming/land.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SHAPES 4 // the ground, a stone, a ball, and a compound of those two

static uint32_t shape_of(uint32_t number)
{
    return number ? 1 + number % (SHAPES - 1) : 0;
}

cairn_body_def tile_body(uint32_t tile, uint32_t number)
{
    uint64_t seed = (uint64_t)tile << 32 | number;
    cairn_body_def def = cairn_body_defaults((cairn_shape){0, 0});
    def.type = CAIRN_BODY_STATIC;
    def.position = (cairn_position){TILE_SIDE * tile, -1, 0};
    def.user_data = seed;
    def.flags = number % 4 == 0 ? CAIRN_BODY_CONTACT_EVENTS : number % 13 == 0 ? CAIRN_BODY_DISABLED : 0;
    if (!number)
        return def;
    def.position.x += random_between(&seed, -9, 9);
    def.position.y = random_between(&seed, -0.35f, -0.15f);
    def.position.z = random_between(&seed, 2, 9) * (number % 2 ? 1.0f : -1.0f);
    const float angle = random_between(&seed, 0, 3);
    def.rotation = (cairn_quat){0, sinf(angle), 0, cosf(angle)};
    return def;
}

static void make_assets(cairn_asset *assets[SHAPES])
{
    OK(cairn_asset_box(NULL, (cairn_vec3){TILE_SIDE / 2, 1, TILE_SIDE / 2}, &assets[0]));
    OK(cairn_asset_box(NULL, (cairn_vec3){0.5f, 0.3f, 0.4f}, &assets[1]));
    OK(cairn_asset_sphere(NULL, 0.35f, &assets[2]));
    cairn_part parts[2] = {cairn_part_defaults((cairn_shape){0, 0}), cairn_part_defaults((cairn_shape){0, 0})};
    parts[1].position.x = 0.8f;
    OK(cairn_asset_compound(NULL, parts, 2, &assets[1], &assets[3]));
}

cairn_tile *make_tile(uint32_t tile, uint32_t count)
{
    cairn_asset *kinds[SHAPES], **assets = calloc(count, sizeof(cairn_asset *));
    cairn_body_def *defs = calloc(count, sizeof *defs);
    assert_true(assets && defs);
    make_assets(kinds);
    for (uint32_t i = 0; i < count; i++) {
        defs[i] = tile_body(tile, i);
        assets[i] = kinds[shape_of(i)];
    }
    cairn_tile *made;
    OK(cairn_tile_create(NULL, defs, count, assets, &made));
    for (int i = 0; i < SHAPES; i++)
        cairn_asset_release(kinds[i]);
    free(assets);
    free(defs);
    return made;
}

void load_tile(cairn_world *world, uint32_t tile, uint32_t count)
{
    cairn_tile *made = make_tile(tile, count);
    assert_ok(world, cairn_world_add_tile(world, made, index_in(tile, count, 0), NULL));
    cairn_tile_destroy(made);
}

void load_bodies_of_tile(cairn_world *world, uint32_t tile, uint32_t count, uint32_t flags)
{
    cairn_asset *assets[SHAPES];
    cairn_shape shapes[SHAPES];
    make_assets(assets);
    for (int i = 0; i < SHAPES; i++) {
        assert_ok(world, cairn_shape_from_asset(world, assets[i], &shapes[i]));
        cairn_asset_release(assets[i]);
    }
    for (uint32_t i = count; i--;) {
        cairn_body_def def = tile_body(tile, i);
        def.shape = shapes[shape_of(i)];
        def.flags |= flags;
        def.index = index_in(tile, count, i);
        assert_ok(world, cairn_body_create(world, &def, NULL));
    }
}

void unload_tile(cairn_world *world, uint32_t tile, uint32_t count)
{
    assert_ok(world, cairn_world_remove_tile(world, index_in(tile, count, 0), count));
}

cairn_shape crate_shape(cairn_world *world)
{
    cairn_shape shape;
    assert_ok(world, cairn_shape_box(world, (cairn_vec3){0.5f, 0.5f, 0.5f}, &shape));
    return shape;
}

cairn_body add_crate(cairn_world *world, cairn_shape shape, double x, double y, double z)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.position = (cairn_position){x, y, z};
    cairn_body body;
    assert_ok(world, cairn_body_create(world, &def, &body));
    return body;
}

cairn_body body_at(const cairn_world *world, uint32_t index)
{
    cairn_body body;
    assert_ok(world, cairn_world_get_body(world, index, &body));
    return body;
}

cairn_body_state state_of(const cairn_world *world, cairn_body body)
{
    cairn_body_state state;
    assert_ok(world, cairn_body_get_state(world, body, &state));
    return state;
}

cairn_body_info info_of(const cairn_world *world, cairn_body body)
{
    cairn_body_info info;
    assert_ok(world, cairn_body_get_info(world, body, &info));
    return info;
}

cairn_stats stats_of(const cairn_world *world)
{
    cairn_stats stats;
    assert_ok(world, cairn_world_get_stats(world, &stats));
    return stats;
}

uint32_t count_events(const cairn_world *world, cairn_event_kind kind)
{
    cairn_events events;
    assert_ok(world, cairn_world_get_events(world, &events));
    uint32_t count = 0;
    for (uint32_t i = 0; i < events.event_count; i++)
        count += events.events[i].kind == kind;
    return count;
}

void run(cairn_world *world, int steps)
{
    for (int i = 0; i < steps; i++)
        assert_ok(world, cairn_world_step(world, DT));
}

Bytes save_without_level(cairn_world *world)
{
    Bytes file = {0};
    assert_int_equal(cairn_world_save_without_level(world, NULL, 0, &file.size), CAIRN_ERROR_TOO_SMALL);
    file.data = malloc(file.size);
    assert_ok(world, cairn_world_save_without_level(world, file.data, file.size, &file.size));
    return file;
}

void assert_unchanged(cairn_world *world, Bytes before, const char *words)
{
    if (!strstr(cairn_world_error(world), words))
        fail_msg("\"%s\" does not say \"%s\"", cairn_world_error(world), words);
    const Bytes after = save_world(world);
    assert_int_equal(after.size, before.size);
    assert_memory_equal(after.data, before.data, before.size);
    free(before.data);
    free(after.data);
}
