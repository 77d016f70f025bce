// Limits of every sort, and joints on bodies that cannot move every way.
#include "physics/base/trig.h"
#include "tests/joints/rig.h"

static void twist_for(cairn_world *world, cairn_body body, cairn_vec3 force, cairn_vec3 torque, int steps)
{
    for (int step = 0; step < steps; step++) {
        OK(cairn_body_apply_force(world, body, force, torque));
        run(world, 1);
    }
}

static cairn_vec3 unit_axis(int axis, float length)
{
    return VEC(axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0);
}

static cairn_joint_def pinned_at_origin(const cairn_world *world, cairn_body body)
{
    return ball_def(world, WORLD, body, AT(0, 0, 0), VEC(1, 0, 0));
}

TEST(slider_and_hinge_stop_at_both_ends_even_under_a_boundless_motor)
{
    for (int hinge = 0; hinge < 2; hinge++) {
        cairn_world *world = make_world(0);
        const cairn_body body = add_cube(world, AT(1, 0, 0), 2);
        cairn_joint_def def = (hinge ? hinge_def : slider_def)(world, WORLD, body, AT(0, 0, 0), VEC(0, 1, 0));
        *(hinge ? def.angular : def.linear) = (cairn_limit){.min = -0.5f, .max = 4};
        cairn_motor *motor = hinge ? def.angular_motor : def.linear_motor;
        const cairn_joint joint = join(world, def);
        for (int turn = 0; turn < 4; turn++) {
            *motor = (cairn_motor){CAIRN_MOTOR_FORCE, 0, turn % 2 ? -6 : 6, 0, CAIRN_UNLIMITED, CAIRN_UNLIMITED};
            OK(cairn_joint_set_def(world, joint, &def));
            run(world, 90);
            const cairn_joint_state now = joint_state(world, joint);
            assert_near(hinge ? now.angles.x : now.offset.x, turn % 2 ? -0.5f : hinge ? 4 - 2 * PI : 4, 1e-3);
        }
        cairn_world_destroy(world);
    }
}

TEST(rope_is_slack_until_taut_and_does_not_bounce)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body load = add_cube(world, AT(0, -1, 0), 10);
    cairn_joint_def def = rod_def(world, WORLD, load, AT(0, 0, 0), AT(0, -1, 0));
    def.distance = (cairn_limit){.min = 0, .max = 4};
    const cairn_joint joint = join(world, def);
    run(world, 30);
    assert_near(state_of(world, load).velocity.y, -0.5 * GRAVITY, 1e-4);
    run(world, 20);
    for (int step = 0; step < 60; step++) {
        run(world, 1);
        assert_near(state_of(world, load).position.y, -4, 0.005);
    }
    run(world, 300);
    assert_near(joint_state(world, joint).force.y, 10 * GRAVITY, 0.05);
    cairn_world_destroy(world);
}

TEST(soft_limit_gives_by_force_over_stiffness_with_a_motor_beside_it)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body load = add_cube(world, AT(0, 0, 0), 10);
    cairn_joint_def def = slider_def(world, WORLD, load, AT(0, 0, 0), VEC(0, 1, 0));
    def.linear[0] = (cairn_limit){-1, 1, true, 1000, 150};
    const cairn_joint joint = join(world, def);
    run(world, 240);
    assert_near(joint_state(world, joint).offset.x, -1 - 10 * GRAVITY / 1000, 1e-4);
    def.linear_motor[0] = (cairn_motor){CAIRN_MOTOR_FORCE, 0, -1, 0, CAIRN_UNLIMITED, 200};
    OK(cairn_joint_set_def(world, joint, &def));
    run(world, 240);
    assert_near(joint_state(world, joint).offset.x, -1 - (10 * GRAVITY + 200) / 1000, 1e-4);
    cairn_world_destroy(world);
}

