// Scripted walks, jumps and rides.
#include "tests/character/person.h"

#include <string.h>

TEST(climbs_a_low_stair_and_not_a_high_one_at_any_pace_and_angle)
{
    static const float speeds[4] = {0.2f, 1.4f, 5, 20}, heights[5] = {0.1f, 0.3f, 0.39f, 0.45f, 0.6f};
    for (int i = 0; i < 4 * 5 * 2; i++) {
        const float speed = speeds[i % 4], height = heights[i / 4 % 5], sideways = i < 20 ? 0 : speed;
        cairn_world *world = floored(restless_def());
        add_block(world, (cairn_vec3){20, height, 40}, 10, height / 2, 0);
        cairn_character character = standing_at(world, -1, 0, 0);
        walk(world, &character, speed, sideways, (int)(180 / speed));
        assert_near(character.position.y, STANDING + (height < 0.4f ? height : 0), 2e-3);
        assert_near(character.position.x, height < 0.4f ? 2 : -0.31, height < 0.4f ? 0.1 : 0.011);
        assert_near(character.position.z, sideways > 0 ? 3 : 0, 0.1);
        cairn_world_destroy(world);
    }
}

TEST(keeps_its_feet_up_and_down_a_flight_and_can_stop_anywhere_on_it)
{
    cairn_world *world = floored(restless_def());
    for (int i = 0; i < 10; i++)
        add_block(world, (cairn_vec3){10, 0.18f, 4}, 5 + 0.28 * i, 0.09 + 0.18 * i, 0);
    cairn_character character = standing_at(world, -1, 0, 0);
    for (int i = 0; i < 300; i++) {
        walk(world, &character, i < 150 ? 2 : -2, 0, 1);
        const cairn_position stop = character.position;
        walk(world, &character, 0, 0, 5);
        assert_int_equal(character.footing, CAIRN_FOOTING_GROUND);
        assert_below(distance_between(character.position, stop), 0.011);
        if (i == 149)
            assert_near(character.position.y, STANDING + 1.8, 2e-3);
    }
    assert_near(character.position.y, STANDING, 2e-3);
    cairn_world_destroy(world);
}

TEST(stands_and_walks_on_forty_degrees)
{
    cairn_world *world = world_of(restless_def());
    add_slope(world, 40 * DEGREES);
    cairn_character character = standing_at(world, 0, 0.3, 0);
    const cairn_position start = character.position;
    walk(world, &character, 0, 0, 600);
    assert_below(distance_between(character.position, start), 1e-3);
    for (int i = 0; i < 120; i++) {
        walk(world, &character, i < 60 ? 5 : -5, 0, 1);
        assert_int_equal(character.footing, CAIRN_FOOTING_GROUND);
        assert_near(character.position.x, start.x + 5.0 * DT * (i < 60 ? i + 1 : 119 - i), 0.01);
    }
    cairn_world_destroy(world);
}

TEST(slides_down_sixty_degrees_and_cannot_climb_them)
{
    cairn_world *world = world_of(restless_def());
    add_slope(world, 60 * DEGREES);
    cairn_character character = character_at(world, 10, 10 * tan(60 * DEGREES) + 0.31, 0);
    const cairn_position start = character.position;
    walk(world, &character, 0, 0, 60);
    assert_int_equal(character.footing, CAIRN_FOOTING_STEEP);
    assert_near(distance_between(character.position, start), 0.5 * G * sin(60 * DEGREES), 0.15);

    add(world, floor_def(world));
    walk(world, &character, 5, 0, 120);
    for (int i = 0; i < 120; i++) {
        walk(world, &character, 5, 1, 1);
        assert_near(character.position.y, STANDING, 0.02);
        assert_int_equal(character.footing, CAIRN_FOOTING_GROUND);
    }
    cairn_world_destroy(world);
}

