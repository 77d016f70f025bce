// A character among bodies that move: what shoves, crushes and hits it, and what it lets sleep.
#include "tests/character/person.h"

static cairn_body add_mover(cairn_world *world, cairn_shape shape, cairn_position at, float mass, cairn_vec3 velocity)
{
    cairn_body_def def = def_at(shape, at.x, at.y, at.z);
    def.type = mass > 0 ? CAIRN_BODY_DYNAMIC : CAIRN_BODY_KINEMATIC;
    def.mass = mass;
    def.velocity = velocity;
    return add(world, def);
}

static cairn_world *on_sheet(cairn_world_def def)
{
    cairn_world *world = world_of(def);
    add_terrain(world, -10, -10);
    return world;
}

TEST(a_falling_slab_does_not_push_it_through_the_floor)
{
    static const float masses[] = {20, 100, 3000};
    for (int i = 0; i < 3 * 2 * 2; i++) {
        cairn_world *world = i & 1 ? on_sheet(restless_def()) : floored(restless_def());
        cairn_character character = standing_at(world, 0.3, 0, 0.2);
        if (i & 2)
            give_body(world, &character);
        const float mass = masses[i / 4];
        const cairn_body slab =
            add_mover(world, box_shape(world, 4, 0.4f, 4), (cairn_position){0, 6, 0}, mass, no_vector);
        bool crushed = false;
        for (int k = 0; k < 180; k++) {
            walk(world, &character, 0, 0, 1);
            assert_above(character.position.y, STANDING - 1e-3);
            crushed |= character.crushed && character.crush.body.index == slab.index;
        }
        assert_int_equal(crushed, mass > character.mass);
        cairn_world_destroy(world);
    }
}

TEST(a_lift_crushes_it_where_it_stands_until_it_has_room_again)
{
    for (int i = 0; i < 2 * MAKES; i++) {
        cairn_world *world = on_sheet(restless_def());
        cairn_character character = standing_at(world, 0.3, 0, 0.2);
        if (i & 1)
            give_body(world, &character);
        const cairn_position rest = character.position;
        const cairn_body lift = add_mover(world, block_shape(world, (cairn_vec3){4, 0.4f, 4}, (Make)(i / 2)),
                                          (cairn_position){0, 2.5, 0}, 0, no_vector);
        for (int k = 0; k <= 264; k++) {
            const double underside = 0.1 + abs(k - 132) / 60.0;
            OK(cairn_body_set_target(world, lift, (cairn_position){0, underside + 0.2, 0}, no_turn));
            walk(world, &character, 0, 0, 1);
            assert_below(distance_between(character.position, rest), 1e-3);
            assert_int_equal(character.crushed, underside < 1.81);
            if (character.crushed) {
                assert_int_equal(character.crush.body.index, lift.index);
                assert_near(character.crush.normal.y, -1, 1e-3);
            }
        }
        cairn_world_destroy(world);
    }
}

TEST(a_crushed_character_can_walk_out)
{
    cairn_world *world = floored(restless_def());
    cairn_character character = standing_at(world, 0, 0, 0);
    const cairn_body lift =
        add_mover(world, box_shape(world, 4, 2, 4), (cairn_position){0, 3, 0}, 0, (cairn_vec3){0, -1, 0});
    walk(world, &character, 0, 0, 60);
    OK(cairn_body_set_velocity(world, lift, no_vector, no_vector));
    assert_true(character.crushed);
    walk(world, &character, 3, 0, 60);
    assert_false(character.crushed);
    assert_between(character.position.x, 3, 3.3);
    assert_near(character.position.y, STANDING, 1e-3);
    cairn_world_destroy(world);
}