TEST(cone_has_its_reach_about_each_axis)
{
    for (int around = 0; around < 3; around++)
        for (int second = 0; second < 2; second++) {
            const int about = second ? (around == 2 ? 1 : 2) : (around == 0 ? 1 : 0);
            cairn_world *world = make_world(0);
            const cairn_body body = add_cube(world, AT(0, 0, 0), 6);
            cairn_joint_def def = pinned_at_origin(world, body);
            def.swing.max = 0.8f;
            def.swing_axes = CAIRN_AXES_XYZ & ~(1U << around);
            def.swing_ratio = 0.5f;
            const cairn_joint joint = join(world, def);
            twist_for(world, body, ZERO, unit_axis(about, -5), 90);
            assert_near(vec_dot(vec_from_api(joint_state(world, joint).angles), vec_from_api(unit_axis(about, 1))),
                        second ? -0.4 : -0.8, 0.002);
            cairn_world_destroy(world);
        }
}

// With no friction the body slides round the rim, which only a true normal lets it do without gaining energy.
TEST(body_rattles_inside_an_elliptical_cone_and_gains_nothing)
{
    uint64_t seed = 5;
    for (int trial = 0; trial < 10; trial++) {
        cairn_world *world = make_world(0);
        const cairn_body body = add_box(world, AT(0.5, 0, 0), VEC(0.5f, 0.2f, 0.2f), 3);
        cairn_joint_def def = pinned_at_origin(world, body);
        def.swing.max = 1;
        def.swing_ratio = 0.4f;
        def.angular[0] = (cairn_limit){.min = -0.3f, .max = 0.7f};
        const cairn_joint joint = join(world, def);
        OK(cairn_body_apply_impulse(world, body, VEC(0, random_between(&seed, -9, 9), random_between(&seed, -9, 9)),
                                    VEC(random_between(&seed, -0.3f, 0.3f), 0, 0)));
        run(world, 2);
        const double energy = energy_of(world, body, 0);
        for (int step = 0; step < 200; step++) {
            run(world, 1);
            const Vec3 axis = quat_rotate(quat_from_api(state_of(world, body).rotation), (Vec3){1, 0, 0});
            const float sine = hypotf(axis.y, axis.z) + 1e-9f;
            assert_below(atan2f(sine, axis.x) * hypotf(axis.z, axis.y / 0.4f) / sine, 1.02);
            assert_between(joint_state(world, joint).angles.x, -0.32, 0.72);
            assert_below(energy_of(world, body, 0), 1.01 * energy);
        }
        cairn_world_destroy(world);
    }
}

TEST(coupled_limits_bound_a_cylinder_and_the_whole_turn)
{
    cairn_world *world = make_world(0);
    const cairn_body body = add_cube(world, AT(0, 0, 0), 6);
    cairn_joint_def def = cairn_joint_defaults(WORLD, body);
    def.distance.max = 0.5f;
    def.distance_axes = CAIRN_AXES_XZ;
    def.swing.max = 0.6f;
    def.swing_axes = CAIRN_AXES_XYZ;
    const cairn_joint joint = join(world, def);
    twist_for(world, body, VEC(30, 6, -40), VEC(2, 1, 2), 120);
    const cairn_joint_state now = joint_state(world, joint);
    assert_near(now.offset.x, 0.3, 0.001);
    assert_near(now.offset.y, 2 * (1 + 1 / 120.0), 0.01); // as semi-implicit Euler has it
    assert_near(now.offset.z, -0.4, 0.001);
    assert_near(vec_length(quat_to_turn(quat_from_api(now.frame_b.rotation))), 0.6, 0.001);
    cairn_world_destroy(world);
}

TEST(axes_lock_at_any_value_and_coupled_zeros_lock_each_axis)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body body = add_cube(world, AT(0, 0, 0), 6);
    cairn_joint_def def = cairn_joint_defaults(WORLD, body);
    def.linear[1] = (cairn_limit){.min = 1, .max = 1};
    def.distance.max = def.swing.max = 0;
    def.distance_axes = def.swing_axes = CAIRN_AXES_XZ;
    def.angular[1] = (cairn_limit){.min = 2, .max = 2};
    const cairn_joint joint = join(world, def);
    twist_for(world, body, VEC(10, 0, 10), VEC(1, 1, 1), 240);
    const cairn_joint_state now = joint_state(world, joint);
    assert_below(length_of(VEC(now.offset.x, now.offset.y - 1, now.offset.z)), 1e-3);
    assert_below(length_of(VEC(now.angles.x, now.angles.y - 2, now.angles.z)), 1e-3);
    cairn_world_destroy(world);
}