TEST(stands_where_two_steep_slopes_meet)
{
    cairn_world *world = world_of(restless_def());
    add_slope(world, 65 * DEGREES);
    add_slope(world, -65 * DEGREES);
    cairn_character character = character_at(world, 0.1, 1, 0);
    walk(world, &character, 0, 0, 60);
    walk(world, &character, 0, 2, 60);
    assert_int_equal(character.footing, CAIRN_FOOTING_GROUND);
    assert_near(character.position.z, 2, 0.05);
    cairn_world_destroy(world);
}

TEST(jump_follows_its_parabola_and_a_ceiling_cuts_it_short)
{
    for (int roofed = 0; roofed < 2; roofed++) {
        cairn_world *world = floored(restless_def());
        add_block(world, (cairn_vec3){20, 1, 20}, 0, roofed ? 2.8 : 50, 0);
        cairn_character character = standing_at(world, 0, 0, 0);
        OK(cairn_character_move(world, &character, no_vector, 5, DT));
        double top = 0;
        for (int i = 0; i < 70; i++) {
            walk(world, &character, 0, 0, 1);
            top = fmax(top, character.position.y - STANDING);
        }
        assert_near(top, roofed ? 0.48 : 25 / (2 * G), 0.01);
        assert_int_equal(character.footing, CAIRN_FOOTING_GROUND);
        cairn_world_destroy(world);
    }
}

TEST(falls_off_a_cliff_instead_of_hanging_on_its_edge)
{
    cairn_world *world = floored(restless_def());
    add_block(world, (cairn_vec3){4, 3, 4}, -2, 1.5, 0);
    cairn_character character = standing_at(world, -0.5, 3, 0);
    walk(world, &character, 1, 0, 47);
    walk(world, &character, 0, 0, 120);
    assert_near(character.position.y, STANDING, 2e-3);
    cairn_world_destroy(world);
}

static cairn_body add_platform(cairn_world *world)
{
    cairn_body_def def = def_at(box_shape(world, 10, 0.2f, 10), 0, -0.1, 0);
    def.type = CAIRN_BODY_KINEMATIC;
    return add(world, def);
}

TEST(rides_a_lift_up_and_down_and_jumps_off_with_its_speed)
{
    cairn_world *world = world_of(restless_def());
    const cairn_body lift = add_platform(world);
    cairn_character character = standing_at(world, 1, 0, 0);
    for (int i = 1; i <= 240; i++) {
        const cairn_position target = {0.05 * i, 5 * sin(0.05 * i) - 0.1, 0};
        OK(cairn_body_set_target(world, lift, target, no_turn));
        walk(world, &character, 0, 0, 1);
        assert_below(distance_between(character.position, (cairn_position){target.x + 1, target.y + 0.1 + STANDING, 0}),
                     2e-3);
    }
    OK(cairn_body_set_velocity(world, lift, (cairn_vec3){4, 2, 0}, no_vector));
    run(world, 1);
    OK(cairn_character_move(world, &character, no_vector, 4, DT));
    walk(world, &character, 0, 0, 70);
    assert_int_equal(character.footing, CAIRN_FOOTING_GROUND);
    assert_near(character.position.x - state_of(world, lift).position.x, 1, 0.02);
    cairn_world_destroy(world);
}

TEST(rides_a_turntable_without_drifting_outward)
{
    cairn_world *world = world_of(restless_def());
    const cairn_body table = add_platform(world);
    cairn_character character = standing_at(world, 3, 0, 0);
    OK(cairn_body_set_velocity(world, table, no_vector, (cairn_vec3){0, 2, 0}));
    double heading = 0;
    for (int i = 0; i < 600; i++) {
        walk(world, &character, 0, 0, 1);
        heading += character.ground_turn;
    }
    assert_near(heading, 20, 0.01);
    assert_below(distance_between(character.position, (cairn_position){3 * cos(20), STANDING, -3 * sin(20)}), 0.01);
    cairn_world_destroy(world);
}

