// What bodies make of parts that come and go, and of compounds that are split.
#include "runtime/edits/pieces.h"
#include "tests/edits/kit.h"

#define PLANKS 20

// A row of unit cubes, 3 m apart, with a sleeping crate on each.
typedef struct Pier {
    cairn_world *world;
    cairn_shape cube, shape;
    cairn_body body, crates[PLANKS];
} Pier;

static Pier make_pier(void)
{
    Pier pier = {.world = world_of(cairn_world_defaults())};
    pier.cube = box_shape(pier.world, 1, 1, 1);
    cairn_part planks[PLANKS];
    for (int i = 0; i < PLANKS; i++)
        planks[i] = part_at(pier.cube, 3.0f * (float)i, 0, 0);
    pier.body = add_static(pier.world, pier.shape = compound_of(pier.world, planks, PLANKS));
    for (int i = 0; i < PLANKS; i++) {
        cairn_body_def def = def_at(pier.cube, 3 * i, 1, 0);
        def.flags = CAIRN_BODY_CONTACT_EVENTS | CAIRN_BODY_SLEEP_EVENTS;
        pier.crates[i] = add(pier.world, def);
    }
    assert_int_equal(watch(pier.world, 60).of[CAIRN_EVENT_SLEEP], PLANKS);
    return pier;
}

static uint32_t part_under(const cairn_world *world, double x, cairn_body *body)
{
    cairn_hit hit = {.part = CAIRN_NONE};
    cairn_query query = cairn_query_ray((cairn_position){x, 0.4, -5}, (cairn_vec3){0, 0, 1}, 10);
    query.flags = CAIRN_QUERY_SKIP_DYNAMIC;
    hits_of(world, query, &hit, 1);
    if (body)
        *body = hit.body;
    return hit.part;
}

TEST(only_what_a_part_held_falls_when_it_is_removed_disabled_or_moved)
{
    for (int way = 0; way < 3; way++) {
        const Pier pier = make_pier();
        OK(way == 0   ? cairn_body_remove_part(pier.world, pier.body, 7)
           : way == 1 ? cairn_body_enable_part(pier.world, pier.body, 7, false)
                      : cairn_body_move_part(pier.world, pier.body, 7, (cairn_vec3){-9, 0, 0}, no_turn));
        const EventCounts counts = watch(pier.world, 40);
        assert_true(counts.all == 2 && counts.of[CAIRN_EVENT_WAKE] == 1 && counts.of[CAIRN_EVENT_CONTACT_END] == 1);
        assert_below(state_of(pier.world, pier.crates[7]).position.y, -1);
        assert_int_equal(part_under(pier.world, 21, NULL), CAIRN_NONE);
        assert_int_equal(part_under(pier.world, 24, NULL), 8);
        assert_int_equal(part_under(pier.world, -9, NULL), way == 2 ? 7 : CAIRN_NONE);
        cairn_world_destroy(pier.world);
    }
}

TEST(added_parts_get_new_ids_and_hold_their_shapes)
{
    const Pier pier = make_pier();
    const cairn_part ball = part_at(ball_shape(pier.world, 0.5f), -5, 0, 0), row = part_at(pier.shape, 100, 0, 0);
    uint32_t id, first;
    OK(cairn_body_remove_part(pier.world, pier.body, 0));
    OK(cairn_body_add_part(pier.world, pier.body, &ball, &id));
    OK(cairn_body_add_part(pier.world, pier.body, &row, &first));
    assert_true(id == PLANKS && first == PLANKS + 1 && part_under(pier.world, 109, NULL) == first + 3);
    assert_int_equal(cairn_shape_destroy(pier.world, ball.shape), CAIRN_ERROR_IN_USE);
    Checkpoint checkpoint = {0};
    take_checkpoint(pier.world, &checkpoint);
    OK(cairn_body_remove_part(pier.world, pier.body, id));
    OK(cairn_shape_destroy(pier.world, ball.shape));
    assert_int_equal(cairn_world_restore(pier.world, checkpoint.bytes, checkpoint.size), CAIRN_ERROR_BAD_HANDLE);
    assert_int_equal(cairn_body_remove_part(pier.world, pier.body, id), CAIRN_ERROR_OUT_OF_RANGE);
    OK(cairn_body_set_shape(pier.world, pier.body, pier.shape));
    assert_true(part_under(pier.world, 0, NULL) == 0 && part_under(pier.world, 109, NULL) == CAIRN_NONE);
    OK(cairn_world_validate(pier.world));
    free(checkpoint.bytes);
    cairn_world_destroy(pier.world);
}

TEST(a_body_that_loses_every_part_touches_nothing_until_it_gains_one)
{
    const Pier pier = make_pier();
    for (uint32_t id = 0; id < PLANKS; id++)
        OK(cairn_body_remove_part(pier.world, pier.body, id));
    assert_int_equal(watch(pier.world, 5).of[CAIRN_EVENT_CONTACT_END], PLANKS);
    cairn_part net = part_at(box_shape(pier.world, 200, 1, 10), 0, -2, 0);
    OK(cairn_body_add_part(pier.world, pier.body, &net, NULL));
    assert_int_equal(watch(pier.world, 120).of[CAIRN_EVENT_CONTACT_BEGIN], PLANKS);
    net.position.y = -1;
    net.sensor = true;
    OK(cairn_body_add_part(pier.world, pier.body, &net, NULL));
    assert_int_equal(watch(pier.world, 2).of[CAIRN_EVENT_SENSOR_ENTER], PLANKS);
    cairn_world_destroy(pier.world);
}

