// Gears, racks and pulleys against their formulas.
#include "tests/joints/rig.h"

#include <string.h>

#define RADIUS 0.5 // m, of every wheel

typedef struct Wheel {
    cairn_body body;
    cairn_joint hinge;
    double inertia;
} Wheel;

static Wheel add_wheel(cairn_world *world, cairn_body housing, cairn_position at, cairn_vec3 axle, float mass)
{
    const cairn_body body = add_ball(world, at, RADIUS, mass);
    return (Wheel){body, join(world, hinge_def(world, housing, body, at, axle)), 0.4 * mass * RADIUS * RADIUS};
}

static cairn_joint couple(cairn_world *world, cairn_coupling_def def)
{
    cairn_joint joint;
    OK(cairn_coupling_create(world, &def, &joint));
    return joint;
}

static cairn_coupling_def gear_def(const cairn_world *world, Wheel a, Wheel b, float ratio)
{
    cairn_coupling_def def;
    OK(cairn_coupling_def_gear(world, a.hinge, b.hinge, ratio, &def));
    return def;
}

static void drive(cairn_world *world, Wheel wheel, float speed, float torque)
{
    cairn_joint_def def;
    OK(cairn_joint_get_def(world, wheel.hinge, &def));
    def.angular_motor[0] =
        (cairn_motor){CAIRN_MOTOR_FORCE, .velocity = speed, .damping = CAIRN_UNLIMITED, .max_force = torque};
    OK(cairn_joint_set_def(world, wheel.hinge, &def));
}

static double spin_about(const cairn_world *world, cairn_body body, cairn_vec3 axis)
{
    return vec_dot(vec_from_api(state_of(world, body).angular_velocity), vec_from_api(axis));
}

// Side by side, on one line, and at right angles; against the world, and against each other.
TEST(a_torque_speeds_two_gears_up_by_their_reflected_inertia)
{
    static const cairn_position places[] = {{1.5, 0, 0}, {0, 0, 1.5}, {1.5, 0, 0}};
    static const cairn_vec3 axles[] = {{0, 0, 1}, {0, 0, 1}, {1, 0, 0}};
    for (int trial = 0; trial < 12; trial++) {
        cairn_world *world = make_world(GRAVITY);
        const Wheel a = add_wheel(world, WORLD, AT(0, 0, 0), VEC(0, 0, 1), 10),
                    b = add_wheel(world, WORLD, places[trial / 4], axles[trial / 4], 40);
        const float ratio = trial & 1 ? 3 : -0.5f;
        cairn_coupling_def def = gear_def(world, a, b, ratio);
        assert_true(def.grounded);
        def.grounded = trial & 2;
        couple(world, def);
        drive(world, a, 1000, 5);
        run(world, 120);
        const double speed = 2 * 5 / (a.inertia + b.inertia / (ratio * ratio));
        assert_near(spin_about(world, a.body, VEC(0, 0, 1)), speed, 0.002 * speed);
        assert_near(spin_about(world, b.body, axles[trial / 4]), -speed / ratio, 0.002 * speed);
        cairn_world_destroy(world);
    }
}

static double turn_about_z(const cairn_world *world, cairn_body body)
{
    const cairn_quat q = state_of(world, body).rotation;
    return 2 * atan2((double)q.z, (double)q.w);
}

TEST(gears_under_50_newton_metres_slip_less_than_a_milliradian_in_ten_minutes)
{
    for (int grounded = 0; grounded < 2; grounded++) {
        cairn_world *world = make_world(GRAVITY);
        const Wheel a = add_wheel(world, WORLD, AT(0, 0, 0), VEC(0, 0, 1), 10),
                    b = add_wheel(world, WORLD, AT(1.5, 0, 0), VEC(0, 0, 1), 10);
        cairn_coupling_def def = gear_def(world, a, b, 2);
        def.grounded = grounded;
        const cairn_joint gear = couple(world, def);
        drive(world, a, 10, 1000);
        drive(world, b, 0, 100);
        for (int seconds = 0; seconds < 600; seconds++) {
            run(world, 60);
            assert_near(remainder(turn_about_z(world, a.body) + 2 * turn_about_z(world, b.body), 2 * acos(-1)), 0,
                        0.001);
        }
        assert_near(spin_about(world, b.body, VEC(0, 0, 1)), -5, 0.01);
        assert_near(joint_state(world, gear).torque.z, -100, 1);
        assert_near(length_of(joint_state(world, gear).force), grounded ? 0 : 100, 1); // its teeth are 1 m out
        cairn_world_destroy(world);
    }
}