TEST(a_thin_wall_at_any_speed_shoves_it_and_then_crushes_it_against_another)
{
    static const float speeds[] = {1, 10, 40, 100};
    for (int i = 0; i < 4 * 2; i++) {
        const float speed = speeds[i % 4];
        const cairn_vec3 size = {0.04f, 6, 6};
        cairn_world *world = floored(restless_def());
        add_fixed(world, block_shape(world, size, MAKE_MESH), (cairn_position){4.02, 2, 0}, no_turn);
        cairn_character character = standing_at(world, 0, 0, 0);
        const cairn_body wall =
            add_mover(world, block_shape(world, size, (Make)(i / 4)), (cairn_position){-1, 2, 0}, 0, no_vector);
        for (int k = 1; k < 300.0 / speed + 10; k++) {
            const double face = fmin(-0.98 + (double)speed * k * DT, 3.6);
            OK(cairn_body_set_target(world, wall, (cairn_position){face - 0.02, 2, 0}, no_turn));
            walk(world, &character, 0, 0, 1);
            assert_below(character.position.x, 3.691);
            if (face < 3.38)
                assert_near(character.position.x, fmax(face + 0.31, 0), 1e-3);
        }
        assert_true(character.crushed);
        assert_int_equal(character.crush.body.index, wall.index);
        assert_near(character.position.x, 3.69, 1e-3);
        cairn_world_destroy(world);
    }
}

TEST(a_rising_lift_does_not_push_it_through_a_ceiling)
{
    cairn_world *world = world_of(restless_def());
    add_terrain(world, -10, -10);
    const cairn_body lift = add_mover(world, box_shape(world, 4, 2, 4), (cairn_position){0, -4, 0}, 0, no_vector);
    cairn_character character = standing_at(world, 0.3, -3, 0.2);
    OK(cairn_body_set_velocity(world, lift, (cairn_vec3){0, 2, 0}, no_vector));
    walk(world, &character, 0, 0, 80);
    assert_near(character.position.y, -STANDING, 1e-3);
    assert_true(character.crushed);
    assert_int_equal(character.crush.body.index, lift.index);
    cairn_world_destroy(world);
}

// The lift is 0.2 m thick, and stops anywhere from the ankles to the chest.
TEST(a_lift_that_crushed_it_carries_it_again_once_there_is_room)
{
    for (int steps = 64; steps <= 124; steps += 12)
        for (int ducks = 0; ducks <= (steps < 110); ducks++) {
            cairn_world *world = world_of(restless_def());
            const cairn_body ceiling = add_block(world, (cairn_vec3){8, 1, 8}, 0, 3.3, 0);
            const cairn_body lift =
                add_mover(world, box_shape(world, 4, 0.2f, 4), (cairn_position){0, -0.1, 0}, 0, no_vector);
            cairn_character character = standing_at(world, 0.3, 0, 0.2);
            OK(cairn_body_set_velocity(world, lift, (cairn_vec3){0, 1, 0}, no_vector));
            walk(world, &character, 0, 0, steps);
            assert_true(character.crushed);
            OK(cairn_body_set_velocity(world, lift, no_vector, no_vector));
            if (ducks) {
                cairn_shape low;
                bool changed;
                OK(cairn_shape_capsule(world, 0.2f, 0.3f, 0.3f, &low));
                OK(cairn_character_set_shape(world, &character, low, &changed));
            } else {
                OK(cairn_body_destroy(world, ceiling));
            }
            walk(world, &character, 0, 0, 1);
            assert_false(character.crushed);
            walk(world, &character, 0, 0, 20);
            assert_near(character.position.y, steps / 60.0 + (ducks ? 0.51 : STANDING), 2e-3);
            cairn_world_destroy(world);
        }
}

TEST(walks_out_from_under_a_ceiling_that_it_was_made_too_tall_for)
{
    cairn_world *world = floored(restless_def());
    const cairn_body ceiling = add_block(world, (cairn_vec3){4, 1, 4}, 0, 2.1, 0);
    cairn_character character = character_at(world, 0, 0, 0);
    walk(world, &character, 0, 0, 5);
    assert_true(character.crushed);
    assert_int_equal(character.crush.body.index, ceiling.index);
    walk(world, &character, 3, 0, 60);
    assert_false(character.crushed);
    assert_near(character.position.y, STANDING, 1e-3);
    assert_above(character.position.x, 2.9);
    cairn_world_destroy(world);
}

