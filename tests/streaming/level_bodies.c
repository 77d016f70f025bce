// Level bodies stand outside rollback, but their edits do not. And any body may have a chosen index.
#include "tests/streaming/land.h"

#include <stdlib.h>

#define COUNT 30

static cairn_body_def far_level_body(cairn_shape shape, uint32_t number)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.type = CAIRN_BODY_STATIC;
    def.flags = CAIRN_BODY_LEVEL | CAIRN_BODY_HIT_EVENTS;
    def.position = (cairn_position){1000 + 2.0 * number, 0, 0};
    return def;
}

// 300 level bodies come before the pile and stay for so many steps, unless that is negative.
static uint64_t hash_of_pile(int steps_loaded)
{
    cairn_world *world = new_world(tagged_defaults());
    const cairn_shape crate = crate_shape(world);
    cairn_body far[300];
    for (uint32_t i = 0; steps_loaded >= 0 && i < 300; i++) {
        const cairn_body_def def = far_level_body(crate, i);
        OK(cairn_body_create(world, &def, &far[i]));
    }
    if (steps_loaded == 0)
        OK(cairn_bodies_destroy(world, far, 300));
    load_bodies_of_tile(world, 0, 1, 0);
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 100; i++) {
        const float x = random_between(&seed, -1, 1), z = random_between(&seed, -1, 1);
        assert_int_equal(add_crate(world, crate, x, 0.6 + 1.05 * i / 4, z + 1.2 * (i % 4)).index, i);
    }
    for (int step = 1; step <= 100; step++) {
        run(world, 1);
        if (step == steps_loaded)
            OK(cairn_bodies_destroy(world, far, 300));
    }
    const uint64_t hash = hash_of(world);
    assert_ok(world, cairn_world_validate(world));
    cairn_world_destroy(world);
    return hash;
}

TEST(far_level_bodies_change_no_bit_of_a_pile)
{
    const uint64_t alone = hash_of_pile(-1);
    assert_int_equal(hash_of_pile(0), alone);
    assert_int_equal(hash_of_pile(40), alone);
    assert_int_equal(hash_of_pile(1000), alone);
}

TEST(a_restore_neither_takes_level_bodies_away_nor_brings_them_back)
{
    cairn_world *world = new_world(tagged_defaults());
    const cairn_shape crate = crate_shape(world);
    load_tile(world, 1, COUNT);
    const cairn_body gone = body_at(world, index_in(1, COUNT, 3));
    Bytes checkpoint = {0};
    update_checkpoint(world, &checkpoint);
    unload_tile(world, 1, COUNT);
    load_tile(world, 0, COUNT);
    const cairn_body come = body_at(world, index_in(0, COUNT, 3)), passing = add_crate(world, crate, 0, 5, 0);
    assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
    assert_false(cairn_body_exists(world, gone) || cairn_body_exists(world, passing));
    for (int i = 0; i < 100; i++)
        add_crate(world, crate, 0, 5 + 2 * i, 0);
    assert_int_equal(info_of(world, come).user_data, tile_body(0, 3).user_data);
    assert_true(info_of(world, come).flags & CAIRN_BODY_LEVEL);
    assert_ok(world, cairn_world_validate(world));
    cairn_world_destroy(world);
    free(checkpoint.data);
}

TEST(a_tiles_shape_goes_with_the_last_body_that_borrowed_it)
{
    for (int by_destroying = 0; by_destroying < 2; by_destroying++) {
        cairn_world *world = new_world(tagged_defaults());
        load_tile(world, 0, COUNT);
        const cairn_shape shape = info_of(world, body_at(world, FIRST_INDEX + 2)).shape;
        const cairn_body debris = add_crate(world, shape, 0, 9, 0);
        unload_tile(world, 0, COUNT);
        cairn_shape_info info;
        OK(cairn_shape_get_info(world, shape, &info));
        OK(by_destroying ? cairn_body_destroy(world, debris) : cairn_body_set_shape(world, debris, crate_shape(world)));
        assert_int_equal(cairn_shape_get_info(world, shape, &info), CAIRN_ERROR_BAD_HANDLE);
        assert_ok(world, cairn_world_validate(world));
        cairn_world_destroy(world);
    }
}

