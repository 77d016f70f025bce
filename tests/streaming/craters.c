// Edits in place to level bodies. All fields here are flat, of one size, and take turns at one index.
#include "tests/streaming/land.h"

#include <math.h>
#include <stdlib.h>

#define SIDE 129    // samples, 1 m apart
#define APART 200.0 // m from one field to the next
#define MIDDLE 64

static cairn_tile *make_field(uint32_t number)
{
    float *heights = calloc((size_t)SIDE * SIDE, sizeof *heights);
    assert_non_null(heights);
    heights[0] = (float)number; // so that no two are one shape
    const cairn_height_field_def field = cairn_height_field_defaults(heights, SIDE, SIDE);
    cairn_asset *asset;
    OK(cairn_asset_height_field(NULL, &field, &asset));
    cairn_body_def def = cairn_body_defaults((cairn_shape){0, 0});
    def.type = CAIRN_BODY_STATIC;
    def.position.x = APART * number;
    cairn_tile *tile;
    OK(cairn_tile_create(NULL, &def, 1, &asset, &tile));
    cairn_asset_release(asset);
    free(heights);
    return tile;
}

// In the place of whatever is there.
static void load_field(cairn_world *world, uint32_t number, uint32_t place)
{
    cairn_tile *tile = make_field(number);
    assert_ok(world, cairn_world_remove_tile(world, FIRST_INDEX + place, 1));
    assert_ok(world, cairn_world_add_tile(world, tile, FIRST_INDEX + place, NULL));
    cairn_tile_destroy(tile);
    assert_ok(world, cairn_world_validate(world));
}

static void dig(cairn_world *world, uint32_t place, float depth)
{
    float heights[25];
    for (int i = 0; i < 25; i++)
        heights[i] = -depth;
    const cairn_region region = {MIDDLE - 2, MIDDLE - 2, 5, 5};
    assert_ok(world, cairn_body_set_heights(world, body_at(world, FIRST_INDEX + place), region, heights));
}

static cairn_query plumb_line(uint32_t number)
{
    return cairn_query_ray((cairn_position){APART * number + MIDDLE + 0.3, 0.5, MIDDLE + 0.4}, (cairn_vec3){0, -1, 0},
                           50);
}

static void assert_depth(cairn_world *world, uint32_t number, float depth)
{
    const cairn_query query = plumb_line(number);
    cairn_hit hit;
    uint32_t count;
    assert_ok(world, cairn_world_query(world, &query, &hit, 1, &count));
    assert_int_equal(count, 1);
    assert_float_equal(hit.distance, depth + 0.5f, 1e-4f);
    assert_ok(world, cairn_world_validate(world));
}

static cairn_memory memory_of(const cairn_world *world)
{
    cairn_memory memory;
    OK(cairn_world_get_memory(world, &memory));
    return memory;
}

static void go_to(cairn_world *world, Bytes checkpoint)
{
    assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
}

TEST(each_crater_waits_for_its_own_field_and_keeps_little_memory)
{
    enum { FIELDS = 20 };
    cairn_world *world = new_world(tagged_defaults());
    size_t with_one = 0;
    for (uint32_t number = 0; number < FIELDS; number++) {
        load_field(world, number, 0);
        assert_depth(world, number, 0);
        dig(world, 0, 1 + (float)number);
        with_one = number ? with_one : memory_of(world).used_bytes;
    }
    assert_true(memory_of(world).used_bytes < with_one + 2 * sizeof(float) * SIDE * SIDE);
    for (uint32_t number = 0; number < FIELDS; number++) {
        load_field(world, number, 0);
        assert_depth(world, number, 1 + (float)number);
    }
    OK(cairn_world_forget_edits(world, FIRST_INDEX, 1));
    assert_depth(world, FIELDS - 1, FIELDS);
    load_field(world, 3, 0);
    assert_depth(world, 3, 0);
    cairn_world_destroy(world);
}