TEST(a_gearbox_that_floats_keeps_its_ratio_against_its_housing_and_its_angular_momentum)
{
    cairn_world *world = make_world(0);
    const cairn_body housing = add_box(world, AT(0, 0, -2), VEC(1, 1, 0.5f), 30); // 20 kg m^2
    const Wheel a = add_wheel(world, housing, AT(-1, 0, 0), VEC(0, 0, 1), 10),
                b = add_wheel(world, housing, AT(1, 0, 0), VEC(0, 0, 1), 10);
    couple(world, gear_def(world, a, b, 4));
    drive(world, a, 8, 20);
    run(world, 180);
    const double own = spin_about(world, housing, VEC(0, 0, 1));
    assert_near(spin_about(world, a.body, VEC(0, 0, 1)) - own, 8, 0.01);
    assert_near(spin_about(world, b.body, VEC(0, 0, 1)) - own, -2, 0.01);
    assert_near(own, -(8 - 2) / (20 + 2 * 10 + 2.0), 0.002);
    cairn_world_destroy(world);
}

TEST(a_rack_falls_as_slowly_as_its_pinion_lets_it_and_so_does_the_nut_of_a_screw)
{
    for (int screw = 0; screw < 2; screw++) {
        cairn_world *world = make_world(GRAVITY);
        const cairn_vec3 axle = screw ? VEC(0, 1, 0) : VEC(0, 0, 1);
        const Wheel pinion = add_wheel(world, WORLD, AT(0, 0, 0), axle, 10);
        const cairn_body rack = add_box(world, AT(0.6, 0, 0), VEC(0.1f, 3, 0.1f), 4);
        cairn_coupling_def def;
        OK(cairn_coupling_def_rack(
            world, pinion.hinge, join(world, slider_def(world, WORLD, rack, AT(0.6, 0, 0), VEC(0, 1, 0))), 0.5f, &def));
        couple(world, def);
        run(world, 60);
        const double speed = GRAVITY * 4 / (4 + pinion.inertia / 0.25);
        assert_near(state_of(world, rack).velocity.y, -speed, 0.005 * speed);
        assert_near(spin_about(world, pinion.body, axle), -speed / 0.5, 0.01 * speed);
        cairn_world_destroy(world);
    }
}

static cairn_coupling_def pulley_def(const cairn_world *world, cairn_body a, cairn_body b, float ratio)
{
    const cairn_position on_a = state_of(world, a).position, on_b = state_of(world, b).position;
    cairn_coupling_def def;
    OK(cairn_coupling_def_pulley(world, a, b, on_a, on_b, AT(-2, 10, 0), AT(2, 10, 0), ratio, &def));
    return def;
}

TEST(an_atwood_machine_has_its_acceleration_and_its_tension_at_any_ratio)
{
    for (int ratio = 1; ratio <= 4; ratio++) {
        cairn_world *world = make_world(GRAVITY);
        const cairn_body a = add_cube(world, AT(-2, 0, 0), 3), b = add_cube(world, AT(2, 0, 0), 5);
        const cairn_joint rope = couple(world, pulley_def(world, a, b, (float)ratio));
        run(world, 60);
        const double tension = GRAVITY * (1 + ratio) / (1 / 3.0 + ratio * ratio / 5.0), rise = tension / 3 - GRAVITY;
        assert_near(state_of(world, a).velocity.y, rise, 0.002 * fabs(rise));
        assert_near(joint_state(world, rope).force.y, ratio * tension, 0.002 * tension);
        assert_below(joint_state(world, rope).gap, 0.002);
        cairn_world_destroy(world);
    }
}

TEST(a_slack_rope_lets_both_fall_and_then_catches_them_without_a_bounce_and_they_sleep)
{
    cairn_world *world = make_world(GRAVITY);
    allow_sleep(world);
    const cairn_body a = add_cube(world, AT(-2, 0, 0), 3), b = add_cube(world, AT(2, 0, 0), 3);
    cairn_coupling_def def = pulley_def(world, a, b, 1);
    def.length += 4;
    const cairn_joint rope = couple(world, def);
    run(world, 30);
    assert_near(state_of(world, a).velocity.y, -0.5 * GRAVITY, 0.001);
    assert_near(length_of(joint_state(world, rope).force), 0, 0);
    run(world, 60);
    assert_near(state_of(world, a).position.y, -2, 0.002);
    assert_true(state_of(world, b).asleep);

    def.length -= 0.1f;
    OK(cairn_coupling_set_def(world, rope, &def));
    run(world, 120);
    assert_near(joint_state(world, rope).offset.x, 23.9, 0.002);
    cairn_world_destroy(world);
}

TEST(a_swinging_atwood_machine_keeps_its_energy)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body a = add_ball(world, AT(-5, 7, 0), 0.1f, 1), b = add_ball(world, AT(2, -10, 0), 0.1f, 1.2f);
    couple(world, pulley_def(world, a, b, 1));
    const double before = energy_of(world, a, GRAVITY) + energy_of(world, b, GRAVITY);
    run(world, 600);
    assert_near(energy_of(world, a, GRAVITY) + energy_of(world, b, GRAVITY), before, 0.01 * GRAVITY * 3);
    cairn_world_destroy(world);
}