TEST(the_level_bodies_that_a_checkpoint_needs_and_the_world_lacks_are_listed)
{
    cairn_world *world = new_world(tagged_defaults());
    for (uint32_t tile = 0; tile < 3; tile++)
        load_tile(world, tile, 1);
    const cairn_shape crate = crate_shape(world);
    for (int tile = 0; tile < 2; tile++)
        add_crate(world, crate, tile * TILE_SIDE, 0.5, 0);
    const cairn_body ground = body_at(world, index_in(1, 1, 0));
    run(world, 60);
    Bytes checkpoint = {0};
    update_checkpoint(world, &checkpoint);
    run(world, 10);
    const uint64_t hash = hash_of(world);
    unload_tile(world, 1, 1);
    unload_tile(world, 2, 1);

    cairn_body missing[3];
    uint32_t count;
    assert_int_equal(cairn_world_get_missing_bodies(world, checkpoint.data, checkpoint.size, NULL, 0, &count),
                     CAIRN_ERROR_TOO_SMALL);
    OK(cairn_world_get_missing_bodies(world, checkpoint.data, checkpoint.size, missing, 3, &count));
    assert_int_equal(count, 1);
    assert_memory_equal(missing, &ground, sizeof ground);
    load_tile(world, 1, 1);
    OK(cairn_world_get_missing_bodies(world, checkpoint.data, checkpoint.size, NULL, 0, &count));
    assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
    run(world, 10);
    assert_int_equal(hash_of(world), hash);
    cairn_world_destroy(world);
    free(checkpoint.data);
}

TEST(a_handle_names_the_same_level_body_or_none)
{
    cairn_world *world = new_world(tagged_defaults());
    load_tile(world, 0, COUNT);
    const cairn_body body = body_at(world, FIRST_INDEX + 5);
    unload_tile(world, 0, COUNT);
    cairn_tile *other = make_tile(1, COUNT);
    OK(cairn_world_add_tile(world, other, FIRST_INDEX, NULL));
    assert_false(cairn_body_exists(world, body));
    unload_tile(world, 0, COUNT);
    load_bodies_of_tile(world, 0, COUNT, CAIRN_BODY_LEVEL);
    assert_true(cairn_body_exists(world, body));
    cairn_tile_destroy(other);
    cairn_world_destroy(world);
}

TEST(a_tile_that_came_after_the_checkpoint_holds_up_what_lies_on_it)
{
    for (int one_by_one = 0; one_by_one < 2; one_by_one++) {
        cairn_world *world = new_world(tagged_defaults());
        const cairn_body crate = add_crate(world, crate_shape(world), 0, 0.5, 0);
        OK(cairn_body_set_asleep(world, crate, true));
        run(world, 1);
        Bytes checkpoint = {0};
        update_checkpoint(world, &checkpoint);
        if (one_by_one)
            load_bodies_of_tile(world, 0, COUNT, CAIRN_BODY_LEVEL);
        else
            load_tile(world, 0, COUNT);
        for (int pass = 0; pass < 2; pass++) {
            OK(cairn_body_set_asleep(world, crate, false));
            run(world, 1);
            assert_int_equal(stats_of(world).contacts, 1);
            run(world, 30);
            assert_near(state_of(world, crate).position.y, 0.5, 0.005);
            assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
        }
        cairn_world_destroy(world);
        free(checkpoint.data);
    }
}

TEST(a_restore_ends_contacts_and_joints_with_a_body_that_has_been_unloaded)
{
    for (int replaced = 0; replaced < 2; replaced++) {
        cairn_world *world = new_world(tagged_defaults());
        load_tile(world, 0, COUNT);
        const cairn_body ground = body_at(world, FIRST_INDEX), crate = add_crate(world, crate_shape(world), 0, 0.5, 0);
        cairn_joint_def def;
        cairn_joint joint;
        OK(cairn_joint_def_ball(world, ground, crate, (cairn_position){0, 1, 0}, (cairn_vec3){0, 1, 0}, &def));
        def.collide = true;
        OK(cairn_joint_create(world, &def, &joint));
        OK(cairn_body_ignore(world, crate, body_at(world, FIRST_INDEX + 1), true));
        run(world, 60);
        assert_true(state_of(world, crate).asleep);
        Bytes checkpoint = {0};
        update_checkpoint(world, &checkpoint);
        unload_tile(world, 0, COUNT);
        cairn_tile *far = make_tile(5, COUNT);
        if (replaced)
            OK(cairn_world_add_tile(world, far, FIRST_INDEX, NULL));
        run(world, 5);

        assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
        assert_ok(world, cairn_world_validate(world));
        assert_false(cairn_joint_exists(world, joint));
        run(world, 1);
        cairn_events events;
        OK(cairn_world_get_events(world, &events));
        assert_int_equal(events.event_count, 1);
        assert_int_equal(events.events[0].kind, CAIRN_EVENT_CONTACT_END);
        assert_memory_equal(&events.events[0].a, &ground, sizeof ground);
        run(world, 59);
        assert_near(state_of(world, crate).position.y, 0.5 - 9.81 / 2, 0.1);
        cairn_tile_destroy(far);
        cairn_world_destroy(world);
        free(checkpoint.data);
    }
}

