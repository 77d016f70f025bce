// The public files with joints. In each test file, node 3 is a cube that the joint of node 1 holds to a static one.
#include "tests/gltf/public_files.h"

enum { JOINT = 1, CUBE_NODE = 3 };

static cairn_vec3 cube_point(const Stage *stage, cairn_vec3 local)
{
    const cairn_body_state cube = state_of(stage, CUBE_NODE);
    const cairn_vec3 arm = rotated(cube.rotation, local);
    return (cairn_vec3){(float)cube.position.x + arm.x, (float)cube.position.y + arm.y, (float)cube.position.z + arm.z};
}

TEST(a_fixed_joint_holds_still)
{
    Stage stage = load_public_test("Joint", 0);
    run_steps(&stage, 180);
    assert_xyz(state_of(&stage, CUBE_NODE).position, 0, -1, 0, 0.002);
    assert_xyz(state_of(&stage, CUBE_NODE).rotation, 0, 0, 0, 0.002);
    stage_close(&stage);
}

// The cube swings about its corner, and about `axis` alone unless that is zero. Its centre must pass through the lowest
// point that this leaves it, `reach` below the corner.
static void assert_swings(int number, cairn_vec3 axis, double reach)
{
    Stage stage = load_public_test("Joint", number);
    double lowest = 0;
    for (int step = 0; step < 180; step++) {
        run_steps(&stage, 1);
        assert_xyz(cube_point(&stage, (cairn_vec3){0.5f, 0.5f, 0.5f}), 0.5, -0.5, 0.5, 0.003);
        assert_xyz(rotated(state_of(&stage, CUBE_NODE).rotation, axis), axis.x, axis.y, axis.z, 0.003);
        lowest = fmin(lowest, state_of(&stage, CUBE_NODE).position.y);
    }
    assert_near(lowest, -0.5 - reach, 0.005);
    stage_close(&stage);
}

TEST(a_ball_joint_swings_about_the_corner)
{
    assert_swings(1, (cairn_vec3){0, 0, 0}, sqrt(0.75));
}

TEST(hinges_turn_about_their_frames_axes)
{
    assert_swings(2, (cairn_vec3){1, 0, 0}, sqrt(0.5));
    assert_swings(3, (cairn_vec3){0, 0, 1}, sqrt(0.5));
    assert_swings(4, (cairn_vec3){0, 0, 1}, sqrt(0.5));
}

TEST(a_slider_collides_only_when_asked_to)
{
    for (int number = 5; number <= 6; number++) {
        Stage stage = load_public_test("Joint", number);
        run_steps(&stage, 240);
        const double along = (number == 5 ? -2 : 1) * sqrt(0.5);
        assert_xyz(state_of(&stage, CUBE_NODE).position, -along, along, 0, 0.005);
        stage_close(&stage);
    }
}

TEST(a_rope_goes_taut_and_no_further)
{
    Stage stage = load_public_test("Joint", 7);
    double longest = 0;
    for (int step = 0; step < 300; step++) {
        run_steps(&stage, 1);
        const cairn_vec3 end = cube_point(&stage, (cairn_vec3){0.5f, 0.5f, 0.5f});
        longest = fmax(longest, length_of((cairn_vec3){end.x, end.y + 0.5f, end.z}));
    }
    assert_near(longest, 1, 0.005);
    stage_close(&stage);
}

TEST(an_offset_centre_of_mass_swings_about_the_hinge)
{
    Stage stage = load_public_test("Joint", 8);
    double lowest = 0;
    for (int step = 0; step < 180; step++) {
        run_steps(&stage, 1);
        const cairn_body_state cube = state_of(&stage, CUBE_NODE);
        assert_xyz(cube.position, 1, 0, 0, 0.003);
        assert_xyz(rotated(cube.rotation, (cairn_vec3){1, 0, 0}), 1, 0, 0, 0.003);
        lowest = fmin(lowest, cube.center_of_mass.y);
    }
    assert_near(lowest, -0.25, 0.003);
    stage_close(&stage);
}

TEST(an_angular_drive_has_a_time_constant_of_one_second)
{
    Stage stage = load_public_test("Joint", 9);
    for (int seconds = 1; seconds <= 5; seconds++) {
        run_steps(&stage, 60);
        assert_xyz(state_of(&stage, CUBE_NODE).angular_velocity, 1.5708 * (1 - exp(-seconds)), 0, 0, 0.01);
    }
    stage_close(&stage);
}

TEST(a_spring_drive_settles_where_it_carries_the_weight)
{
    Stage stage = load_public_test("Joint", 10);
    run_steps(&stage, 900);
    assert_xyz(state_of(&stage, CUBE_NODE).position, 0, 2 - 9.81 / 100, 0, 0.002);
    stage_close(&stage);
}

static void assert_within_limits(const Stage *stage, cairn_joint joint)
{
    cairn_joint_def def;
    cairn_joint_state state;
    assert_int_equal(cairn_joint_get_def(stage->world, joint, &def), CAIRN_OK);
    assert_int_equal(cairn_joint_get_state(stage->world, joint, &state), CAIRN_OK);
    const float offsets[] = {state.offset.x, state.offset.y, state.offset.z};
    const float angles[] = {state.angles.x, state.angles.y, state.angles.z};
    for (int axis = 0; axis < 3; axis++) {
        assert_between(offsets[axis], def.linear[axis].min - 0.01, def.linear[axis].max + 0.01);
        assert_between(angles[axis], def.angular[axis].min - 0.03, def.angular[axis].max + 0.03);
    }
}

TEST(joint_limits_hold_and_drives_reach_their_targets)
{
    Stage stage = load_sample("JointTypes", "gltf");
    const cairn_gltf_contents contents = cairn_gltf_get_contents(stage.gltf);
    assert_int_equal(contents.joint_count, 11);
    double mean_lift = 0;
    for (int step = 0; step < 600; step++) {
        run_steps(&stage, 1);
        for (uint32_t i = 0; i < contents.joint_count; i++)
            assert_within_limits(&stage, contents.joints[i].joint);
        mean_lift += joint_state_of(&stage, 51).offset.y / 600;
    }
    assert_xyz(state_of(&stage, 47).angular_velocity, 0, 0, -1.57, 0.03);
    assert_xyz(state_of(&stage, 32).position, 0.25, 2.3, 0, 0.003);
    assert_xyz(state_of(&stage, 20).angular_velocity, 0, 0, -1.5708, 1e-3);
    assert_near(mean_lift, 1.2 - 9.81 / 10, 0.02);
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fixed_joint_holds_still),
        cmocka_unit_test(a_ball_joint_swings_about_the_corner),
        cmocka_unit_test(hinges_turn_about_their_frames_axes),
        cmocka_unit_test(a_slider_collides_only_when_asked_to),
        cmocka_unit_test(a_rope_goes_taut_and_no_further),
        cmocka_unit_test(an_offset_centre_of_mass_swings_about_the_hinge),
        cmocka_unit_test(an_angular_drive_has_a_time_constant_of_one_second),
        cmocka_unit_test(a_spring_drive_settles_where_it_carries_the_weight),
        cmocka_unit_test(joint_limits_hold_and_drives_reach_their_targets),
    };
    return public_files_are_here() ? cmocka_run_group_tests(tests, NULL, NULL) : SKIPPED;
}