static cairn_body add_car(cairn_world *world, double x, float speed)
{
    const cairn_body car =
        add_mover(world, box_shape(world, 4, 1, 1.6f), (cairn_position){x, 0.8, 0}, 1200, (cairn_vec3){speed, 0, 0});
    OK(cairn_body_set_gravity_factor(world, car, 0));
    return car;
}

TEST(a_car_knocks_it_aside_and_keeps_the_rest_of_the_momentum)
{
    for (int phase = 0; phase < 8; phase++) {
        cairn_world *world = floored(cairn_world_defaults());
        cairn_character character = character_at(world, 0, 0, 0);
        give_body(world, &character);
        character.skid_deceleration = 0;
        walk(world, &character, 0, 0, 60);
        const cairn_body car = add_car(world, -5 - phase / 24.0, 20);
        walk(world, &character, 0, 0, 20);
        const cairn_body_state after = state_of(world, car);
        assert_near(after.velocity.x, 20 * 1200.0 / 1280, 0.05);
        assert_near(character.velocity.x, after.velocity.x, 0.3);
        assert_between(character.position.x - after.position.x, 2.25, 2.45);
        assert_false(character.crushed);
        cairn_world_destroy(world);
    }
}

TEST(a_blow_passes_from_one_character_to_the_next)
{
    cairn_world *world = floored(cairn_world_defaults());
    cairn_character row[3];
    const cairn_character_input inputs[3] = {{{0, 0, 0}, 0}};
    for (int i = 0; i < 3; i++) {
        row[i] = character_at(world, 0.7 * i, 0, 0);
        row[i].skid_deceleration = 0;
        give_body(world, &row[i]);
    }
    const cairn_body car = add_car(world, -5, 10);
    for (int i = 0; i < 60; i++) {
        run(world, 1);
        OK(cairn_characters_move(world, row, inputs, 3, DT));
    }
    assert_near(state_of(world, car).velocity.x, 10 * 1200.0 / 1440, 0.3);
    assert_above(row[0].position.x - state_of(world, car).position.x, 2.25);
    cairn_world_destroy(world);
}

TEST(skids_to_a_stop_after_a_blow)
{
    cairn_world *world = floored(cairn_world_defaults());
    cairn_character character = character_at(world, 0, 0, 0);
    give_body(world, &character);
    const cairn_body car = add_car(world, -3, 6);
    while (character.skid_velocity.x < 5.5)
        walk(world, &character, 0, 0, 1);
    OK(cairn_body_destroy(world, car));
    const double start = character.position.x, speed = character.skid_velocity.x;
    walk(world, &character, 0, 0, 70);
    assert_near(character.position.x - start, speed * speed / (2 * 6), 0.1);
    assert_true(length_of(character.velocity) == 0);
    cairn_world_destroy(world);
}

TEST(an_immovable_one_stops_the_car)
{
    cairn_world *world = floored(cairn_world_defaults());
    cairn_character character = character_at(world, 0, 0, 0);
    give_body(world, &character);
    walk(world, &character, 0, 0, 5);
    character.immovable = true;
    const cairn_body car = add_car(world, -5, 20);
    walk(world, &character, 0, 0, 30);
    assert_near(state_of(world, car).velocity.x, 0, 0.5);
    assert_near(character.position.x, 0, 0.05);
    cairn_world_destroy(world);
}