static bool is_hit_from_above(const cairn_world *world, cairn_body body, double x, double z)
{
    const cairn_query ray = cairn_query_ray((cairn_position){x, 50, z}, (cairn_vec3){0, -1, 0}, 100);
    cairn_hit hit;
    uint32_t count;
    OK(cairn_world_query(world, &ray, &hit, 1, &count));
    return count && hit.body.index == body.index;
}

static void edit_stone(cairn_world *world, cairn_body stone, cairn_shape shape)
{
    cairn_material ice = cairn_material_defaults();
    ice.friction = ice.static_friction = 0.02f;
    OK(cairn_body_set_pose(world, stone, (cairn_position){0, 7, 30}, no_turn));
    OK(cairn_body_set_material(world, stone, &ice));
    OK(cairn_body_set_shape(world, stone, shape));
    OK(cairn_body_set_user_data(world, stone, 77));
}

static void assert_edited(cairn_world *world, cairn_body stone, bool edited)
{
    const cairn_body_info info = info_of(world, stone);
    assert_int_equal(is_hit_from_above(world, stone, 0.45, 30.45), edited);
    assert_near(state_of(world, stone).position.y, edited ? 7 : tile_body(0, 1).position.y, 1e-6);
    assert_true(info.material.friction == (edited ? 0.02f : cairn_material_defaults().friction));
    assert_int_equal(info.user_data, edited ? 77 : tile_body(0, 1).user_data);
    assert_ok(world, cairn_world_validate(world));
}

TEST(edits_go_back_and_forward_and_wait_for_their_bodies)
{
    cairn_world *world = new_world(tagged_defaults());
    const cairn_shape crate = crate_shape(world);
    load_tile(world, 0, COUNT);
    const cairn_body stone = body_at(world, FIRST_INDEX + 1);
    Bytes before = {0}, after = {0};
    update_checkpoint(world, &before);
    edit_stone(world, stone, crate);
    update_checkpoint(world, &after);
    assert_ok(world, cairn_world_restore(world, before.data, before.size));
    assert_edited(world, stone, false);
    assert_ok(world, cairn_world_restore(world, after.data, after.size));
    assert_edited(world, stone, true);

    unload_tile(world, 0, COUNT);
    assert_int_equal(cairn_shape_destroy(world, crate), CAIRN_ERROR_IN_USE);
    load_tile(world, 0, COUNT);
    assert_edited(world, stone, true);

    unload_tile(world, 0, COUNT);
    assert_ok(world, cairn_world_restore(world, before.data, before.size));
    load_tile(world, 0, COUNT);
    assert_edited(world, stone, false);

    unload_tile(world, 0, COUNT);
    assert_ok(world, cairn_world_restore(world, after.data, after.size));
    load_tile(world, 0, COUNT);
    assert_edited(world, stone, true);

    unload_tile(world, 0, COUNT);
    OK(cairn_world_forget_edits(world, FIRST_INDEX, COUNT));
    OK(cairn_shape_destroy(world, crate));
    load_tile(world, 0, COUNT);
    assert_edited(world, stone, false);
    assert_fails(world, cairn_world_restore(world, after.data, after.size), CAIRN_ERROR_BAD_HANDLE, "destroyed since");
    cairn_world_destroy(world);
    free(before.data);
    free(after.data);
}

TEST(a_retained_checkpoint_keeps_the_shape_that_an_edit_had_given)
{
    cairn_world *world = new_world(tagged_defaults());
    const cairn_shape first = crate_shape(world), second = crate_shape(world);
    load_tile(world, 0, COUNT);
    const cairn_body stone = body_at(world, FIRST_INDEX + 1);
    edit_stone(world, stone, first);
    Bytes checkpoint = {0};
    update_checkpoint(world, &checkpoint);
    OK(cairn_world_retain_checkpoint(world, checkpoint.data, checkpoint.size));
    OK(cairn_body_set_shape(world, stone, second));
    OK(cairn_shape_destroy(world, first));
    assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
    assert_int_equal(info_of(world, stone).shape.stamp, first.stamp);
    assert_edited(world, stone, true);
    cairn_world_destroy(world);
    free(checkpoint.data);
}