TEST(conveyor_carries_it_and_a_moving_wall_shoves_it)
{
    cairn_world *world = world_of(restless_def());
    cairn_body_def belt = floor_def(world), wall = def_at(box_shape(world, 1, 4, 20), -2, 2, 0);
    belt.material.surface_velocity.z = 1;
    add(world, belt);
    cairn_character character = standing_at(world, 0, 0, 0);
    const double start = character.position.z;
    wall.type = CAIRN_BODY_KINEMATIC;
    wall.velocity.x = 3;
    add(world, wall);
    walk(world, &character, -1, 0, 120);
    assert_near(character.position.z, start + 2, 0.01);
    assert_near(character.position.x, 4.805, 0.01);
    cairn_world_destroy(world);
}

TEST(stays_out_of_thin_walls_and_sharp_corners_at_fifty_metres_a_second)
{
    cairn_world *world = floored(restless_def());
    // A triangular room.
    for (int i = 0; i < 3; i++) {
        const double angle = 120 * i * DEGREES;
        cairn_body_def def = def_at(box_shape(world, 0.02f, 20, 40), 3.01 * cos(angle), 10, -3.01 * sin(angle));
        def.type = CAIRN_BODY_STATIC;
        def.rotation = turn_about((cairn_vec3){0, 1, 0}, angle);
        add(world, def);
    }
    cairn_character character = standing_at(world, 0, 0, 0);
    character.air_acceleration = 1e4f;
    uint64_t seed = 1;
    float heading = 0;
    for (int i = 0; i < 3000; i++) {
        heading = i % 20 ? heading : random_between(&seed, 0, 6.3f);
        OK(cairn_character_move(world, &character, (cairn_vec3){50 * cosf(heading), 0, 50 * sinf(heading)},
                                i % 150 ? 0 : 5, DT));
        for (int k = 0; k < 3; k++)
            assert_below(character.position.x * cos(120 * k * DEGREES) - character.position.z * sin(120 * k * DEGREES),
                         2.7);
        assert_between(character.position.y, 0.9, STANDING + 1.3);
    }
    cairn_world_destroy(world);
}

TEST(does_not_snag_on_the_seams_of_floors_or_walls)
{
    cairn_world *world = world_of(restless_def());
    for (int i = 0; i < 40; i++) {
        add_block(world, (cairn_vec3){0.5f, 1, 10}, 5e5 - 19.75 + 0.5 * i, -0.5, 5);
        add_block(world, (cairn_vec3){1, 3, 1}, 5e5 - 19.5 + i, 1.5, 5.5);
    }
    add_terrain(world, 5e5, 0);
    cairn_character character = standing_at(world, 5e5 - 19, 0, 4.5);
    for (int i = 1; i <= 700; i++) {
        walk(world, &character, 3, 1, 1);
        assert_near(character.position.x, 5e5 - 19 + 0.05 * i, 0.01);
        assert_near(character.position.y, STANDING, 5e-4);
    }
    cairn_world_destroy(world);
}

static void add_wilderness(cairn_world *world, uint64_t *seed)
{
    static float heights[41 * 41];
    for (int i = 0; i < 41 * 41; i++)
        heights[i] = i < 41 || i >= 40 * 41 || i % 41 % 40 == 0 ? 30 : random_between(seed, 0, 0.8f);
    const cairn_height_field_def field = cairn_height_field_defaults(heights, 41, 41);
    cairn_body_def def = def_at((cairn_shape){0, 0}, -20, 0, -20);
    def.type = CAIRN_BODY_STATIC;
    OK(cairn_shape_height_field(world, &field, &def.shape));
    add(world, def);
    for (int i = 0; i < 150; i++) {
        const float size = random_between(seed, 0.2f, 2), x = random_between(seed, -19, 19),
                    z = random_between(seed, -19, 19);
        def.shape = i % 3 ? box_shape(world, size, 0.5f * size, 3) : ball_shape(world, 0.5f * size);
        def.position = (cairn_position){x, random_between(seed, 0, 2.5f), z};
        def.rotation = turn_about((cairn_vec3){0.48f, 0.8f, 0.36f}, random_between(seed, 0, 6));
        add(world, def);
    }
}