TEST(a_car_pins_it_against_a_wall_and_not_through_it)
{
    cairn_world *world = floored(cairn_world_defaults());
    add_fixed(world, block_shape(world, (cairn_vec3){0.02f, 6, 6}, MAKE_MESH), (cairn_position){2.01, 2, 0}, no_turn);
    cairn_character character = character_at(world, 0, 0, 0);
    give_body(world, &character);
    const cairn_body car = add_car(world, -5, 20);
    bool crushed = false;
    for (int i = 0; i < 240; i++) {
        OK(cairn_body_apply_force(world, car, (cairn_vec3){12000, 0, 0}, no_vector));
        walk(world, &character, 0, 0, 1);
        assert_below(character.position.x, 1.691);
        crushed |= character.crushed && character.crush.body.index == car.index;
    }
    assert_true(crushed);
    cairn_world_destroy(world);
}

TEST(debris_bounces_off_it)
{
    static const float speeds[] = {5, 30, 150};
    for (int i = 0; i < 3; i++) {
        cairn_world *world = floored(cairn_world_defaults());
        cairn_character character = character_at(world, 0, 0, 0);
        give_body(world, &character);
        walk(world, &character, 0, 0, 60);
        cairn_body_def def = def_at(ball_shape(world, 0.05f), -3, 1, 0);
        def.mass = 0.2f;
        def.gravity_factor = 0;
        def.velocity.x = speeds[i];
        def.material.restitution = 0.5f;
        def.material.restitution_combine = CAIRN_COMBINE_MAXIMUM;
        const cairn_body ball = add(world, def);
        walk(world, &character, 0, 0, 45);
        assert_near(state_of(world, ball).velocity.x, speeds[i] * (0.2 - 0.5 * 80) / 80.2, 0.02 * speeds[i]);
        assert_between(character.position.x, 0, 0.04);
        cairn_world_destroy(world);
    }
}

TEST(its_body_is_where_it_is_after_every_move_and_still_kinematic_to_the_caller)
{
    for (int immovable = 0; immovable < 2; immovable++) {
        cairn_world *world = floored(cairn_world_defaults());
        cairn_character character = character_at(world, 0, 0, 0);
        give_body(world, &character);
        character.immovable = immovable;
        for (int i = 0; i < 100; i++) {
            run(world, 1);
            assert_below(distance_between(state_of(world, character.body).position, character.position), 1e-4);
            const cairn_position before = character.position;
            OK(cairn_character_move(world, &character, (cairn_vec3){6, 0, 1}, i == 20 ? 4 : 0, DT));
            cairn_pose blended;
            OK(cairn_body_get_blended_pose(world, character.body, 0, &blended));
            assert_below(distance_between(blended.position, before), 1e-4);
            assert_below(distance_between(state_of(world, character.body).position, character.position), 1e-4);
        }
        OK(cairn_world_validate(world));
        cairn_query ray = cairn_query_ray(offset_by(character.position, y_axis), (cairn_vec3){0, -1, 0}, 0.5f);
        cairn_hit hit;
        uint32_t count;
        ray.flags = CAIRN_QUERY_SKIP_DYNAMIC;
        OK(cairn_world_query(world, &ray, &hit, 1, &count));
        assert_int_equal(count, 1);
        cairn_body_info info;
        OK(cairn_body_get_info(world, character.body, &info));
        assert_int_equal(info.type, CAIRN_BODY_KINEMATIC);

        OK(cairn_body_set_target(world, character.body, (cairn_position){0, -5, 0}, no_turn));
        run(world, 2);
        assert_near(state_of(world, character.body).position.y, -5, 1e-6);
        OK(cairn_world_validate(world));
        cairn_world_destroy(world);
    }
}

TEST(with_a_body_it_pushes_no_harder_than_its_strength)
{
    for (int heavy = 0; heavy < 2; heavy++) {
        cairn_world *world = floored(cairn_world_defaults());
        const cairn_body crate =
            add_mover(world, box_shape(world, 2, 1, 2), (cairn_position){3, 0.5, 0}, heavy ? 200 : 30, no_vector);
        cairn_character character = standing_at(world, 0, 0, 0);
        give_body(world, &character);
        walk(world, &character, heavy ? 6 : 1, 0, 300);
        assert_near(state_of(world, crate).position.x, heavy ? 3 : 6, heavy ? 0.02 : 0.4);
        assert_false(character.crushed);
        cairn_world_destroy(world);
    }
}

