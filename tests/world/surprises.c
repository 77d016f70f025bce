// What a game does between steps, and the engine could not see coming: sudden turns, forced sleep, a late editor and
// steps of changing length.
#include "tests/world/rig.h"

static const cairn_vec3 y_axis = {0, 1, 0}, z_axis = {0, 0, 1};

static cairn_body_def kinematic_def(cairn_world *world, float x, float y, float z)
{
    cairn_body_def def = def_at(box_shape(world, x, y, z), 0, 0, 0);
    def.type = CAIRN_BODY_KINEMATIC;
    return def;
}

static uint32_t events_of_a_step(cairn_world *world)
{
    cairn_events events;
    run(world, 1);
    OK(cairn_world_get_events(world, &events));
    return events.event_count;
}

TEST(turntable_keeps_its_load_on_a_circle)
{
    for (int i = 0; i < 3; i++) {
        const float rate = 0.5f * (float)(1 << i);
        cairn_world *world = world_of(restless_def());
        cairn_body_def def = kinematic_def(world, 8, 0.2f, 8);
        def.angular_velocity.y = rate;
        add(world, def);
        def = def_at(box_shape(world, 0.5f, 0.5f, 0.5f), 1, 0.35, 0);
        def.velocity.z = -rate;
        def.angular_velocity.y = rate;
        const cairn_body load = add(world, def);
        run(world, 600);
        const cairn_position carried = {cos(10.0 * rate), 0.35, -sin(10.0 * rate)};
        assert_below(distance_between(state_of(world, load).position, carried), 0.02);
        cairn_world_destroy(world);
    }
}

TEST(flipper_hits_the_ball_in_its_first_step)
{
    for (int i = 0; i < 6; i++) {
        const float rate = (float)(5 << i / 2);
        cairn_world *world = world_of(weightless_def());
        cairn_body_def def = kinematic_def(world, 2, 0.05f, 0.3f);
        def.rotation = turn_about(z_axis, 0.5);
        const cairn_body flipper = add(world, def);
        const cairn_body ball = add(world, def_at(ball_shape(world, 0.03f), 0.9 * cos(0.57), 0.9 * sin(0.57), 0));
        run(world, 5);
        if (i % 2)
            OK(cairn_body_set_target(world, flipper, def.position, turn_about(z_axis, 0.5 + rate * DT)));
        else
            OK(cairn_body_set_velocity(world, flipper, no_vector, (cairn_vec3){0, 0, rate}));
        run(world, 1);
        const cairn_position at = state_of(world, ball).position;
        assert_above(atan2(at.y, at.x), 0.5 + rate * DT);
        cairn_world_destroy(world);
    }
}

// Half a radian a step, toward a ball that is anywhere in its way.
TEST(whirling_arm_knocks_a_small_ball_away_at_its_own_speed)
{
    const float rate = 30;
    for (int i = 0; i < 40; i++) {
        const double angle = 0.2 + 0.06 * i, radius = i % 2 ? 0.9 : 0.5;
        cairn_world *world = world_of(weightless_def());
        cairn_body_def def = kinematic_def(world, 2, 0.05f, 0.3f);
        def.angular_velocity.z = rate;
        add(world, def);
        const cairn_body ball =
            add(world, def_at(ball_shape(world, 0.03f), radius * cos(angle), radius * sin(angle), 0));
        run(world, 1 + (int)ceil(angle / (rate * DT)));
        // It slides outward for as long as the arm carries it.
        const cairn_body_state end = state_of(world, ball);
        assert_above(length_of(end.velocity) / (rate * radius), 0.8);
        assert_below(length_of(end.velocity) / (rate * fmin(hypot(end.position.x, end.position.y), 1)), 1.5);
        cairn_world_destroy(world);
    }
}

TEST(body_put_to_sleep_on_a_moving_lift_rides_on)
{
    cairn_world *world = world_of(cairn_world_defaults());
    cairn_body_def def = kinematic_def(world, 4, 1, 4);
    def.velocity.y = 1;
    add(world, def);
    const cairn_body cube = add_cube(world, 0, 1, 0);
    run(world, 60);
    OK(cairn_body_set_asleep(world, cube, true));
    run(world, 60);
    assert_below(fabs(state_of(world, cube).position.y - 3), 0.01);
    cairn_world_destroy(world);
}