TEST(a_restore_takes_craters_back_and_forward_wherever_their_fields_are)
{
    cairn_world *world = new_world(tagged_defaults());
    Bytes flat = {0}, shallow = {0}, deep = {0};
    load_field(world, 0, 0);
    update_checkpoint(world, &flat);
    dig(world, 0, 1);
    update_checkpoint(world, &shallow);
    dig(world, 0, 2);
    OK(cairn_world_remove_tile(world, FIRST_INDEX, 1));
    load_field(world, 1, 1);
    dig(world, 1, 3);
    load_field(world, 2, 1);
    dig(world, 1, 4);
    update_checkpoint(world, &deep);

    go_to(world, shallow);
    assert_depth(world, 2, 0);
    load_field(world, 0, 0);
    assert_depth(world, 0, 1);
    go_to(world, flat);
    assert_depth(world, 0, 0);
    load_field(world, 1, 1);
    go_to(world, deep); // with two copies, where there has only been one at a time
    assert_depth(world, 0, 2);
    assert_depth(world, 1, 3);
    const uint64_t allocations = memory_of(world).allocations;
    go_to(world, flat);
    go_to(world, deep);
    assert_int_equal(memory_of(world).allocations, allocations);
    load_field(world, 2, 1);
    assert_depth(world, 2, 4);
    free(flat.data);
    free(shallow.data);
    free(deep.data);
    cairn_world_destroy(world);
}

TEST(a_late_joiner_gets_the_craters_of_fields_that_it_has_yet_to_load)
{
    cairn_world *server = new_world(tagged_defaults()), *client = new_world(tagged_defaults());
    for (uint32_t number = 0; number < 3; number++) {
        load_field(server, number, number);
        dig(server, number, 1 + (float)number);
    }
    OK(cairn_world_remove_tile(server, FIRST_INDEX + 2, 1));
    const cairn_body crate = add_crate(server, crate_shape(server), MIDDLE + 1, 1, MIDDLE - 1);
    run(server, 30);
    load_field(client, 0, 0);
    dig(client, 0, 9);
    const Bytes file = save_without_level(server);
    assert_true(file.size < sizeof(float) * SIDE * SIDE / 2);
    assert_ok(client, cairn_world_load(client, file.data, file.size));
    free(file.data);
    run(server, 60);
    run(client, 60);
    assert_int_equal(hash_of(client), hash_of(server));
    assert_float_equal(state_of(client, crate).position.y, -0.5, 0.05);

    cairn_world *worlds[] = {client, world_from(save_world(server)), world_from(save_as_other_revision(server)),
                             server};
    for (int i = 0; i < 4; i++) {
        for (uint32_t number = 1; number < 3; number++) {
            load_field(worlds[i], number, number);
            assert_depth(worlds[i], number, 1 + (float)number);
        }
        cairn_world_destroy(worlds[i]);
    }
}

TEST(a_crater_that_the_budget_has_no_room_for_refuses_its_tile)
{
    cairn_world *world = new_world(tagged_defaults());
    load_field(world, 0, 0);
    dig(world, 0, 1);
    OK(cairn_world_remove_tile(world, FIRST_INDEX, 1));
    load_field(world, 1, 1);
    dig(world, 1, 2);
    cairn_tile *tile = make_field(0);
    OK(cairn_world_set_memory_budget(world, memory_of(world).used_bytes + (size_t)SIDE * SIDE));
    assert_fails(world, cairn_world_add_tile(world, tile, FIRST_INDEX, NULL), CAIRN_ERROR_OUT_OF_MEMORY, "add_tile");
    OK(cairn_world_set_memory_budget(world, memory_of(world).needed_bytes));
    assert_ok(world, cairn_world_add_tile(world, tile, FIRST_INDEX, NULL));
    OK(cairn_world_set_memory_budget(world, SIZE_MAX));
    assert_depth(world, 0, 1);
    cairn_tile_destroy(tile);
    cairn_world_destroy(world);
}

TEST(a_view_has_the_ground_as_it_was_when_it_was_published)
{
    cairn_world *world = new_world(tagged_defaults());
    load_field(world, 0, 0);
    const cairn_query query = plumb_line(0);
    for (int depth = 1; depth < 12; depth++) {
        dig(world, 0, (float)depth);
        assert_ok(world, cairn_world_publish_view(world));
        cairn_view *view;
        OK(cairn_world_acquire_view(world, &view));
        dig(world, 0, 30);
        if (depth % 5 == 0)
            load_field(world, 0, 0);
        cairn_hit hit = {0};
        OK(cairn_view_query(view, &query, &hit, 1, &(uint32_t){0}));
        assert_float_equal(hit.distance, (float)depth + 0.5f, 1e-4f);
        cairn_view_release(view);
    }
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_crater_waits_for_its_own_field_and_keeps_little_memory),
        cmocka_unit_test(a_restore_takes_craters_back_and_forward_wherever_their_fields_are),
        cmocka_unit_test(a_late_joiner_gets_the_craters_of_fields_that_it_has_yet_to_load),
        cmocka_unit_test(a_crater_that_the_budget_has_no_room_for_refuses_its_tile),
        cmocka_unit_test(a_view_has_the_ground_as_it_was_when_it_was_published),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
