// Tiles give what the same bodies would one by one, in any order of coming and going.
#include "tests/miser.h"
#include "tests/streaming/land.h"

#include <stdlib.h>

#define ROOM 4096

static uint32_t ask(const cairn_world *world, const cairn_query *query, cairn_hit *hits)
{
    uint32_t count;
    assert_ok(world, cairn_world_query(world, query, hits, ROOM, &count));
    return count;
}

static void assert_same_surroundings(const cairn_world *a, const cairn_world *b, uint64_t *seed, float length)
{
    static cairn_hit hits[2][ROOM];
    const cairn_position place = {random_between(seed, -10, length), 0, random_between(seed, -10, 10)};
    cairn_query query =
        cairn_query_primitive_overlap(cairn_primitive_sphere(random_between(seed, 1, 6)), place, no_turn);
    query.flags = CAIRN_QUERY_BODIES_ONLY;
    const uint32_t count = ask(a, &query, hits[0]);
    assert_int_equal(ask(b, &query, hits[1]), count);
    for (uint32_t i = 0; i < count; i++) {
        assert_int_equal(hits[0][i].body.index, hits[1][i].body.index);
        assert_int_equal(hits[0][i].user_data, hits[1][i].user_data);
    }
}

static void destroy_what_is_left(cairn_world *world, uint32_t first, uint32_t count)
{
    cairn_body body;
    for (uint32_t index = first; index < first + count; index++)
        if (cairn_world_get_body(world, index, &body) == CAIRN_OK)
            OK(cairn_body_destroy(world, body));
}

// The reference has plain static bodies. The sizes give subtrees of every height, and some too small to graft.
TEST(tiles_of_any_size_come_and_go_as_plain_bodies_do)
{
    enum { TILES = 8, STRIDE = 1500 };
    static const uint32_t sizes[] = {1, 3, 8, 9, 40, 65, 513, STRIDE};
    for (uint64_t seed = 1, round = 0; round < 2; round++) {
        cairn_world_def def = tagged_defaults();
        def.settings.broadphase = round ? CAIRN_BROADPHASE_SWEEP : CAIRN_BROADPHASE_TREE;
        cairn_world *world = new_world(def), *plain = new_world(tagged_defaults());
        uint32_t loaded[TILES] = {0};
        for (int turn = 0; turn < 60; turn++) {
            const uint32_t tile = (uint32_t)(random_bits(&seed) % TILES), count = loaded[tile];
            const uint32_t first = index_in(tile, STRIDE, 0), some = count ? (uint32_t)(random_bits(&seed) % count) : 0;
            if (count) {
                const uint32_t gone = turn % 3 ? STRIDE : some;
                OK(cairn_world_remove_tile(world, first, gone));
                destroy_what_is_left(plain, first, gone);
                loaded[tile] = turn % 3 ? 0 : count;
            } else {
                loaded[tile] = sizes[random_bits(&seed) % 8];
                cairn_tile *made = make_tile(tile, loaded[tile]);
                OK(cairn_world_add_tile(world, made, first, NULL));
                cairn_tile_destroy(made);
                load_bodies_of_tile(plain, tile, STRIDE, 0);
                destroy_what_is_left(plain, first + loaded[tile], STRIDE - loaded[tile]);
            }
            run(world, turn % 2);
            assert_int_equal(stats_of(world).bodies, stats_of(plain).bodies);
            for (int i = 0; i < 10; i++)
                assert_same_surroundings(world, plain, &seed, TILES * TILE_SIDE);
        }
        assert_ok(world, cairn_world_validate(world));
        cairn_world_destroy(world);
        cairn_world_destroy(plain);
    }
}