// Friction holds 0.6 g times the mass, which is the character's 500 N at 85 kg.
TEST(what_is_a_little_too_heavy_to_push_does_not_creep)
{
    cairn_world *world = floored(cairn_world_defaults());
    const cairn_body crate = add_mover(world, box_shape(world, 2, 1, 2), (cairn_position){2, 0.5, 0}, 95, no_vector);
    cairn_character character = standing_at(world, 0, 0, 0);
    walk(world, &character, 2, 0, 600);
    assert_near(state_of(world, crate).position.x, 2, 2e-3);
    cairn_world_destroy(world);
}

TEST(what_it_stands_still_on_sleeps_and_wakes_when_it_leaves)
{
    for (int bodied = 0; bodied < 2; bodied++) {
        cairn_world *world = floored(cairn_world_defaults());
        const cairn_body crate =
            add_mover(world, box_shape(world, 2, 1, 2), (cairn_position){0, 0.5, 0}, 30, no_vector);
        cairn_character character = character_at(world, 0.5, 1, 0);
        if (bodied)
            give_body(world, &character);
        walk(world, &character, 0, 0, 120);
        assert_true(state_of(world, crate).asleep);
        assert_true(!bodied || state_of(world, character.body).asleep);
        assert_int_equal(character.ground.index, crate.index);
        OK(cairn_character_move(world, &character, no_vector, 3, DT));
        assert_false(state_of(world, crate).asleep);
        cairn_world_destroy(world);
    }
}

TEST(its_weight_tips_a_sleeping_plank)
{
    cairn_world *world = floored(cairn_world_defaults());
    add_block(world, (cairn_vec3){1, 1, 2}, 0, 0.5, 0);
    const cairn_body plank =
        add_mover(world, box_shape(world, 6, 0.1f, 1), (cairn_position){0, 1.05, 0}, 20, no_vector);
    cairn_character character = character_at(world, 0, 1.1, 0);
    give_body(world, &character);
    walk(world, &character, 0, 0, 120);
    assert_true(state_of(world, plank).asleep);
    walk(world, &character, 2, 0, 60);
    walk(world, &character, 0, 0, 60);
    assert_above(angle_between(state_of(world, plank).rotation, no_turn), 0.3);
    cairn_world_destroy(world);
}

TEST(a_light_body_that_shoots_out_from_under_it_does_not_fling_it)
{
    cairn_world *world = floored(restless_def());
    const cairn_body board = add_mover(world, box_shape(world, 2, 0.1f, 2), (cairn_position){0, 0.05, 0}, 2, no_vector);
    cairn_character character = standing_at(world, 0, 0.1, 0);
    assert_int_equal(character.ground.index, board.index);
    OK(cairn_body_set_velocity(world, board, (cairn_vec3){50, 0, 0}, no_vector));
    walk(world, &character, 0, 0, 60);
    assert_below(fabs(character.position.x), 0.2);
    assert_near(character.position.y, STANDING, 1e-3);
    cairn_world_destroy(world);
}

TEST(a_plank_that_leans_on_it_does_not_move_it)
{
    cairn_world *world = floored(restless_def());
    cairn_character character = character_at(world, 0, 0, 0);
    give_body(world, &character);
    cairn_body_def def = def_at(box_shape(world, 0.1f, 3, 1), -0.5, 1.5, 0);
    def.mass = 30;
    def.rotation = turn_about(z_axis, -8 * DEGREES);
    const cairn_body plank = add(world, def);
    walk(world, &character, 0, 0, 120);
    const cairn_position rest = character.position;
    walk(world, &character, 0, 0, 300);
    assert_below(distance_between(character.position, rest), 1e-3);
    assert_above(state_of(world, plank).position.y, 1.4);
    assert_false(character.crushed);
    cairn_world_destroy(world);
}