TEST(chosen_indices_are_kept_and_the_world_fills_the_gaps)
{
    cairn_world *world = new_world(tagged_defaults());
    cairn_body_def defs[4];
    cairn_body bodies[4];
    for (int i = 0; i < 4; i++)
        defs[i] = cairn_body_defaults((cairn_shape){0, 0});
    defs[1].index = 0;
    defs[2].index = 9;
    OK(cairn_bodies_create(world, defs, 4, bodies));
    const uint32_t expected[4] = {1, 0, 9, 2};
    for (int i = 0; i < 4; i++)
        assert_int_equal(bodies[i].index, expected[i]);
    Bytes checkpoint = {0};
    update_checkpoint(world, &checkpoint);
    for (int pass = 0; pass < 2; pass++) {
        defs[0].index = 5;
        OK(cairn_body_create(world, defs, bodies));
        for (uint32_t index = 3; index < 12; index++)
            if (index != 5 && index != 9)
                assert_int_equal(add_crate(world, defs[0].shape, 0, 0, 0).index, index);
        assert_ok(world, cairn_world_validate(world));
        assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
    }
    cairn_world *twin = world_from(save_as_other_revision(world));
    OK(cairn_body_create(twin, defs, bodies));
    assert_int_equal(add_crate(twin, defs[0].shape, 0, 0, 0).index, 3);
    cairn_world_destroy(twin);
    cairn_world_destroy(world);
    free(checkpoint.data);
}

TEST(a_taken_index_is_refused)
{
    cairn_world *world = new_world(tagged_defaults());
    const cairn_shape crate = crate_shape(world);
    add_crate(world, crate, 0, 5, 0);
    load_tile(world, 0, COUNT);
    cairn_body_def defs[2] = {cairn_body_defaults(crate), cairn_body_defaults(crate)};
    defs[1].index = 0;
    assert_fails(world, cairn_bodies_create(world, defs, 2, NULL), CAIRN_ERROR_IN_USE, "item 1: index 0 is taken");
    defs[0].index = defs[1].index = 7;
    assert_fails(world, cairn_bodies_create(world, defs, 2, NULL), CAIRN_ERROR_IN_USE, "7 is taken by item 0");
    defs[0] = far_level_body(crate, 0);
    defs[0].index = FIRST_INDEX + 2;
    assert_fails(world, cairn_body_create(world, defs, NULL), CAIRN_ERROR_IN_USE, "index 602 is taken");
    cairn_tile *tile = make_tile(1, COUNT);
    assert_fails(world, cairn_world_add_tile(world, tile, FIRST_INDEX - 3, NULL), CAIRN_ERROR_IN_USE, "600 is taken");
    assert_fails(world, cairn_world_add_tile(world, tile, 0, NULL), CAIRN_ERROR_IN_USE, "index 0 is taken");
    cairn_tile_destroy(tile);
    cairn_world_destroy(world);
}

TEST(the_level_stays_static_and_above_the_other_bodies)
{
    cairn_world *world = new_world(tagged_defaults());
    const cairn_shape crate = crate_shape(world);
    Bytes checkpoint = {0};
    update_checkpoint(world, &checkpoint);
    Bytes crowded = {0};
    cairn_body_def def = cairn_body_defaults(crate);
    def.index = FIRST_INDEX + 1;
    OK(cairn_body_create(world, &def, NULL));
    update_checkpoint(world, &crowded);
    assert_fails(world, cairn_world_reserve_level(world, FIRST_INDEX, 5), CAIRN_ERROR_OUT_OF_RANGE, "below 602");
    assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
    load_tile(world, 0, COUNT);
    assert_fails(world, cairn_world_restore(world, crowded.data, crowded.size), CAIRN_ERROR_INVALID, "from 600");

    def.index = FIRST_INDEX + COUNT;
    assert_fails(world, cairn_body_create(world, &def, NULL), CAIRN_ERROR_OUT_OF_RANGE, "the level's start at 600");
    def.flags = CAIRN_BODY_LEVEL;
    assert_fails(world, cairn_body_create(world, &def, NULL), CAIRN_ERROR_INVALID, "CAIRN_BODY_STATIC");
    cairn_body last = {0, 0};
    for (int i = 0; i < FIRST_INDEX; i++)
        last = add_crate(world, crate, 0, 2 * i, 100);
    def = cairn_body_defaults(crate);
    assert_fails(world, cairn_body_create(world, &def, NULL), CAIRN_ERROR_OUT_OF_RANGE, "the level's start at 600");

    const cairn_body ground = body_at(world, FIRST_INDEX);
    assert_fails(world, cairn_body_set_type(world, ground, CAIRN_BODY_DYNAMIC), CAIRN_ERROR_INVALID, "STATIC");
    assert_fails(world, cairn_body_set_flags(world, ground, CAIRN_BODY_LEVEL, false), CAIRN_ERROR_INVALID, "stays");
    assert_fails(world, cairn_body_set_flags(world, last, CAIRN_BODY_LEVEL, true), CAIRN_ERROR_INVALID, "stays");
    const cairn_joint_def joint = cairn_joint_defaults(ground, body_at(world, FIRST_INDEX + 1));
    assert_fails(world, cairn_joint_create(world, &joint, NULL), CAIRN_ERROR_INVALID, "both level bodies");
    cairn_world_destroy(world);
    free(checkpoint.data);
    free(crowded.data);
}