TEST(bodies_move_on_a_tile_as_on_plain_bodies_at_the_same_indices)
{
    cairn_world *worlds[2] = {new_world(tagged_defaults()), new_world(tagged_defaults())};
    load_tile(worlds[0], 0, 200);
    load_bodies_of_tile(worlds[1], 0, 200, 0);
    for (int w = 0; w < 2; w++) {
        cairn_body_def def = cairn_body_defaults(crate_shape(worlds[w]));
        for (def.index = 0; def.index < 40; def.index++) {
            def.position = (cairn_position){0.3 * def.index - 6, 1 + 1.1 * (def.index % 4), 4};
            OK(cairn_body_create(worlds[w], &def, NULL));
        }
    }
    for (int step = 0; step < 90; step++) {
        run(worlds[0], 1);
        run(worlds[1], 1);
        assert_int_equal(stats_of(worlds[0]).pairs, stats_of(worlds[1]).pairs);
    }
    for (uint32_t index = 0; index < 40; index++) {
        const cairn_position a = state_of(worlds[0], body_at(worlds[0], index)).position,
                             b = state_of(worlds[1], body_at(worlds[1], index)).position;
        assert_true(a.x == b.x && a.y == b.y && a.z == b.z && a.y > 0.45);
    }
    cairn_world_destroy(worlds[0]);
    cairn_world_destroy(worlds[1]);
}

// So many at once that the crates look for them, and not they for the crates.
TEST(a_flood_of_plain_static_bodies_meets_what_sleeps_there_also_after_a_restore)
{
    cairn_world *world = new_world(tagged_defaults());
    const cairn_shape shape = crate_shape(world);
    for (int i = 0; i < 60; i++)
        OK(cairn_body_set_asleep(world, add_crate(world, shape, 200 * i, 1, 0), true));
    run(world, 1);
    cairn_body_def def = cairn_body_defaults(shape);
    def.type = CAIRN_BODY_STATIC;
    for (int i = 0; i < 6000; i++) {
        def.position.x = 2 * (i * 7 % 6000);
        OK(cairn_body_create(world, &def, NULL));
    }
    Bytes checkpoint = {0};
    update_checkpoint(world, &checkpoint);
    for (int pass = 0; pass < 2; pass++) {
        run(world, 1);
        assert_int_equal(stats_of(world).pairs, 60);
        assert_ok(world, cairn_world_validate(world));
        assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
    }
    for (int i = 0; i < 6000; i++) {
        const cairn_query ray = cairn_query_ray((cairn_position){2 * i, -5, 0}, (cairn_vec3){0, 1, 0}, 5);
        assert_int_equal(ask(world, &ray, (cairn_hit[1]){0}), 1);
    }
    cairn_world_destroy(world);
    free(checkpoint.data);
}

TEST(the_world_finds_indices_for_a_tile_and_uses_them_again)
{
    cairn_world *world = new_world(tagged_defaults());
    cairn_tile *small = make_tile(0, 10), *large = make_tile(1, 100);
    uint32_t first[4];
    OK(cairn_world_add_tile(world, small, CAIRN_NONE, &first[0]));
    OK(cairn_world_add_tile(world, small, CAIRN_NONE, &first[1]));
    OK(cairn_world_remove_tile(world, first[0], 10));
    OK(cairn_world_add_tile(world, large, CAIRN_NONE, &first[2]));
    OK(cairn_world_add_tile(world, small, CAIRN_NONE, &first[3]));
    const uint32_t expected[4] = {CAIRN_LEVEL_INDEX, CAIRN_LEVEL_INDEX + 10, CAIRN_LEVEL_INDEX + 20, CAIRN_LEVEL_INDEX};
    assert_memory_equal(first, expected, sizeof first);
    cairn_body bodies[120];
    uint32_t count;
    OK(cairn_world_get_bodies(world, bodies, 120, &count));
    assert_true(count == 120 && bodies[119].index == CAIRN_LEVEL_INDEX + 119);
    cairn_tile_destroy(small);
    cairn_tile_destroy(large);
    cairn_world_destroy(world);
}

TEST(a_tile_is_drawn_and_its_shapes_go_with_it)
{
    cairn_world *world = new_world(tagged_defaults());
    load_tile(world, 0, 3);
    load_tile(world, 1, 3);
    const cairn_shape ground = info_of(world, body_at(world, FIRST_INDEX)).shape;
    cairn_debug_shape shapes[8];
    const cairn_debug_def def = cairn_debug_defaults();
    cairn_debug_drawing drawing = {.shapes = shapes, .shape_capacity = 8};
    OK(cairn_world_debug_draw(world, &def, &drawing));
    assert_int_equal(drawing.shape_count, 8); // one body of each tile has two parts
    cairn_shape_info info;
    unload_tile(world, 0, 3);
    OK(cairn_shape_get_info(world, ground, &info));
    unload_tile(world, 1, 3);
    assert_int_equal(cairn_shape_get_info(world, ground, &info), CAIRN_ERROR_BAD_HANDLE);
    assert_int_equal(world->shapes.live, 0);
    cairn_world_destroy(world);
}

