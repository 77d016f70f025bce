// Joints against the formulas of mechanics.
#include "tests/joints/rig.h"

typedef struct Swing {
    double period;       // s
    double first, decay; // the first crest, and the logarithm of one crest over the next
} Swing;

// Follows the body's x about `rest` for ten seconds.
static Swing watch_swing(cairn_world *world, cairn_body body, double rest)
{
    double before = state_of(world, body).position.x - rest, first_rise = 0, last_rise = 0, crests[64] = {0};
    int rises = 0;
    for (int step = 0; step < 600; step++) {
        run(world, 1);
        const double x = state_of(world, body).position.x - rest;
        if (before < 0 && x >= 0) {
            last_rise = (step + before / (before - x)) * DT;
            first_rise = rises++ ? first_rise : last_rise;
        }
        assert_below(rises, 63);
        crests[rises] = fmax(crests[rises], x);
        before = x;
    }
    assert_above(rises, 3);
    return (Swing){(last_rise - first_rise) / (rises - 1), crests[1], log(crests[1] / crests[rises - 1]) / (rises - 2)};
}

TEST(pendulum_has_its_period_on_every_kind_of_joint_near_and_far)
{
    const double angle = 0.2, pi = PI;
    for (int variant = 0; variant < 24; variant++) {
        const int kind = variant % 3;
        const double far = variant / 3 % 2 ? 5e5 : 0, radius = variant / 12 ? 0.01 : 0.3;
        cairn_world *world = make_world(GRAVITY);
        const cairn_position pivot = AT(far, far, -far), at = AT(far + sin(angle), far - cos(angle), -far);
        const cairn_body bob = add_ball(world, at, (float)radius, 2);
        const cairn_body a = variant / 6 % 2 ? bob : WORLD, b = variant / 6 % 2 ? WORLD : bob;
        const cairn_joint joint =
            join(world, kind == 0   ? ball_def(world, a, b, pivot, VEC(1, 0, 0))
                        : kind == 1 ? hinge_def(world, a, b, pivot, VEC(0, 0, 1))
                                    : rod_def(world, a, b, a.stamp ? at : pivot, a.stamp ? pivot : at));
        const double length = 1 + (kind == 2 ? 0 : 0.4 * radius * radius); // on a rod the bob does not turn
        const Swing swing = watch_swing(world, bob, far);
        assert_near(swing.period, 2 * pi * sqrt(length / GRAVITY) * (1 + angle * angle / 16), 0.002);
        assert_near(swing.first, sin(angle), 0.002);
        assert_near(swing.decay, 0, 0.002);
        assert_below(joint_state(world, joint).gap, 5e-4);
        cairn_world_destroy(world);
    }
}

TEST(spring_has_its_frequency_and_damping)
{
    const float mass = 4, omega = 8;
    for (int variant = 0; variant < 8; variant++) {
        const float zeta = variant / 4 ? 0.05f : 0, stiffness = mass * omega * omega, damping = 2 * zeta * mass * omega;
        cairn_world *world = make_world(0);
        const cairn_body body = add_cube(world, AT(2.5, 0, 0), mass);
        cairn_joint_def def = slider_def(world, WORLD, body, AT(2.5, 0, 0), VEC(1, 0, 0));
        def.frame_a.position.x = 0;
        if (variant % 4 == 0) {
            def = rod_def(world, WORLD, body, AT(0, 0, 0), AT(2.5, 0, 0));
            def.distance = (cairn_limit){2, 2, true, stiffness, damping};
        } else if (variant % 4 == 1) {
            def.linear[0] = (cairn_limit){2, 2, true, stiffness, damping};
        } else if (variant % 4 == 2) {
            def.linear_motor[0] = (cairn_motor){CAIRN_MOTOR_FORCE, 2, 0, stiffness, damping, CAIRN_UNLIMITED};
        } else {
            def.linear_motor[0] = (cairn_motor){CAIRN_MOTOR_ACCELERATION, 2, 0, stiffness / mass, damping / mass, 1e6f};
        }
        join(world, def);
        const Swing swing = watch_swing(world, body, 2);
        const double period = 2 * PI / (omega * sqrtf(1 - zeta * zeta));
        assert_near(swing.period, period, 0.003 * period);
        assert_near(swing.decay, zeta * omega * period, 0.006);
        cairn_world_destroy(world);
    }
}

