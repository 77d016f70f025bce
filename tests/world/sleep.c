// Sleep, what ends it, and kinematic bodies.
#include "tests/world/rig.h"

TEST(resting_wall_sleeps_and_then_reports_no_moves)
{
    cairn_world *world = floored(cairn_world_defaults());
    for (int row = 0; row < 20; row++)
        for (int i = 0; i < 20 - row; i++)
            add_cube(world, i + row / 2.0, row + 0.5, 0);
    run(world, 200);
    const uint64_t hash = hash_of(world);
    run(world, 10);
    uint32_t count;
    OK(cairn_world_get_moves(world, NULL, 0, &count));
    assert_int_equal(count + stats_of(world).awake_bodies, 0);
    assert_true(hash_of(world) == hash);
    cairn_world_destroy(world);
}

// Each leans on the one before it, with a point of its rim on the floor.
TEST(shingled_coins_come_to_rest_and_sleep)
{
    uint64_t seed = 1;
    for (int round = 0; round < 30; round++) {
        cairn_world *world = floored(cairn_world_defaults());
        cairn_shape coin;
        OK(cairn_shape_cylinder(world, 0.005f, 0.1f, 0.1f, &coin));
        cairn_body last = {0};
        for (int i = 0; i < 2 + round % 3; i++)
            last = add(world, def_at(coin, 0.13 * i, 0.01 + 0.03 * i, random_between(&seed, -0.02f, 0.02f)));
        run(world, 120);
        assert_true(state_of(world, last).asleep);
        assert_above(state_of(world, last).position.y, 0.01);
        cairn_world_destroy(world);
    }
}

// Within four seconds, which is too soon for the rule that lets a trembling island sleep.
static bool poured_discs_sleep(float radius, float half_height, uint64_t *seed)
{
    cairn_world *world = floored(cairn_world_defaults());
    cairn_shape disc;
    OK(cairn_shape_cylinder(world, half_height, radius, radius, &disc));
    for (int i = 0; i < 6; i++) {
        cairn_body_def def = def_at(disc, 0, radius * (0.5 + 0.7 * i), 0);
        def.position.x = random_between(seed, -radius, radius);
        def.position.z = random_between(seed, -radius, radius);
        const float lean = random_between(seed, -0.1f, 0.1f);
        def.rotation = (cairn_quat){lean, 0, 0, sqrtf(1 - lean * lean)};
        add(world, def);
    }
    run(world, 240);
    const bool asleep = stats_of(world).awake_bodies == 0;
    cairn_world_destroy(world);
    return asleep;
}

// One may still be sliding or rolling away.
TEST(heaps_of_thin_discs_stop_rocking)
{
    uint64_t seed = 2;
    const float radii[] = {0.1f, 0.25f, 0.5f}, shares[] = {0.025f, 0.05f, 0.1f};
    int asleep = 0;
    for (int i = 0; i < 36; i++)
        asleep += poured_discs_sleep(radii[i % 3], radii[i % 3] * shares[i / 3 % 3], &seed);
    assert_above(asleep, 31);
}

// Held up by one side at a time, it would flap there for ever.
TEST(disc_that_wobbles_deep_in_the_floor_comes_up_and_sleeps)
{
    for (int i = 0; i < 8; i++) {
        cairn_world *world = floored(cairn_world_defaults());
        cairn_shape disc;
        OK(cairn_shape_cylinder(world, 0.01f, 0.1f, 0.1f, &disc));
        cairn_body_def def = def_at(disc, 0, -0.03, 0);
        def.rotation = (cairn_quat){0.04f, 0, 0, sqrtf(1 - 0.04f * 0.04f)};
        def.angular_velocity.x = (float)i - 3.5f;
        const cairn_body body = add(world, def);
        run(world, 180);
        assert_true(state_of(world, body).asleep);
        assert_near(state_of(world, body).position.y, 0.01, 0.001);
        cairn_world_destroy(world);
    }
}

TEST(falling_cube_wakes_only_the_island_that_it_hits)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_body hit = add_cube(world, 0, 0.5, 0), spared = add_cube(world, 3, 0.5, 0);
    run(world, 60);
    add_cube(world, 0, 2, 0);
    run(world, 25);
    assert_false(state_of(world, hit).asleep);
    assert_true(state_of(world, spared).asleep);
    cairn_world_destroy(world);
}