static uint64_t allocations_of(const cairn_world *world)
{
    cairn_memory memory;
    OK(cairn_world_get_memory(world, &memory));
    return memory.allocations;
}

TEST(streaming_and_restoring_in_reserved_indices_allocate_nothing)
{
    cairn_world *world = new_world(tagged_defaults());
    OK(cairn_world_reserve_level(world, FIRST_INDEX, 6 * 500));
    load_tile(world, 0, 500);
    load_tile(world, 1, 500);
    add_crate(world, crate_shape(world), 0, 0.5, 0);
    OK(cairn_body_set_user_data(world, body_at(world, FIRST_INDEX), 1));
    Bytes checkpoint = {0};
    run(world, 2);
    update_checkpoint(world, &checkpoint);
    const uint64_t allocations = allocations_of(world);
    for (uint32_t tile = 2; tile < 6; tile++) {
        load_tile(world, tile, 500);
        unload_tile(world, tile - 2, 500);
        run(world, 1);
        assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
    }
    assert_int_equal(allocations_of(world), allocations);
    cairn_world_destroy(world);
    free(checkpoint.data);
}

TEST(large_columns_keep_their_contents_as_they_grow)
{
    cairn_world *world = new_world(tagged_defaults());
    for (uint32_t tile = 0; tile < 8; tile++) {
        load_tile(world, tile, 5000);
        for (uint32_t old = 0; old <= tile; old++)
            assert_int_equal(info_of(world, body_at(world, index_in(old, 5000, 4999))).user_data,
                             tile_body(old, 4999).user_data);
    }
    assert_ok(world, cairn_world_validate(world));
    cairn_world_destroy(world);
}

TEST(any_allocation_of_a_tile_may_fail)
{
    cairn_body_def defs[20];
    cairn_asset *assets[20];
    for (uint32_t i = 0; i < 20; i++) {
        defs[i] = tile_body(0, i);
        OK(cairn_asset_sphere(NULL, 0.1f * (float)(1 + i), &assets[i]));
    }
    Miser miser = {heap_of_c_library(), 0};
    cairn_builder builder = {.allocator = {miser_allocate, miser_release, &miser}};
    cairn_tile *tile;
    int64_t refusals = 0;
    while (miser.countdown = ++refusals, cairn_tile_create(&builder, defs, 20, assets, &tile) != CAIRN_OK)
        assert_true(!tile && !miser.heap.used && strstr(builder.error, "allocator refused"));
    assert_above((double)refusals, 5);

    cairn_world_def def = tagged_defaults();
    def.allocator = builder.allocator;
    for (bool refused = true, first = true; refused; refusals = first ? 1 : refusals + 1, first = false) {
        miser.countdown = -1;
        cairn_world *world = new_world(def);
        const Bytes before = save_world(world);
        miser.countdown = first ? 1 : refusals;
        refused = cairn_world_add_tile(world, tile, FIRST_INDEX, NULL) == CAIRN_ERROR_OUT_OF_MEMORY;
        miser.countdown = -1;
        if (refused) {
            assert_unchanged(world, before, "allocator refused");
            OK(cairn_world_add_tile(world, tile, FIRST_INDEX, NULL));
        } else {
            free(before.data);
        }
        assert_ok(world, cairn_world_validate(world));
        cairn_world_destroy(world);
    }
    cairn_tile_destroy(tile);
    assert_int_equal(miser.heap.used, 0);
    for (int i = 0; i < 20; i++)
        cairn_asset_release(assets[i]);
}

TEST(a_tile_names_the_body_that_is_wrong)
{
    cairn_body_def defs[2] = {tile_body(0, 0), tile_body(0, 1)};
    defs[1].type = CAIRN_BODY_DYNAMIC;
    cairn_builder builder = cairn_builder_defaults();
    cairn_tile *tile;
    assert_int_equal(cairn_tile_create(&builder, defs, 2, (cairn_asset *[]){NULL, NULL}, &tile), CAIRN_ERROR_INVALID);
    assert_non_null(strstr(builder.error, "cairn_tile_create: item 1: the type"));
}