TEST(three_motors_reach_any_pose)
{
    uint64_t seed = 8;
    for (int trial = 0; trial < 20; trial++) {
        cairn_world *world = make_world(0);
        const cairn_body body = add_box(world, AT(0.5, 0, 0), VEC(0.5f, 0.1f, 0.1f), 3);
        cairn_joint_def def = pinned_at_origin(world, body);
        for (int i = 0; i < 3; i++)
            def.angular_motor[i] =
                (cairn_motor){CAIRN_MOTOR_ACCELERATION, random_between(&seed, -1.5f, 1.5f), 0, 4000, 400, 1e4f};
        const cairn_joint joint = join(world, def);
        run(world, 240);
        const cairn_vec3 angles = joint_state(world, joint).angles;
        assert_near(angles.x, def.angular_motor[0].position, 0.003);
        assert_near(angles.y, def.angular_motor[1].position, 0.003);
        assert_near(angles.z, def.angular_motor[2].position, 0.003);
        cairn_world_destroy(world);
    }
}

TEST(fast_wheel_stays_on_its_turning_axle)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body car = add_cube(world, AT(0, 0, 0), 1),
                     wheel = add_box(world, AT(1, 0, 0), VEC(0.1f, 0.3f, 0.3f), 20);
    OK(cairn_body_set_type(world, car, CAIRN_BODY_KINEMATIC));
    OK(cairn_body_set_velocity(world, car, ZERO, VEC(0, 0.5f, 0)));
    cairn_joint_def def = hinge_def(world, car, wheel, AT(1, 0, 0), VEC(1, 0, 0));
    def.angular_motor[0] = (cairn_motor){CAIRN_MOTOR_FORCE, 0, 150, 0, CAIRN_UNLIMITED, 200};
    const cairn_joint joint = join(world, def);
    for (int step = 0; step < 400; step++) {
        run(world, 1);
        const cairn_joint_state now = joint_state(world, joint);
        const Quat turn =
            quat_mul(quat_conjugate(quat_from_api(now.frame_a.rotation)), quat_from_api(now.frame_b.rotation));
        assert_below(2 * hypotf(turn.v.y, turn.v.z), 0.03);
    }
    assert_near(length_of(state_of(world, wheel).angular_velocity), 150, 0.5);
    cairn_world_destroy(world);
}

TEST(steered_wheel_keeps_its_angle_as_it_spins)
{
    for (int axle = 0; axle < 3; axle++) {
        const int steer = (axle + 2) % 3;
        cairn_world *world = make_world(GRAVITY);
        const cairn_body wheel = add_cube(world, AT(0, 0, 0), 6);
        cairn_joint_def def = fixed_def(world, WORLD, wheel, AT(0, 0, 0));
        def.angular[axle] = (cairn_limit){.min = -CAIRN_UNLIMITED, .max = CAIRN_UNLIMITED};
        def.angular[steer] = (cairn_limit){.min = -0.5f, .max = 0.5f};
        def.angular_motor[axle] = (cairn_motor){CAIRN_MOTOR_FORCE, 0, 20, 0, CAIRN_UNLIMITED, 100};
        def.angular_motor[steer] = (cairn_motor){CAIRN_MOTOR_FORCE, 0.7f, 0, 1000, 100, 500};
        const cairn_joint joint = join(world, def);
        run(world, 90);
        const Vec3 about = vec_from_api(unit_axis(steer, 1));
        const Vec3 spin = quat_rotate(quat_from_axis_angle(about, 0.5f), vec_from_api(unit_axis(axle, 20)));
        for (int step = 0; step < 60; step++) {
            run(world, 1);
            assert_near(vec_dot(vec_from_api(joint_state(world, joint).angles), about), 0.5, 0.002);
            assert_below(vec_length(vec_sub(vec_from_api(state_of(world, wheel).angular_velocity), spin)), 0.05);
        }
        cairn_world_destroy(world);
    }
}