TEST(a_dynamic_body_refuses_a_plane_by_every_road)
{
    const Pier pier = make_pier();
    cairn_part plane = part_at(pier.cube, 0, -9, 0);
    uint32_t id;
    OK(cairn_shape_plane(pier.world, &plane.shape));
    OK(cairn_body_add_part(pier.world, pier.body, &plane, &id));
    assert_int_equal(cairn_body_set_type(pier.world, pier.body, CAIRN_BODY_DYNAMIC), CAIRN_ERROR_INVALID);
    OK(cairn_body_enable_part(pier.world, pier.body, id, false));
    OK(cairn_body_set_type(pier.world, pier.body, CAIRN_BODY_DYNAMIC));
    assert_int_equal(cairn_body_enable_part(pier.world, pier.body, id, true), CAIRN_ERROR_INVALID);
    assert_int_equal(cairn_body_add_part(pier.world, pier.body, &plane, NULL), CAIRN_ERROR_INVALID);
    cairn_world_destroy(pier.world);
}

TEST(a_raft_floats_and_weighs_by_the_parts_that_it_has_left)
{
    cairn_world *world = world_of(restless_def());
    const cairn_shape cube = box_shape(world, 1, 1, 1);
    const cairn_body raft = add(
        world,
        def_at(compound_of(world,
                           (cairn_part[]){part_at(cube, 0, 0, 0), part_at(cube, 2, 0, 0), part_at(cube, 7, 0, 0)}, 3),
               0, -9, 0));
    OK(cairn_body_remove_part(world, raft, 2));
    OK(cairn_body_set_mass_from_shape(world, raft, 500));
    cairn_body_info info;
    OK(cairn_body_get_info(world, raft, &info));
    assert_near(info.mass.mass, 1000, 0.01);
    assert_near(info.mass.center.x, 1, 1e-5);
    const cairn_water water = cairn_water_defaults((cairn_shape){0, 0}, (cairn_position){0, 0, 0});
    float volume;
    OK(cairn_body_apply_buoyancy(world, raft, &water, DT, &volume));
    assert_near(volume, 2, 1e-4);
    cairn_world_destroy(world);
}

static cairn_body split_off(cairn_world *world, cairn_body from, const uint32_t *ids, uint32_t count)
{
    const cairn_body piece = add_static(world, (cairn_shape){0, 0});
    pieces_begin_plan(world);
    assert_true(pieces_plan_source(world, from.index) && pieces_plan_piece(world, count));
    const uint64_t allocations = allocations_of(world);
    piece_split_off(world, from.index, piece.index, ids, count);
    assert_int_equal(allocations_of(world), allocations);
    return piece;
}

static void assert_owner(cairn_world *world, uint32_t id, cairn_body owner)
{
    cairn_body body;
    assert_int_equal(part_under(world, 3.0 * id, &body), id);
    assert_true(body.index == owner.index && body_has_part(world, owner.index, id));
    OK(cairn_world_validate(world));
}

TEST(pieces_keep_their_ids_through_splits_rollbacks_and_loads)
{
    const Pier pier = make_pier();
    cairn_world *world = pier.world;
    Checkpoint whole = {0}, broken = {0};
    take_checkpoint(world, &whole);
    const cairn_body piece = split_off(world, pier.body, (const uint32_t[]){4, 5, 6, 19}, 4);
    const cairn_body crumb = split_off(world, piece, (const uint32_t[]){5}, 1);
    run(world, 60);
    assert_near(state_of(world, pier.crates[5]).position.y, 1, 0.01);
    take_checkpoint(world, &broken);
    OK(cairn_world_restore(world, whole.bytes, whole.size));
    assert_owner(world, 5, pier.body);
    assert_owner(world, 9, split_off(world, pier.body, (const uint32_t[]){7, 8, 9, 10}, 4));
    OK(cairn_world_restore(world, broken.bytes, broken.size));
    for (int round = 0; round < 2; round++, reload(world)) {
        assert_owner(world, 9, pier.body);
        assert_owner(world, 19, piece);
        assert_owner(world, 5, crumb);
    }
    free(whole.bytes);
    free(broken.bytes);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_a_part_held_falls_when_it_is_removed_disabled_or_moved),
        cmocka_unit_test(added_parts_get_new_ids_and_hold_their_shapes),
        cmocka_unit_test(a_body_that_loses_every_part_touches_nothing_until_it_gains_one),
        cmocka_unit_test(a_dynamic_body_refuses_a_plane_by_every_road),
        cmocka_unit_test(a_raft_floats_and_weighs_by_the_parts_that_it_has_left),
        cmocka_unit_test(pieces_keep_their_ids_through_splits_rollbacks_and_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