TEST(island_splits_once_its_bodies_part)
{
    cairn_world *world = floored(restless_def());
    const cairn_body lower = add_cube(world, 0, 0.5, 0), upper = add_cube(world, 0, 1.5, 0);
    run(world, 5);
    assert_int_equal(island_of_body(world, lower).bodies, 2);
    assert_int_equal(island_of_body(world, lower).contacts, 2);
    OK(cairn_body_set_velocity(world, upper, (cairn_vec3){0, 8, 0}, no_vector));
    run(world, 10);
    assert_int_equal(island_of_body(world, lower).bodies, 1);
    assert_int_equal(island_of_body(world, upper).contacts, 0);
    cairn_world_destroy(world);
}

TEST(bodies_made_asleep_stay_so_unless_they_overlap_deeply)
{
    cairn_world *world = floored(cairn_world_defaults());
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 0, 0.5, 0);
    def.asleep = true;
    const cairn_body resting = add(world, def);
    def.position = (cairn_position){3, 0.2, 0};
    const cairn_body buried = add(world, def);
    run(world, 2);
    assert_true(state_of(world, resting).asleep);
    assert_false(state_of(world, buried).asleep);
    run(world, 120);
    assert_near(state_of(world, buried).position.y, 0.5, 0.003);
    cairn_world_destroy(world);
}

static void remove_support(cairn_world *world, cairn_body support, int way)
{
    const cairn_filter nothing = {1, 0, 0};
    switch (way) {
    case 0:
        OK(cairn_body_destroy(world, support));
        break;
    case 1:
        OK(cairn_body_set_flags(world, support, CAIRN_BODY_DISABLED, true));
        break;
    case 2:
        OK(cairn_body_set_pose(world, support, (cairn_position){9, 0.5, 0}, no_turn));
        break;
    case 3:
        OK(cairn_body_set_flags(world, support, CAIRN_BODY_SENSOR, true));
        break;
    default:
        OK(cairn_body_set_filter(world, support, &nothing));
    }
}

TEST(sleepers_fall_when_their_support_goes_in_any_way)
{
    for (int way = 0; way < 15; way++) {
        cairn_world *world = floored(cairn_world_defaults());
        cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 0, 0.5, 0);
        def.type = (cairn_body_type)(way / 5);
        const cairn_body support = add(world, def), middle = add_cube(world, 0, 1.5, 0),
                         top = add_cube(world, 0, 2.5, 0);
        run(world, 90);
        assert_true(state_of(world, top).asleep);
        remove_support(world, support, way % 5);
        run(world, 1);
        assert_false(state_of(world, top).asleep);
        run(world, 200);
        assert_near(state_of(world, middle).position.y, 0.5, 0.005);
        assert_near(state_of(world, top).position.y, 1.5, 0.005);
        cairn_world_destroy(world);
    }
}

TEST(conveyor_that_starts_wakes_and_carries_its_load)
{
    cairn_world *world = world_of(cairn_world_defaults());
    cairn_body_def belt = floor_def(world), def = def_at(box_shape(world, 1, 1, 1), 0, 0.5, 0);
    belt.material.friction = def.material.friction = 0.5f;
    const cairn_body conveyor = add(world, belt), cube = add(world, def);
    run(world, 60);
    assert_true(state_of(world, cube).asleep);
    belt.material.surface_velocity.x = 1;
    OK(cairn_body_set_material(world, conveyor, &belt.material));
    run(world, 15);
    assert_near(state_of(world, cube).velocity.x, 1, 0.01);
    cairn_world_destroy(world);
}