TEST(chain_with_friction_in_its_hinges_holds_itself_out)
{
    cairn_world *world = make_world(GRAVITY);
    allow_sleep(world);
    cairn_body last = WORLD;
    for (int i = 0; i < 6; i++) {
        const cairn_body link = add_box(world, AT(i + 0.5, 0, 0), VEC(0.45f, 0.1f, 0.1f), 1);
        cairn_joint_def def = hinge_def(world, last, link, AT(i, 0, 0), VEC(0, 0, 1));
        def.angular_motor[0] = (cairn_motor){CAIRN_MOTOR_FORCE, 0, 0, 0, CAIRN_UNLIMITED, 500};
        join(world, def);
        last = link;
    }
    run(world, 600);
    assert_true(state_of(world, last).asleep);
    assert_near(state_of(world, last).position.y, 0, 0.05 * 6); // it gives a little, as a beam would, and then holds
    cairn_world_destroy(world);
}

TEST(flat_world_pendulum_swings_as_a_free_one)
{
    double x[2][3];
    for (int flat = 0; flat < 2; flat++)
        for (int kind = 0; kind < 3; kind++) {
            cairn_world *world = make_world(GRAVITY);
            const cairn_body bob = add_cube(world, AT(2, 0, 0), 1);
            OK(cairn_body_set_flags(world, bob, CAIRN_BODY_LOCK_Z | CAIRN_BODY_LOCK_TURN_X | CAIRN_BODY_LOCK_TURN_Y,
                                    flat));
            cairn_joint_def def = (kind ? hinge_def : ball_def)(world, WORLD, bob, AT(0, 0, 0), VEC(0, 0, 1));
            def.linear[0].max = kind == 2 ? 1 : 0;
            join(world, def);
            run(world, 100);
            x[flat][kind] = state_of(world, bob).position.x;
            assert_near(x[flat][kind], x[0][0], 0.002);
            cairn_world_destroy(world);
        }
    assert_below(x[0][0], -1.9);
}

TEST(joint_cannot_move_a_body_along_a_locked_axis)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body body = add_cube(world, AT(0, 0, 0), 1);
    OK(cairn_body_set_flags(
        world, body, CAIRN_BODY_LOCK_X | CAIRN_BODY_LOCK_TURN_X | CAIRN_BODY_LOCK_TURN_Y | CAIRN_BODY_LOCK_TURN_Z,
        true));
    const cairn_joint joint = join(world, fixed_def(world, WORLD, body, AT(0, 1, 0)));
    OK(cairn_joint_set_target(world, joint, AT(1, 2, 0)));
    run(world, 240);
    assert_near(state_of(world, body).position.x, 0, 0);
    assert_near(state_of(world, body).position.y, 1, 0.003);
    assert_near(length_of(joint_state(world, joint).force), GRAVITY, 0.01);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slider_and_hinge_stop_at_both_ends_even_under_a_boundless_motor),
        cmocka_unit_test(rope_is_slack_until_taut_and_does_not_bounce),
        cmocka_unit_test(soft_limit_gives_by_force_over_stiffness_with_a_motor_beside_it),
        cmocka_unit_test(cone_has_its_reach_about_each_axis),
        cmocka_unit_test(body_rattles_inside_an_elliptical_cone_and_gains_nothing),
        cmocka_unit_test(coupled_limits_bound_a_cylinder_and_the_whole_turn),
        cmocka_unit_test(axes_lock_at_any_value_and_coupled_zeros_lock_each_axis),
        cmocka_unit_test(three_motors_reach_any_pose),
        cmocka_unit_test(fast_wheel_stays_on_its_turning_axle),
        cmocka_unit_test(steered_wheel_keeps_its_angle_as_it_spins),
        cmocka_unit_test(chain_with_friction_in_its_hinges_holds_itself_out),
        cmocka_unit_test(flat_world_pendulum_swings_as_a_free_one),
        cmocka_unit_test(joint_cannot_move_a_body_along_a_locked_axis),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
