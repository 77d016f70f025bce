// What joints do with a blow, and how they break.
#include "tests/joints/rig.h"

#define PANE_MASS 5.0

static cairn_body add_pane(cairn_world *world)
{
    return add_box(world, AT(0, 0, 0), VEC(0.5f, 0.5f, 0.05f), (float)PANE_MASS);
}

// `phase` is the share of a step by which it comes later.
static cairn_body throw_ball(cairn_world *world, float mass, float speed, double phase)
{
    const cairn_body ball = add_ball(world, AT(0, 0, -1 - phase * speed * DT), 0.2f, mass);
    OK(cairn_body_set_velocity(world, ball, VEC(0, 0, speed), ZERO));
    return ball;
}

TEST(a_ball_stops_at_a_welded_pane_or_a_shut_door_as_at_a_wall)
{
    static const float masses[] = {5, 15, 100, 5000};
    for (int trial = 0; trial < 32; trial++) {
        cairn_world *world = make_world(0);
        const cairn_body pane = add_pane(world);
        cairn_joint_def door = hinge_def(world, WORLD, pane, AT(-0.5, 0, 0), VEC(0, 1, 0));
        door.angular[0] = (cairn_limit){.min = 0, .max = 1.6f};
        join(world, trial & 1 ? door : fixed_def(world, WORLD, pane, AT(0, 0, 0)));
        const float speed = trial & 2 ? 20 : 3;
        const cairn_body ball = throw_ball(world, masses[trial / 8], speed, trial & 4 ? 0.5 : 0);
        run(world, 40);
        assert_near(state_of(world, ball).velocity.z, 0, (masses[trial / 8] > 100 ? 0.1 : 0.05) * speed);
        cairn_world_destroy(world);
    }
}

static cairn_event run_until_it_breaks(cairn_world *world)
{
    cairn_events events = {0};
    for (int step = 0; step < 60 && !events.event_count; step++) {
        run(world, 1);
        OK(cairn_world_get_events(world, &events));
    }
    assert_int_equal(events.event_count, 1);
    assert_int_equal(events.events[0].kind, CAIRN_EVENT_JOINT_BREAK);
    return events.events[0];
}

TEST(a_joint_that_breaks_takes_its_limit_times_the_step_from_the_blow_and_its_event_says_so)
{
    for (int trial = 0; trial < 16; trial++) {
        cairn_world *world = make_world(0);
        const cairn_body pane = add_pane(world);
        const bool pane_is_b = trial & 1;
        cairn_joint_def def = fixed_def(world, pane_is_b ? WORLD : pane, pane_is_b ? pane : WORLD, AT(0, 0, 0));
        def.break_force = trial & 2 ? 100 : 12000;
        def.user_data = 77;
        join(world, def);
        const cairn_body ball = throw_ball(world, 100, 20, 0.25 * (trial >> 2));
        const cairn_event event = run_until_it_breaks(world);
        assert_int_equal(event.joint_user_data, 77);
        assert_near(event.force.z, pane_is_b ? -def.break_force : def.break_force, 0.001 * def.break_force);
        run(world, 5);
        const double momentum = 100 * state_of(world, ball).velocity.z + PANE_MASS * state_of(world, pane).velocity.z;
        assert_near(momentum, 2000 - def.break_force * DT, 0.5);
        OK(cairn_world_validate(world));
        cairn_world_destroy(world);
    }
}

TEST(a_weld_that_is_twisted_off_takes_its_torque_times_the_step)
{
    cairn_world *world = make_world(0);
    const cairn_body cube = add_cube(world, AT(0, 0, 0), 6); // 1 kg m^2
    cairn_joint_def def = fixed_def(world, WORLD, cube, AT(0, 0, 0));
    def.break_torque = 120;
    join(world, def);
    OK(cairn_body_set_velocity(world, cube, ZERO, VEC(0, 10, 0)));
    assert_near(run_until_it_breaks(world).torque.y, -120, 0.1);
    assert_near(state_of(world, cube).angular_velocity.y, 10 - 120 * DT, 0.01);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_stops_at_a_welded_pane_or_a_shut_door_as_at_a_wall),
        cmocka_unit_test(a_joint_that_breaks_takes_its_limit_times_the_step_from_the_blow_and_its_event_says_so),
        cmocka_unit_test(a_weld_that_is_twisted_off_takes_its_torque_times_the_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