TEST(a_sensor_in_a_tile_reports_what_crosses_it_within_a_step)
{
    cairn_world *world = new_world(tagged_defaults());
    cairn_asset *curtain;
    OK(cairn_asset_box(NULL, (cairn_vec3){0.01f, 5, 5}, &curtain));
    cairn_body_def def = tile_body(0, 0);
    def.flags = CAIRN_BODY_SENSOR;
    cairn_tile *tile;
    OK(cairn_tile_create(NULL, &def, 1, &curtain, &tile));
    OK(cairn_world_add_tile(world, tile, FIRST_INDEX, NULL));
    const cairn_body crate = add_crate(world, crate_shape(world), -2, 0, 0);
    OK(cairn_body_set_velocity(world, crate, (cairn_vec3){4 / DT, 0, 0}, (cairn_vec3){0, 0, 0}));
    uint32_t entries = 0;
    for (int step = 0; step < 3; step++) {
        run(world, 1);
        entries += count_events(world, CAIRN_EVENT_SENSOR_ENTER);
    }
    assert_int_equal(entries, 1);
    cairn_tile_destroy(tile);
    cairn_asset_release(curtain);
    cairn_world_destroy(world);
}

// So many that the top of their tree is laid out anew from whole subtrees.
TEST(each_of_a_flood_in_scattered_order_is_found_where_it_is)
{
    enum { SIDE = 360, ALL = SIDE * SIDE, STRIDE = 50021 };
    cairn_world *world = new_world(tagged_defaults());
    cairn_body_def def = cairn_body_defaults(crate_shape(world));
    def.type = CAIRN_BODY_STATIC;
    for (uint32_t i = 0; i < 2 * ALL; i++) {
        const uint64_t cell = (uint64_t)i * STRIDE % ALL, row = cell / SIDE;
        def.position = (cairn_position){2.0 * (double)(cell % SIDE), 0, 2.0 * (double)row};
        if (i < ALL) {
            OK(cairn_body_create(world, &def, NULL));
            continue;
        }
        cairn_query query = cairn_query_primitive_overlap(cairn_primitive_sphere(0.1f), def.position, no_turn);
        query.flags = CAIRN_QUERY_BODIES_ONLY;
        cairn_hit hit = {0};
        OK(cairn_world_query(world, &query, &hit, 1, &(uint32_t){0}));
        assert_int_equal(hit.body.index, i - ALL);
    }
    for (uint32_t index = 0; index < ALL; index += 7)
        OK(cairn_body_destroy(world, body_at(world, index)));
    assert_ok(world, cairn_world_validate(world));
    cairn_world_destroy(world);
}

static void reserved_indices_outlast_a_load(void **state)
{
    (void)state;
    cairn_world *world = new_world(cairn_world_defaults());
    OK(cairn_world_reserve_level(world, FIRST_INDEX, 4 * 10));
    load_tile(world, 1, 10);
    const Bytes saved = save_world(world);
    OK(cairn_world_load(world, saved.data, saved.size));
    cairn_tile *tile = make_tile(3, 10);
    OK(cairn_world_stage_tile(world, tile, index_in(3, 10, 0)));
    OK(cairn_world_add_tile(world, tile, index_in(3, 10, 0), NULL));
    assert_ok(world, cairn_world_validate(world));
    cairn_tile_destroy(tile);
    free(saved.data);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_of_any_size_come_and_go_as_plain_bodies_do),
        cmocka_unit_test(bodies_move_on_a_tile_as_on_plain_bodies_at_the_same_indices),
        cmocka_unit_test(a_flood_of_plain_static_bodies_meets_what_sleeps_there_also_after_a_restore),
        cmocka_unit_test(the_world_finds_indices_for_a_tile_and_uses_them_again),
        cmocka_unit_test(a_tile_is_drawn_and_its_shapes_go_with_it),
        cmocka_unit_test(streaming_and_restoring_in_reserved_indices_allocate_nothing),
        cmocka_unit_test(large_columns_keep_their_contents_as_they_grow),
        cmocka_unit_test(a_sensor_in_a_tile_reports_what_crosses_it_within_a_step),
        cmocka_unit_test(each_of_a_flood_in_scattered_order_is_found_where_it_is),
        cmocka_unit_test(any_allocation_of_a_tile_may_fail),
        cmocka_unit_test(a_tile_names_the_body_that_is_wrong),
        cmocka_unit_test(reserved_indices_outlast_a_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