TEST(random_runs_through_a_wilderness_never_overlap_it_or_hang_in_the_air)
{
    uint64_t seed = 3;
    cairn_world *world = world_of(restless_def());
    add_wilderness(world, &seed);
    cairn_character character = character_at(world, 0, 6, 0);
    cairn_vec3 way = no_vector;
    for (int i = 0, airborne = 0; i < 20000; i++) {
        if (i % 40 == 0) {
            const float speed = i % 200 ? 5 : 30;
            way.x = random_between(&seed, -speed, speed);
            way.z = random_between(&seed, -speed, speed);
        }
        OK(cairn_character_move(world, &character, way, i % 130 ? 0 : 5, DT));
        const cairn_query overlap = cairn_query_overlap(character.shape, character.position, no_turn);
        cairn_hit hits[8];
        uint32_t count;
        OK(cairn_world_query(world, &overlap, hits, 8, &count));
        assert_below(count ? hits[0].depth : 0, 0.005);
        airborne = character.footing == CAIRN_FOOTING_GROUND ? 0 : airborne + 1;
        assert_below(airborne, 180);
        assert_between(character.position.y, 0.9, 7);
    }
    cairn_world_destroy(world);
}

TEST(pushes_what_its_strength_allows_and_weighs_on_what_it_stands_on)
{
    for (int heavy = 0; heavy < 2; heavy++) {
        cairn_world *world = floored(cairn_world_defaults());
        cairn_body_def def = def_at(box_shape(world, 2, 1, 2), 2, 0.5, 0);
        def.mass = heavy ? 200 : 30;
        const cairn_body crate = add(world, def);
        cairn_character character = standing_at(world, 0, 0, 0);
        walk(world, &character, 1, 0, 300);
        assert_near(state_of(world, crate).position.x, heavy ? 2 : 6, heavy ? 0.02 : 0.4);
        assert_near(state_of(world, crate).position.x - character.position.x, 1.31, 0.03);

        standing_at(world, state_of(world, crate).position.x, 1, 0);
        cairn_contact contact;
        uint32_t count;
        OK(cairn_body_get_contacts(world, crate, &contact, 1, &count));
        assert_near(contact.impulse / DT, (def.mass + 80) * G, 30);
        cairn_world_destroy(world);
    }
}

TEST(its_body_follows_and_up_may_point_anywhere)
{
    cairn_world_def def = restless_def();
    def.settings.gravity = (cairn_vec3){-9.81f, 0, 0};
    cairn_world *world = world_of(def);
    add_block(world, (cairn_vec3){2, 50, 50}, -1, 0, 0);
    cairn_character character = character_at(world, 2, -STANDING, 0);
    cairn_body_def twin = def_at(character.shape, 2, 0, 0);
    twin.type = CAIRN_BODY_KINEMATIC;
    character.body = add(world, twin);
    character.up = (cairn_vec3){3, 0, 0};
    walk(world, &character, 0, 0, 60);
    walk(world, &character, 0, 2, 60);
    run(world, 1);
    assert_below(distance_between(state_of(world, character.body).position, (cairn_position){STANDING, 0, 2}), 2e-3);
    cairn_world_destroy(world);
}

