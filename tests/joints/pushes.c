// The caller's forces on bodies that have joints.
#include "tests/joints/rig.h"

#define RATE 6.0f // rad/s of every spring
#define STEPS 600
#define LAST_SWING (STEPS - 70)

TEST(an_applied_spring_keeps_its_amplitude_with_a_load_that_is_joined_on)
{
    for (int trial = 0; trial < 8; trial++) {
        const float gravity = trial & 1 ? (float)GRAVITY : 0, load = trial & 2 ? 20 : 1;
        cairn_world *world = make_world(gravity);
        const cairn_body a = add_cube(world, AT(0, 0.1, 0), 1), b = add_cube(world, AT(0, -1, 0), load);
        join(world,
             trial & 4 ? fixed_def(world, a, b, AT(0, -0.5, 0)) : ball_def(world, a, b, AT(0, -0.5, 0), VEC(1, 0, 0)));
        double amplitude = 0;
        for (int step = 0; step < STEPS; step++) {
            const float y = (float)state_of(world, a).position.y;
            OK(cairn_body_apply_force(world, a, VEC(0, (1 + load) * (gravity - RATE * RATE * y), 0), ZERO));
            run(world, 1);
            amplitude = step < LAST_SWING ? 0 : fmax(amplitude, y);
        }
        assert_near(amplitude, 0.1, 0.005);
        cairn_world_destroy(world);
    }
}

// The load hangs on a sprung slider, or on one that a motor holds still. Returns how much the swing's amplitude grows.
static double growth_through_spring(float hertz, float damping_ratio, float load, float gravity)
{
    cairn_world *world = make_world(gravity);
    const cairn_body a = add_cube(world, AT(0, 0.1, 0), 1), b = add_cube(world, AT(0, -1.4, 0), load);
    const float mass = load / (1 + load), rate = 2 * PI * hertz, stiffness = mass * rate * rate;
    cairn_joint_def def = slider_def(world, a, b, AT(0, -0.5, 0), VEC(0, 1, 0));
    def.linear_motor[0] = (cairn_motor){CAIRN_MOTOR_FORCE, load * gravity / stiffness,      0,
                                        stiffness,         2 * damping_ratio * mass * rate, CAIRN_UNLIMITED};
    join(world, def);
    const float own = (1 + load) * RATE * RATE / 2;
    double first = 0, last = 0;
    for (int step = 0; step < STEPS; step++) {
        const cairn_body_state at_a = state_of(world, a), at_b = state_of(world, b);
        const double y = at_a.position.y, stretch = at_b.position.y - y + 1.5;
        const double twice =
            pow(at_a.velocity.y, 2) + load * pow(at_b.velocity.y, 2) + stiffness * stretch * stretch + own * y * y;
        first += step < 90 ? twice : 0;
        last += step >= STEPS - 90 ? twice : 0;
        OK(cairn_body_apply_force(world, a, VEC(0, (1 + load) * gravity - own * (float)y, 0), ZERO));
        run(world, 1);
    }
    cairn_world_destroy(world);
    return sqrt(last / first);
}

TEST(an_applied_spring_gains_no_energy_through_a_spring_or_a_motor)
{
    for (int trial = 0; trial < 6; trial++) {
        const float gravity = trial & 1 ? (float)GRAVITY : 0, load = (float[]){0.05f, 1, 5}[trial / 2];
        assert_below(growth_through_spring(1, 0, load, gravity), 1.1);
        assert_below(growth_through_spring(8, 0, load, gravity), 1.1);
        assert_below(growth_through_spring(25, 0.3f, load, gravity), 1.1);
        assert_near(growth_through_spring(200, 1, load, gravity), 1, 0.05);
    }
}

TEST(an_applied_torsion_spring_keeps_the_amplitude_of_a_door)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body door = add_box(world, AT(0.5, 0, 0), VEC(0.5f, 1, 0.03f), 12);
    const cairn_joint hinge = join(world, hinge_def(world, WORLD, door, AT(0, 0, 0), VEC(0, 1, 0)));
    const float inertia = 12.0f / 3;
    double amplitude = 0;
    for (int step = 0; step < STEPS; step++) {
        const float angle = joint_state(world, hinge).angles.x - 0.2f;
        OK(cairn_body_apply_force(world, door, ZERO, VEC(0, -inertia * RATE * RATE * angle, 0)));
        run(world, 1);
        amplitude = step < LAST_SWING ? 0 : fmax(amplitude, angle);
    }
    assert_near(amplitude, 0.2, 0.01);
    cairn_world_destroy(world);
}