TEST(three_gears_in_a_ring_jam_and_gain_no_energy)
{
    cairn_world *world = make_world(0);
    Wheel wheels[3];
    for (int i = 0; i < 3; i++)
        wheels[i] = add_wheel(world, WORLD, AT(2 * i, i % 2, 0), VEC(0, 0, 1), 10);
    for (int i = 0; i < 4; i++) // the fourth repeats the first
        couple(world, gear_def(world, wheels[i % 3], wheels[(i + 1) % 3], 1));
    OK(cairn_body_set_velocity(world, wheels[0].body, ZERO, VEC(0, 0, 10)));
    double energy = 0;
    for (int step = 0; step < 120; step++) {
        run(world, 1);
        energy = energy_of(world, wheels[0].body, 0) + energy_of(world, wheels[1].body, 0) +
                 energy_of(world, wheels[2].body, 0);
        assert_below(energy, 50);
    }
    assert_below(energy, 1e-4);
    cairn_world_destroy(world);
}

TEST(a_gear_that_is_turned_by_hand_meshes_anew_and_one_that_is_overloaded_breaks)
{
    cairn_world *world = make_world(0);
    const Wheel a = add_wheel(world, WORLD, AT(0, 0, 0), VEC(0, 0, 1), 10),
                b = add_wheel(world, WORLD, AT(1.5, 0, 0), VEC(0, 0, 1), 10);
    cairn_coupling_def def = gear_def(world, a, b, 1);
    def.break_torque = 30;
    const cairn_joint gear = couple(world, def);
    run(world, 2);
    OK(cairn_body_set_pose(world, a.body, AT(0, 0, 0), (cairn_quat){0, 0, 0.6f, 0.8f}));
    run(world, 10);
    assert_near(turn_about_z(world, b.body), 0, 1e-5);
    OK(cairn_body_set_velocity(world, a.body, ZERO, VEC(0, 0, 10)));
    run(world, 1);
    assert_false(cairn_joint_exists(world, gear));
    assert_near(spin_about(world, b.body, VEC(0, 0, 1)), -30 * DT / b.inertia, 0.001);
    cairn_world_destroy(world);
}

TEST(a_ratio_of_zero_and_a_joint_of_another_type_are_named)
{
    cairn_world *world = make_world(0);
    const Wheel a = add_wheel(world, WORLD, AT(0, 0, 0), VEC(0, 0, 1), 10),
                b = add_wheel(world, WORLD, AT(1.5, 0, 0), VEC(0, 0, 1), 10);
    cairn_coupling_def def;
    assert_int_equal(cairn_coupling_def_gear(world, a.hinge, b.hinge, 0, &def), CAIRN_ERROR_OUT_OF_RANGE);
    assert_non_null(strstr(cairn_world_error(world), "ratio (0)"));
    assert_int_equal(cairn_coupling_get_def(world, a.hinge, &def), CAIRN_ERROR_INVALID);
    assert_non_null(strstr(cairn_world_error(world), "not a coupling"));
    cairn_world_destroy(world);
}

TEST(a_light_end_that_is_drawn_up_to_its_wheel_rests_there_and_holds_the_other)
{
    for (int trial = 0; trial < 3; trial++) {
        const float load = (float[]){10, 100, 1000}[trial];
        cairn_world *world = make_world(GRAVITY);
        const cairn_body a = add_ball(world, AT(-2, 9, 0), 0.1f, 1), b = add_ball(world, AT(2, 9, 0), 0.3f, load);
        const cairn_joint rope = couple(world, pulley_def(world, a, b, 1));
        run(world, 180);
        assert_below(length_of(state_of(world, a).velocity), 0.01);
        assert_near(state_of(world, a).position.y, 10, 0.005);
        assert_near(state_of(world, b).position.y, 8, 0.005);
        assert_near(joint_state(world, rope).force.y / (load * GRAVITY), 1, 0.01);
        cairn_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_torque_speeds_two_gears_up_by_their_reflected_inertia),
        cmocka_unit_test(gears_under_50_newton_metres_slip_less_than_a_milliradian_in_ten_minutes),
        cmocka_unit_test(a_gearbox_that_floats_keeps_its_ratio_against_its_housing_and_its_angular_momentum),
        cmocka_unit_test(a_rack_falls_as_slowly_as_its_pinion_lets_it_and_so_does_the_nut_of_a_screw),
        cmocka_unit_test(an_atwood_machine_has_its_acceleration_and_its_tension_at_any_ratio),
        cmocka_unit_test(a_slack_rope_lets_both_fall_and_then_catches_them_without_a_bounce_and_they_sleep),
        cmocka_unit_test(a_swinging_atwood_machine_keeps_its_energy),
        cmocka_unit_test(a_light_end_that_is_drawn_up_to_its_wheel_rests_there_and_holds_the_other),
        cmocka_unit_test(three_gears_in_a_ring_jam_and_gain_no_energy),
        cmocka_unit_test(a_gear_that_is_turned_by_hand_meshes_anew_and_one_that_is_overloaded_breaks),
        cmocka_unit_test(a_ratio_of_zero_and_a_joint_of_another_type_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