TEST(slow_platform_carries_its_cube_by_velocity_or_by_target)
{
    for (int way = 0; way < 4; way++) {
        const cairn_vec3 velocity = way & 1 ? (cairn_vec3){0, 0.01f, 0} : (cairn_vec3){0.01f, 0, 0};
        cairn_world *world = world_of(cairn_world_defaults());
        cairn_body_def def = def_at(box_shape(world, 4, 0.2f, 4), 0, -0.1, 0);
        def.type = CAIRN_BODY_KINEMATIC;
        const cairn_body slab = add(world, def), cube = add_cube(world, 0, 0.5, 0);
        run(world, 60);
        assert_true(state_of(world, cube).asleep);
        if (way < 2)
            OK(cairn_body_set_velocity(world, slab, velocity, no_vector));
        for (int step = 1; step <= 600; step++) {
            if (way >= 2)
                OK(cairn_body_set_target(
                    world, slab, (cairn_position){velocity.x * (step / 60.0), velocity.y * (step / 60.0) - 0.1, 0},
                    no_turn));
            run(world, 1);
        }
        assert_below(distance_between(state_of(world, slab).position,
                                      (cairn_position){velocity.x * 10, velocity.y * 10 - 0.1, 0}),
                     0.001);
        assert_below(distance_between(state_of(world, cube).position,
                                      (cairn_position){velocity.x * 10, velocity.y * 10 + 0.5, 0}),
                     0.002);
        cairn_world_destroy(world);
    }
}

TEST(kinematic_body_lands_exactly_on_its_target_and_stops)
{
    cairn_world *world = world_of(cairn_world_defaults());
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 0, 0, 0);
    def.type = CAIRN_BODY_KINEMATIC;
    const cairn_body body = add(world, def);
    const cairn_position place = {1.25, -3, 0.1};
    const cairn_quat turn = turn_about((cairn_vec3){0, 1, 0}, 2.5);
    OK(cairn_body_set_target(world, body, place, turn));
    run(world, 3);
    assert_true(distance_between(state_of(world, body).position, place) == 0);
    assert_below(angle_between(state_of(world, body).rotation, turn), 1e-6);
    cairn_world_destroy(world);
}

TEST(fast_kinematic_wall_sweeps_a_sleeping_ball_along)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_body ball = add(world, def_at(ball_shape(world, 0.1f), 0, 0.1, 0));
    cairn_body_def def = def_at(box_shape(world, 0.05f, 2, 2), -5.3, 1, 0);
    def.type = CAIRN_BODY_KINEMATIC;
    const cairn_body wall = add(world, def);
    run(world, 60);
    OK(cairn_body_set_velocity(world, wall, (cairn_vec3){60, 0, 0}, no_vector));
    run(world, 10);
    assert_above(state_of(world, ball).position.x, state_of(world, wall).position.x);
    cairn_world_destroy(world);
}

TEST(body_made_kinematic_and_dynamic_again_keeps_its_mass)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_body cube = add_cube(world, 0, 0.5, 0);
    run(world, 60);
    for (int round = 0; round < 100; round++) {
        OK(cairn_body_set_type(world, cube, CAIRN_BODY_KINEMATIC));
        OK(cairn_body_set_pose(world, cube, (cairn_position){0, 5, 0}, no_turn));
        run(world, 60);
        OK(cairn_body_set_type(world, cube, CAIRN_BODY_DYNAMIC));
        run(world, 30);
        assert_near(state_of(world, cube).velocity.y, -G / 2, 1e-3);
        run(world, 150);
        assert_true(state_of(world, cube).asleep);
    }
    OK(cairn_body_apply_impulse(world, cube, (cairn_vec3){0, 2, 0}, (cairn_vec3){0, 1, 0}));
    assert_near(state_of(world, cube).velocity.y, 2, 1e-6);
    assert_near(state_of(world, cube).angular_velocity.y, 6, 1e-4);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(resting_wall_sleeps_and_then_reports_no_moves),
        cmocka_unit_test(shingled_coins_come_to_rest_and_sleep),
        cmocka_unit_test(heaps_of_thin_discs_stop_rocking),
        cmocka_unit_test(disc_that_wobbles_deep_in_the_floor_comes_up_and_sleeps),
        cmocka_unit_test(falling_cube_wakes_only_the_island_that_it_hits),
        cmocka_unit_test(island_splits_once_its_bodies_part),
        cmocka_unit_test(bodies_made_asleep_stay_so_unless_they_overlap_deeply),
        cmocka_unit_test(sleepers_fall_when_their_support_goes_in_any_way),
        cmocka_unit_test(conveyor_that_starts_wakes_and_carries_its_load),
        cmocka_unit_test(slow_platform_carries_its_cube_by_velocity_or_by_target),
        cmocka_unit_test(kinematic_body_lands_exactly_on_its_target_and_stops),
        cmocka_unit_test(fast_kinematic_wall_sweeps_a_sleeping_ball_along),
        cmocka_unit_test(body_made_kinematic_and_dynamic_again_keeps_its_mass),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