TEST(body_put_to_sleep_just_inside_a_sensor_enters_it)
{
    cairn_world *world = world_of(cairn_world_defaults());
    cairn_body_def def = kinematic_def(world, 2, 2, 2);
    def.type = CAIRN_BODY_STATIC;
    def.flags = CAIRN_BODY_SENSOR;
    add(world, def);
    def = def_at(ball_shape(world, 0.5f), -1.55, 0, 0);
    def.velocity.x = 6;
    const cairn_body ball = add(world, def);
    uint32_t events = events_of_a_step(world);
    OK(cairn_body_set_asleep(world, ball, true));
    events += events_of_a_step(world);
    assert_int_equal(events, 1);
    cairn_world_destroy(world);
}

TEST(contact_of_a_body_made_asleep_begins_at_once_and_not_on_waking)
{
    cairn_world *world = floored(cairn_world_defaults());
    cairn_body_def def = def_at(box_shape(world, 1, 1, 1), 0, 0.5, 0);
    def.asleep = true;
    def.flags = CAIRN_BODY_CONTACT_EVENTS;
    const cairn_body cube = add(world, def);
    assert_int_equal(events_of_a_step(world), 1);
    assert_int_equal(events_of_a_step(world), 0);
    assert_true(state_of(world, cube).asleep);
    OK(cairn_body_set_asleep(world, cube, false));
    assert_int_equal(events_of_a_step(world), 0);
    cairn_world_destroy(world);
}

static void make_a_belt(void *context, cairn_contact_edit *contact)
{
    (void)context;
    contact->surface_velocity.x = 1;
}

TEST(editor_that_is_set_late_sees_resting_contacts)
{
    cairn_world *world = world_of(restless_def());
    cairn_body_def def = floor_def(world);
    def.flags = CAIRN_BODY_EDIT_CONTACTS;
    add(world, def);
    const cairn_body cube = add_cube(world, 0, 0.5, 0);
    run(world, 30);
    OK(cairn_world_set_contact_editor(world, make_a_belt, NULL));
    run(world, 30);
    assert_below(fabsf(state_of(world, cube).velocity.x - 1), 0.01);
    cairn_world_destroy(world);
}

// For the body whose user data is 1.
static void hold_only_from_above(void *context, cairn_contact_edit *contact)
{
    (void)context;
    if (contact->user_data_a == 1)
        contact->enabled = contact->normal.y > 0.7f && contact->separation > -0.05f;
}

TEST(one_way_platform_works_at_any_speed_whichever_body_has_the_flag)
{
    for (int i = 0; i < 4; i++) {
        const bool rising = i / 2, on_ball = i % 2;
        cairn_world *world = world_of(weightless_def());
        OK(cairn_world_set_contact_editor(world, hold_only_from_above, NULL));
        cairn_body_def def = kinematic_def(world, 4, 0.05f, 4);
        def.type = CAIRN_BODY_STATIC;
        def.user_data = 1;
        def.flags = on_ball ? 0 : CAIRN_BODY_EDIT_CONTACTS;
        add(world, def);
        def = def_at(ball_shape(world, 0.1f), 0, rising ? -2.3 : 2.3, 0);
        def.velocity.y = rising ? 60 : -60;
        def.flags = on_ball ? CAIRN_BODY_EDIT_CONTACTS : 0;
        const cairn_body ball = add(world, def);
        run(world, 10);
        assert_below(fabs(state_of(world, ball).position.y - (rising ? 7.7 : 0.125)), 0.01);
        cairn_world_destroy(world);
    }
}