TEST(a_wall_that_is_about_to_speed_away_does_not_take_it_along)
{
    cairn_world *world = floored(restless_def());
    cairn_character character = standing_at(world, 0, 0, 0);
    add_mover(world, box_shape(world, 0.1f, 4, 4), (cairn_position){0.5, 2, 0}, 0, (cairn_vec3){90, 0, 0});
    OK(cairn_character_move(world, &character, no_vector, 0, DT));
    walk(world, &character, 0, 0, 3);
    assert_near(character.position.x, 0, 1e-6);
    cairn_world_destroy(world);
}

TEST(keeps_its_place_when_it_jumps_in_a_moving_carriage)
{
    cairn_world *world = world_of(restless_def());
    const cairn_vec3 velocity = {20, 0, 0};
    const cairn_body parts[2] = {
        add_mover(world, box_shape(world, 6, 1, 3), (cairn_position){0, -0.5, 0}, 0, no_vector),
        add_mover(world, box_shape(world, 0.1f, 4, 3), (cairn_position){2.05, 2, 0}, 0, no_vector)};
    cairn_character character = standing_at(world, 0, 0, 0);
    give_body(world, &character);
    for (int i = 0; i < 2; i++)
        OK(cairn_body_set_velocity(world, parts[i], velocity, no_vector));
    for (int i = 0; i < 200; i++) {
        run(world, 1);
        OK(cairn_character_move(world, &character, (cairn_vec3){2, 0, 0}, i == 100 ? 4 : 0, DT));
        assert_near(character.position.x - state_of(world, parts[0]).position.x, fmin(2.0 * (i + 1) * DT, 1.69), 0.01);
    }
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_falling_slab_does_not_push_it_through_the_floor),
        cmocka_unit_test(a_lift_crushes_it_where_it_stands_until_it_has_room_again),
        cmocka_unit_test(a_crushed_character_can_walk_out),
        cmocka_unit_test(a_thin_wall_at_any_speed_shoves_it_and_then_crushes_it_against_another),
        cmocka_unit_test(a_rising_lift_does_not_push_it_through_a_ceiling),
        cmocka_unit_test(a_lift_that_crushed_it_carries_it_again_once_there_is_room),
        cmocka_unit_test(walks_out_from_under_a_ceiling_that_it_was_made_too_tall_for),
        cmocka_unit_test(a_car_knocks_it_aside_and_keeps_the_rest_of_the_momentum),
        cmocka_unit_test(a_blow_passes_from_one_character_to_the_next),
        cmocka_unit_test(skids_to_a_stop_after_a_blow),
        cmocka_unit_test(an_immovable_one_stops_the_car),
        cmocka_unit_test(a_car_pins_it_against_a_wall_and_not_through_it),
        cmocka_unit_test(debris_bounces_off_it),
        cmocka_unit_test(its_body_is_where_it_is_after_every_move_and_still_kinematic_to_the_caller),
        cmocka_unit_test(with_a_body_it_pushes_no_harder_than_its_strength),
        cmocka_unit_test(what_is_a_little_too_heavy_to_push_does_not_creep),
        cmocka_unit_test(what_it_stands_still_on_sleeps_and_wakes_when_it_leaves),
        cmocka_unit_test(its_weight_tips_a_sleeping_plank),
        cmocka_unit_test(a_light_body_that_shoots_out_from_under_it_does_not_fling_it),
        cmocka_unit_test(a_plank_that_leans_on_it_does_not_move_it),
        cmocka_unit_test(a_wall_that_is_about_to_speed_away_does_not_take_it_along),
        cmocka_unit_test(keeps_its_place_when_it_jumps_in_a_moving_carriage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