TEST(acceleration_motor_sees_the_inertia_about_the_hinge)
{
    cairn_world *world = make_world(0);
    const cairn_body bob = add_ball(world, AT(0, -2, 0), 0.1f, 30);
    cairn_joint_def def = hinge_def(world, WORLD, bob, AT(0, 0, 0), VEC(0, 0, 1));
    def.angular_motor[0] = (cairn_motor){CAIRN_MOTOR_ACCELERATION, -0.3f, 0, 25, 0, CAIRN_UNLIMITED};
    join(world, def);
    assert_near(watch_swing(world, bob, 2 * sin(-0.3)).period, 2 * PI / 5, 0.005);
    cairn_world_destroy(world);
}

TEST(motor_holds_its_speed_under_load)
{
    for (int flipped = 0; flipped < 2; flipped++) {
        cairn_world *world = make_world(GRAVITY);
        const cairn_body arm = add_box(world, AT(1, 0, 0), VEC(1, 0.1f, 0.1f), 5);
        cairn_joint_def def = hinge_def(world, flipped ? arm : WORLD, flipped ? WORLD : arm, AT(0, 0, 0), VEC(0, 0, 1));
        def.angular_motor[0] = (cairn_motor){CAIRN_MOTOR_FORCE, 0, 2, 0, CAIRN_UNLIMITED, 1000};
        const cairn_joint joint = join(world, def);
        run(world, 10);
        for (int step = 0; step < 400; step++) {
            run(world, 1);
            assert_near(state_of(world, arm).angular_velocity.z, flipped ? -2 : 2, 1e-3);
            assert_below(joint_state(world, joint).gap, 1e-3);
        }
        cairn_world_destroy(world);
    }
}

TEST(motor_stalls_at_its_torque)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body bob = add_ball(world, AT(0, -1, 0), 0.2f, 4);
    OK(cairn_body_set_damping(world, bob, 4, 4));
    cairn_joint_def def = hinge_def(world, WORLD, bob, AT(0, 0, 0), VEC(0, 0, 1));
    def.angular_motor[0] = (cairn_motor){CAIRN_MOTOR_FORCE, 0, 5, 0, CAIRN_UNLIMITED, 20};
    const cairn_joint joint = join(world, def);
    run(world, 400);
    assert_near(joint_state(world, joint).torque.z, 20, 0.01);
    assert_near(joint_state(world, joint).angles.x, asin(20 / (4 * GRAVITY)), 0.002);
    cairn_world_destroy(world);
}

TEST(capped_motor_spins_a_wheel_up_at_torque_over_inertia)
{
    cairn_world *world = make_world(0);
    const cairn_body wheel = add_cube(world, AT(0, 0, 0), 6); // 1 kg m^2
    cairn_joint_def def = hinge_def(world, WORLD, wheel, AT(0, 0, 0), VEC(1, 2, -2));
    def.angular_motor[0] = (cairn_motor){CAIRN_MOTOR_FORCE, 0, 100, 0, CAIRN_UNLIMITED, 3};
    join(world, def);
    run(world, 120);
    assert_near(length_of(state_of(world, wheel).angular_velocity), 6, 0.01);
    assert_near(state_of(world, wheel).angular_velocity.y, 4, 0.01);
    cairn_world_destroy(world);
}

TEST(hanging_load_pulls_with_its_weight)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body hook = add_ball(world, AT(0, -1, 0), 0.3f, 1), load = add_cube(world, AT(0, -3, 0), 200);
    const cairn_joint upper = join(world, ball_def(world, WORLD, hook, AT(0, 0, 0), VEC(1, 0, 0))),
                      lower = join(world, rod_def(world, load, hook, AT(0, -2.5, 0), AT(0, -1.3, 0)));
    run(world, 180);
    assert_near(joint_state(world, upper).force.y, 201 * GRAVITY, 2);
    assert_near(joint_state(world, lower).force.y, -200 * GRAVITY, 2);
    assert_near(state_of(world, load).position.y, -3, 0.005);
    cairn_world_destroy(world);
}