TEST(gears_that_an_applied_torque_speeds_up_stay_in_mesh)
{
    for (int trial = 0; trial < 3; trial++) {
        static const float masses[] = {0.5f, 10, 200};
        cairn_world *world = make_world(0);
        const cairn_body a = add_ball(world, AT(0, 0, 0), 0.5f, 10),
                         b = add_ball(world, AT(2, 0, 0), 0.5f, masses[trial]);
        const cairn_joint hinge_a = join(world, hinge_def(world, WORLD, a, AT(0, 0, 0), VEC(0, 0, 1))),
                          hinge_b = join(world, hinge_def(world, WORLD, b, AT(2, 0, 0), VEC(0, 0, 1)));
        cairn_coupling_def def;
        cairn_joint gear;
        OK(cairn_coupling_def_gear(world, hinge_a, hinge_b, 1, &def));
        OK(cairn_coupling_create(world, &def, &gear));
        for (int step = 0; step < 60; step++) {
            OK(cairn_body_apply_force(world, a, ZERO, VEC(0, 0, 50)));
            run(world, 1);
            assert_below(joint_state(world, gear).gap, 0.001);
        }
        cairn_world_destroy(world);
    }
}

// They turn fast enough to be checked for a gain of energy, which must allow for the work that is done on them.
TEST(a_torque_or_a_kinematic_bat_gives_welded_bodies_all_their_speed)
{
    for (int batted = 0; batted < 2; batted++) {
        cairn_world *world = make_world(0);
        const cairn_body a = add_cube(world, AT(0, 0, 0), 6), b = add_cube(world, AT(1, 0, 0), 6);
        join(world, fixed_def(world, a, b, AT(0.5, 0, 0)));
        OK(cairn_body_set_velocity(world, a, ZERO, VEC(40, 0, 0)));
        OK(cairn_body_set_velocity(world, b, ZERO, VEC(40, 0, 0)));
        const cairn_body bat = add_ball(world, AT(-3, 0, 0), 1, 1);
        OK(cairn_body_set_type(world, bat, CAIRN_BODY_KINEMATIC));
        OK(cairn_body_set_velocity(world, bat, VEC(batted ? 20 : 0, 0, 0), ZERO));
        for (int step = 0; step < 12; step++) {
            OK(cairn_body_apply_force(world, a, ZERO, VEC(batted ? 0 : 400, 0, 0)));
            run(world, 1);
        }
        if (batted)
            assert_near(state_of(world, b).velocity.x, 21, 1.1); // a blow may come back at a tenth of its speed
        else
            assert_near(state_of(world, b).angular_velocity.x, 40 + 400 * 12 * DT / 2, 0.1);
        cairn_world_destroy(world);
    }
}

TEST(a_breath_of_wind_does_not_damp_a_pendulum)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body bob = add_ball(world, AT(1, 0, 0), 0.1f, 1);
    join(world, hinge_def(world, WORLD, bob, AT(0, 0, 0), VEC(0, 0, 1)));
    for (int step = 0; step < STEPS; step++) {
        OK(cairn_body_apply_force(world, bob, VEC(0.001f, 0, 0), ZERO));
        run(world, 1);
    }
    assert_near(energy_of(world, bob, GRAVITY), 0, 0.01 * GRAVITY);
    cairn_world_destroy(world);
}

// The load is pushed along X, and the rope is plucked along Z.
TEST(a_force_on_a_heavy_load_does_not_set_its_light_chain_ringing)
{
    cairn_world *world = make_world(GRAVITY);
    cairn_body links[13];
    for (int i = 0; i < 13; i++) {
        const bool is_load = i == 12;
        links[i] = add_ball(world, AT(0, -0.3 * (i + 1), 0), is_load ? 0.2f : 0.04f, is_load ? 10 : 0.1f);
        join(world, ball_def(world, i ? links[i - 1] : WORLD, links[i], AT(0, -0.3 * i - 0.15, 0), VEC(1, 0, 0)));
    }
    OK(cairn_body_set_velocity(world, links[5], VEC(0, 0, 0.1f), ZERO));
    for (int step = 0; step < STEPS; step++) {
        const float x = (float)state_of(world, links[12]).position.x - 0.3f;
        OK(cairn_body_apply_force(world, links[12], VEC(-10 * RATE * RATE * x, 0, 0), ZERO));
        run(world, 1);
        assert_near(state_of(world, links[5]).velocity.z, 0, 1);
    }
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_applied_spring_keeps_its_amplitude_with_a_load_that_is_joined_on),
        cmocka_unit_test(an_applied_spring_gains_no_energy_through_a_spring_or_a_motor),
        cmocka_unit_test(an_applied_torsion_spring_keeps_the_amplitude_of_a_door),
        cmocka_unit_test(gears_that_an_applied_torque_speeds_up_stay_in_mesh),
        cmocka_unit_test(a_torque_or_a_kinematic_bat_gives_welded_bodies_all_their_speed),
        cmocka_unit_test(a_breath_of_wind_does_not_damp_a_pendulum),
        cmocka_unit_test(a_force_on_a_heavy_load_does_not_set_its_light_chain_ringing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