TEST(a_structure_breaks_on_level_ground_and_says_so_if_its_pieces_lack_indices)
{
    cairn_world *world = new_world(tagged_defaults());
    load_tile(world, 0, 1);
    const cairn_shape cube = crate_shape(world);
    cairn_part parts[2] = {cairn_part_defaults(cube), cairn_part_defaults(cube)};
    parts[1].position.x = 1;
    cairn_shape chunks;
    OK(cairn_shape_compound(world, parts, 2, &chunks));
    const cairn_bond bond = {.a = 0, .b = 1, .position = {0.5f, 0, 0}, .normal = {1, 0, 0}, .area = 1};
    cairn_structure_def def = cairn_structure_defaults(chunks, &bond, 1);
    def.position.y = 0.7;
    def.flags = CAIRN_BODY_LEVEL;
    cairn_structure structure;
    assert_fails(world, cairn_structure_create(world, &def, &structure), CAIRN_ERROR_INVALID, "CAIRN_BODY_LEVEL");
    def.flags = 0;
    OK(cairn_structure_create(world, &def, &structure));
    run(world, 30);
    const cairn_body crates[] = {add_crate(world, cube, 5, 0.5, 0), add_crate(world, cube, 7, 0.5, 0)};
    OK(cairn_world_reserve_level(world, 3, 1));
    assert_fails(world, cairn_structure_damage_bonds(world, structure, &(uint32_t){0}, 1, 1), CAIRN_ERROR_OUT_OF_RANGE,
                 "the level's start at 3");
    OK(cairn_bodies_destroy(world, crates, 2));
    OK(cairn_structure_damage_bonds(world, structure, &(uint32_t){0}, 1, 1));
    run(world, 30);
    assert_int_equal(stats_of(world).bodies, 3);
    assert_float_equal(state_of(world, body_at(world, 0)).position.y, 0.5, 0.01);
    assert_ok(world, cairn_world_validate(world));
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(far_level_bodies_change_no_bit_of_a_pile),
        cmocka_unit_test(a_restore_neither_takes_level_bodies_away_nor_brings_them_back),
        cmocka_unit_test(a_tiles_shape_goes_with_the_last_body_that_borrowed_it),
        cmocka_unit_test(the_level_bodies_that_a_checkpoint_needs_and_the_world_lacks_are_listed),
        cmocka_unit_test(a_handle_names_the_same_level_body_or_none),
        cmocka_unit_test(a_tile_that_came_after_the_checkpoint_holds_up_what_lies_on_it),
        cmocka_unit_test(a_restore_ends_contacts_and_joints_with_a_body_that_has_been_unloaded),
        cmocka_unit_test(edits_go_back_and_forward_and_wait_for_their_bodies),
        cmocka_unit_test(a_retained_checkpoint_keeps_the_shape_that_an_edit_had_given),
        cmocka_unit_test(chosen_indices_are_kept_and_the_world_fills_the_gaps),
        cmocka_unit_test(a_taken_index_is_refused),
        cmocka_unit_test(the_level_stays_static_and_above_the_other_bodies),
        cmocka_unit_test(a_structure_breaks_on_level_ground_and_says_so_if_its_pieces_lack_indices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
