// Motors that are given a pose, and friction.
#include "physics/base/trig.h"
#include "tests/joints/rig.h"

static const cairn_motor servo = {CAIRN_MOTOR_ACCELERATION, 0, 0, 10000, 600, 300};

// Spread evenly over the sphere.
static Vec3 direction_number(int index, int count)
{
    const double y = 1 - (2 * index + 1.0) / count, ring = sqrt(1 - y * y);
    return (Vec3){(float)(ring * cos(2.4 * index)), (float)y, (float)(ring * sin(2.4 * index))};
}

static double angle_between(Quat a, cairn_quat b)
{
    return vec_length(quat_to_turn(quat_mul(quat_conjugate(a), quat_from_api(b))));
}

static cairn_body add_limb(cairn_world *world)
{
    return add_box(world, AT(0.2, 0, 0), VEC(0.2f, 0.04f, 0.04f), 2.5f);
}

static cairn_joint_def driven_to(cairn_joint_def def, Quat target)
{
    def.target_rotation = quat_to_api(target);
    for (int i = 0; i < 3; i++)
        def.angular_motor[i] = servo;
    return def;
}

TEST(motors_reach_any_pose_from_a_quaternion_or_from_three_twists_whichever_body_is_a)
{
    static const float angles[] = {1, 2.4f, 3, PI};
    for (int trial = 0; trial < 96; trial++) {
        cairn_world *world = make_world(0);
        const cairn_body limb = add_limb(world);
        const bool flipped = trial & 4, by_twists = trial & 8 && trial % 4 < 3;
        const Quat pose = quat_from_axis_angle(direction_number(trial, 96), angles[trial % 4]);
        cairn_joint_def def =
            driven_to(ball_def(world, flipped ? limb : WORLD, flipped ? WORLD : limb, AT(0, 0, 0), VEC(1, 0, 0)), pose);
        def.swing_axes = trial & 16 ? CAIRN_AXES_XY : CAIRN_AXES_YZ;
        for (int i = 0; by_twists && i < 3; i++) {
            def.target_rotation = (cairn_quat){0, 0, 0, 0};
            def.angular_motor[i].position = 2 * atanf(vec_at(pose.v, i) / pose.w);
        }
        join(world, def);
        run(world, 90);
        assert_near(angle_between(flipped ? quat_conjugate(pose) : pose, state_of(world, limb).rotation), 0, 0.005);
        assert_near(length_of(state_of(world, limb).angular_velocity), 0, 0.01);
        cairn_world_destroy(world);
    }
}

TEST(a_target_beyond_the_limits_gives_the_nearest_pose_within_them)
{
    for (int trial = 0; trial < 20; trial++) {
        cairn_world *world = make_world(0);
        const cairn_body limb = add_limb(world);
        const Vec3 across = {0, cosf((float)trial), sinf((float)trial)}, along = {1, 0, 0};
        const float swing = trial & 1 ? 2 : 0.9f, twist = trial & 2 ? -1 : 0.3f;
        cairn_joint_def def =
            driven_to(ball_def(world, WORLD, limb, AT(0, 0, 0), VEC(1, 0, 0)),
                      quat_mul(quat_from_axis_angle(across, swing), quat_from_axis_angle(along, twist)));
        def.swing.max = 1.2f;
        def.angular[0] = (cairn_limit){.min = -0.5f, .max = 0.5f};
        join(world, def);
        run(world, 90);
        const Quat nearest = quat_mul(quat_from_axis_angle(across, fminf(swing, 1.2f)),
                                      quat_from_axis_angle(along, fmaxf(twist, -0.5f)));
        assert_near(angle_between(nearest, state_of(world, limb).rotation), 0, 0.01);
        cairn_world_destroy(world);
    }
}

TEST(a_hinge_takes_the_part_of_its_target_that_it_can_and_goes_the_way_that_its_range_allows)
{
    cairn_world *world = make_world(0);
    const cairn_body limb = add_limb(world);
    const Quat twist = quat_from_axis_angle((Vec3){1, 0, 0}, 3.8f), tilt = quat_from_axis_angle((Vec3){0, 1, 0}, 0.2f);
    cairn_joint_def def = driven_to(hinge_def(world, WORLD, limb, AT(0, 0, 0), VEC(0, 0, 1)), quat_mul(tilt, twist));
    def.angular[0] = (cairn_limit){.min = 0, .max = 4};
    const cairn_joint hinge = join(world, def);
    run(world, 90);
    assert_near(joint_state(world, hinge).angles.x, 3.8 - 2 * PI, 0.005);
    cairn_world_destroy(world);
}

// Each half swing is shorter than the last by twice the friction over the stiffness.
TEST(a_spring_with_friction_loses_the_coulomb_amplitude_and_then_sticks)
{
    cairn_world *world = make_world(0);
    const cairn_body block = add_cube(world, AT(0, 0, 0), 1);
    cairn_joint_def def = slider_def(world, WORLD, block, AT(0, 0, 0), VEC(1, 0, 0));
    def.linear_motor[0] =
        (cairn_motor){CAIRN_MOTOR_FORCE, .position = 1, .stiffness = 40, .max_force = CAIRN_UNLIMITED};
    def.linear[0] = (cairn_limit){.min = -1, .max = 3};
    def.linear_friction[0] = 6;
    join(world, def);
    run(world, 30); // half a period
    assert_near(state_of(world, block).position.x, 1.7, 0.005);
    run(world, 300);
    assert_near(state_of(world, block).position.x, 1.1, 0.005);
    assert_near(state_of(world, block).velocity.x, 0, 1e-4);
    cairn_world_destroy(world);
}

// Six links of 1 m and 1 kg put 177 N m on the first hinge.
static double droop_of_chain(float friction, bool by_motor, int steps)
{
    cairn_world *world = make_world(GRAVITY);
    cairn_body link = WORLD;
    for (int i = 0; i < 6; i++) {
        const cairn_body next = add_box(world, AT(i + 0.5, 0, 0), VEC(0.5f, 0.05f, 0.05f), 1);
        cairn_joint_def def = hinge_def(world, link, next, AT(i, 0, 0), VEC(0, 0, 1));
        if (by_motor)
            def.angular_motor[0] = (cairn_motor){CAIRN_MOTOR_FORCE, .damping = CAIRN_UNLIMITED, .max_force = friction};
        else
            def.angular_friction[0] = friction;
        join(world, def);
        link = next;
    }
    run(world, steps);
    const double droop = -state_of(world, link).position.y;
    cairn_world_destroy(world);
    return droop;
}

TEST(a_level_chain_stays_level_if_its_friction_is_enough)
{
    assert_near(droop_of_chain(1000, false, 600), 0, 0.01);
    assert_near(droop_of_chain(1000, true, 600), 0, 0.01);
    assert_near(droop_of_chain(200, false, 1800), droop_of_chain(200, false, 300), 0.001);
    assert_true(droop_of_chain(150, false, 600) > 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(motors_reach_any_pose_from_a_quaternion_or_from_three_twists_whichever_body_is_a),
        cmocka_unit_test(a_target_beyond_the_limits_gives_the_nearest_pose_within_them),
        cmocka_unit_test(a_hinge_takes_the_part_of_its_target_that_it_can_and_goes_the_way_that_its_range_allows),
        cmocka_unit_test(a_spring_with_friction_loses_the_coulomb_amplitude_and_then_sticks),
        cmocka_unit_test(a_level_chain_stays_level_if_its_friction_is_enough),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