TEST(cantilever_bears_weight_times_arm)
{
    for (int flipped = 0; flipped < 2; flipped++) {
        cairn_world *world = make_world(GRAVITY);
        const cairn_body wall = add_cube(world, AT(-9, 4, 0), 0), load = add_cube(world, AT(3, 0, 0), 10);
        const cairn_joint joint =
            join(world, fixed_def(world, flipped ? load : wall, flipped ? wall : load, AT(0, 0, 0)));
        run(world, 60);
        const double on_b = flipped ? -10 * GRAVITY : 10 * GRAVITY;
        assert_near(joint_state(world, joint).force.y, on_b, 0.05);
        assert_near(joint_state(world, joint).torque.z, 3 * on_b, 0.2);
        assert_near(state_of(world, load).position.y, 0, 1e-3);
        cairn_world_destroy(world);
    }
}

TEST(whirled_weight_keeps_its_radius_and_speed)
{
    for (int kind = 0; kind < 4; kind++) {
        cairn_world *world = make_world(0);
        const cairn_body bob = add_ball(world, AT(1, 0, 0), 0.2f, 3);
        OK(cairn_body_set_velocity(world, bob, VEC(0, 30, 0), VEC(0, 0, 30)));
        cairn_joint_def def = kind == 0   ? rod_def(world, WORLD, bob, AT(0, 0, 0), AT(1, 0, 0))
                              : kind == 1 ? ball_def(world, WORLD, bob, AT(0, 0, 0), VEC(0, 0, 1))
                                          : hinge_def(world, bob, WORLD, AT(0, 0, 0), VEC(0, 0, 1));
        if (kind == 3)
            def.linear[0].max = 1;
        const cairn_joint joint = join(world, def);
        run(world, 300);
        assert_below(joint_state(world, joint).gap, 0.003);
        assert_near(length_of(state_of(world, bob).velocity), 30, 0.3);
        assert_near(length_of(joint_state(world, joint).force), 3 * 900, 60);
        cairn_world_destroy(world);
    }
}

TEST(bead_slides_out_along_a_turning_rod)
{
    cairn_world *world = make_world(0);
    const cairn_body hub = add_ball(world, AT(0, 0, 0), 0.1f, 1), bead = add_ball(world, AT(1, 0, 0), 0.2f, 1);
    OK(cairn_body_set_type(world, hub, CAIRN_BODY_KINEMATIC));
    OK(cairn_body_set_velocity(world, hub, ZERO, VEC(0, 0, 2)));
    OK(cairn_body_set_velocity(world, bead, VEC(0, 2, 0), VEC(0, 0, 2)));
    const cairn_joint joint = join(world, slider_def(world, hub, bead, AT(1, 0, 0), VEC(1, 0, 0)));
    run(world, 60);
    assert_near(1 + joint_state(world, joint).offset.x, cosh(2), 0.03);
    assert_below(joint_state(world, joint).gap, 1e-3);
    cairn_world_destroy(world);
}

TEST(drag_brings_a_point_to_its_target)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body crate = add_cube(world, AT(0, 0, 0), 50);
    cairn_joint_def def;
    OK(cairn_joint_def_drag(world, crate, AT(0.5, 0.5, 0.5), &def));
    const cairn_joint joint = join(world, def);
    OK(cairn_joint_set_target(world, joint, AT(4, 3, -2)));
    run(world, 600);
    const cairn_joint_state now = joint_state(world, joint);
    assert_near(now.frame_b.position.x, 4, 0.002);
    assert_near(now.frame_b.position.y, 3 - 50 * GRAVITY / def.linear_motor[1].stiffness, 0.002);
    assert_near(state_of(world, crate).position.y, now.frame_b.position.y - sqrt(0.75), 0.01);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pendulum_has_its_period_on_every_kind_of_joint_near_and_far),
        cmocka_unit_test(spring_has_its_frequency_and_damping),
        cmocka_unit_test(acceleration_motor_sees_the_inertia_about_the_hinge),
        cmocka_unit_test(motor_holds_its_speed_under_load),
        cmocka_unit_test(motor_stalls_at_its_torque),
        cmocka_unit_test(capped_motor_spins_a_wheel_up_at_torque_over_inertia),
        cmocka_unit_test(hanging_load_pulls_with_its_weight),
        cmocka_unit_test(cantilever_bears_weight_times_arm),
        cmocka_unit_test(whirled_weight_keeps_its_radius_and_speed),
        cmocka_unit_test(bead_slides_out_along_a_turning_rod),
        cmocka_unit_test(drag_brings_a_point_to_its_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