TEST(walks_round_a_planet)
{
    cairn_world *world = world_of(weightless_def());
    add_fixed(world, ball_shape(world, 10), (cairn_position){0, 0, 0}, no_turn);
    cairn_character character = character_at(world, 0, 10, 0);
    give_body(world, &character);
    for (int i = 0; i < 900; i++) {
        const cairn_vec3 up = {(float)(character.position.x / 10.91), (float)(character.position.y / 10.91), 0};
        character.up = up;
        run(world, 1);
        OK(cairn_character_move(world, &character, (cairn_vec3){5 * up.y, -5 * up.x, 0}, 0, DT));
        assert_true(i == 0 || character.footing == CAIRN_FOOTING_GROUND);
    }
    const double angle = 75 / 10.91;
    assert_below(distance_between(character.position, (cairn_position){10.91 * sin(angle), 10.91 * cos(angle), 0}),
                 0.1);
    cairn_world_destroy(world);
}

TEST(jumps_onto_a_ledge_that_it_stands_against)
{
    for (int rate = 30; rate <= 240; rate *= 2) {
        cairn_world *world = floored(restless_def());
        add_block(world, (cairn_vec3){20, 1.2f, 4}, 10, 0.6, 0);
        cairn_character character = standing_at(world, -0.31, 0, 0);
        for (int i = 0; i < 2 * rate; i++)
            OK(cairn_character_move(world, &character, (cairn_vec3){3, 0, 0}, i ? 0 : 5, 1.0f / (float)rate));
        assert_near(character.position.y, 1.2 + STANDING, 1e-3);
        cairn_world_destroy(world);
    }
}

TEST(rolls_back_with_the_world)
{
    cairn_world *world = floored(restless_def());
    add_slope(world, 30 * DEGREES);
    add_block(world, (cairn_vec3){1, 0.3f, 9}, -5, 0.15, 0);
    const cairn_body cube = add_cube(world, -2.5, 0.5, 0.6);
    cairn_character first = standing_at(world, -8, 0, 0);
    walk(world, &first, 3, 0.3f, 55);
    const Checkpoint saved = checkpoint_of(world);
    cairn_character second = first;
    walk(world, &first, 3, 0.3f, 200);
    const uint64_t hash = hash_of(world);
    OK(cairn_world_restore(world, saved.bytes, saved.size));
    walk(world, &second, 3, 0.3f, 200);
    assert_above(state_of(world, cube).position.x, -2);
    assert_memory_equal(&first.position, &second.position, sizeof first.position);
    assert_int_equal(hash_of(world), hash);
    free(saved.bytes);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(climbs_a_low_stair_and_not_a_high_one_at_any_pace_and_angle),
        cmocka_unit_test(keeps_its_feet_up_and_down_a_flight_and_can_stop_anywhere_on_it),
        cmocka_unit_test(stands_and_walks_on_forty_degrees),
        cmocka_unit_test(slides_down_sixty_degrees_and_cannot_climb_them),
        cmocka_unit_test(stands_where_two_steep_slopes_meet),
        cmocka_unit_test(jump_follows_its_parabola_and_a_ceiling_cuts_it_short),
        cmocka_unit_test(falls_off_a_cliff_instead_of_hanging_on_its_edge),
        cmocka_unit_test(rides_a_lift_up_and_down_and_jumps_off_with_its_speed),
        cmocka_unit_test(rides_a_turntable_without_drifting_outward),
        cmocka_unit_test(conveyor_carries_it_and_a_moving_wall_shoves_it),
        cmocka_unit_test(stays_out_of_thin_walls_and_sharp_corners_at_fifty_metres_a_second),
        cmocka_unit_test(does_not_snag_on_the_seams_of_floors_or_walls),
        cmocka_unit_test(random_runs_through_a_wilderness_never_overlap_it_or_hang_in_the_air),
        cmocka_unit_test(pushes_what_its_strength_allows_and_weighs_on_what_it_stands_on),
        cmocka_unit_test(its_body_follows_and_up_may_point_anywhere),
        cmocka_unit_test(walks_round_a_planet),
        cmocka_unit_test(jumps_onto_a_ledge_that_it_stands_against),
        cmocka_unit_test(rolls_back_with_the_world),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