TEST(slow_one_way_lift_picks_up_what_it_has_risen_through)
{
    cairn_world *world = world_of(cairn_world_defaults());
    OK(cairn_world_set_contact_editor(world, hold_only_from_above, NULL));
    add(world, floor_def(world));
    const cairn_body cube = add_cube(world, 0, 0.5, 0);
    cairn_body_def def = kinematic_def(world, 0.8f, 0.1f, 0.8f);
    def.position = (cairn_position){-0.3, -0.06, 0};
    def.user_data = 1;
    def.flags = CAIRN_BODY_EDIT_CONTACTS;
    def.velocity.y = 0.1f;
    add(world, def);
    run(world, 300);
    assert_above(state_of(world, cube).position.y, 0.9);
    cairn_world_destroy(world);
}

TEST(force_outlasts_a_change_of_shape_or_flags)
{
    cairn_world *world = world_of(weightless_def());
    const cairn_body cube = add_cube(world, 0, 0, 0);
    OK(cairn_body_apply_force(world, cube, (cairn_vec3){60, 0, 0}, no_vector));
    OK(cairn_body_set_shape(world, cube, ball_shape(world, 1)));
    OK(cairn_body_set_flags(world, cube, CAIRN_BODY_SENSOR, true));
    run(world, 2);
    assert_below(fabsf(state_of(world, cube).velocity.x - 1), 1e-5);
    cairn_world_destroy(world);
}

TEST(ball_locked_at_its_height_puts_no_weight_on_the_floor)
{
    cairn_world *world = floored(restless_def());
    cairn_body_def def = def_at(ball_shape(world, 0.5f), 0.1, 0.5, 0.3);
    def.flags = CAIRN_BODY_LOCK_Y;
    def.rotation = turn_about(y_axis, 0.4);
    def.velocity.x = 1;
    const cairn_body ball = add(world, def);
    run(world, 120);
    assert_below(fabsf(state_of(world, ball).velocity.x - 1), 1e-3);
    cairn_world_destroy(world);
}

// A remainder after each full step; frames that stall; slow motion; and an unsteady frame rate.
static float uneven_dt(int pattern, int step)
{
    const float noise = (float)(step * 7919 % 101) / 100;
    switch (pattern) {
    case 0:
        return step % 2 ? 1e-6f + noise * DT : DT;
    case 1:
        return step % 20 < 2 ? 1e-5f : DT;
    case 2:
        return step / 40 % 2 ? 0.01f * DT : DT;
    default:
        return 0.004f + 0.03f * noise;
    }
}

TEST(wall_stands_through_steps_of_changing_length)
{
    for (int pattern = 0; pattern < 4; pattern++) {
        cairn_world *world = floored(restless_def());
        cairn_body top = {0};
        for (int row = 0; row < 12; row++)
            for (int column = 0; column < 12 - row; column++)
                top = add_cube(world, column + 0.5 * row, row + 0.5, 0);
        for (int step = 0; step < 600; step++) {
            OK(cairn_world_step(world, uneven_dt(pattern, step)));
            assert_below(distance_between(state_of(world, top).position, (cairn_position){5.5, 11.5, 0}), 0.03);
        }
        cairn_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turntable_keeps_its_load_on_a_circle),
        cmocka_unit_test(flipper_hits_the_ball_in_its_first_step),
        cmocka_unit_test(whirling_arm_knocks_a_small_ball_away_at_its_own_speed),
        cmocka_unit_test(body_put_to_sleep_on_a_moving_lift_rides_on),
        cmocka_unit_test(body_put_to_sleep_just_inside_a_sensor_enters_it),
        cmocka_unit_test(contact_of_a_body_made_asleep_begins_at_once_and_not_on_waking),
        cmocka_unit_test(editor_that_is_set_late_sees_resting_contacts),
        cmocka_unit_test(one_way_platform_works_at_any_speed_whichever_body_has_the_flag),
        cmocka_unit_test(slow_one_way_lift_picks_up_what_it_has_risen_through),
        cmocka_unit_test(force_outlasts_a_change_of_shape_or_flags),
        cmocka_unit_test(ball_locked_at_its_height_puts_no_weight_on_the_floor),
        cmocka_unit_test(wall_stands_through_steps_of_changing_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
