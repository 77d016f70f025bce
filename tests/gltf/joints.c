// Limits and drives that the public files lack. In each scene a joint from the world holds a cube of 2 kg at the
// origin.
#include "tests/gltf/fixture.h"

#include <stdio.h>

#define NO_TURNING "{'angularAxes':[0,1,2],'min':0,'max':0}"
#define PINNED "{'linearAxes':[0,1,2],'min':0,'max':0}"

static Stage hang(const char *joint, const char *motion)
{
    char physics[512], nodes[512];
    snprintf(physics, sizeof physics, "'physicsJoints':[{%s}]", joint);
    snprintf(
        nodes, sizeof nodes,
        "{" PHYSICS("'joint':{'connectedNode':1,'joint':0}") "},{" PHYSICS("'motion':{'mass':2%s}," COLLIDER(0)) "}",
        motion);
    return load_text((Text){.shapes = CUBE, .physics = physics, .nodes = nodes});
}

TEST(a_soft_limit_stretches_by_the_weight_over_its_stiffness)
{
    Stage stage = hang("'limits':[{'linearAxes':[1],'min':-1,'stiffness':100,'damping':20}]", "");
    run_steps(&stage, 300);
    assert_near(state_of(&stage, 1).position.y, -1 - 2 * 9.81 / 100, 0.002);
    stage_close(&stage);
}

TEST(a_spring_inside_a_hard_stop_acts_as_both)
{
    Stage stage =
        hang("'limits':[{'linearAxes':[1],'min':0,'max':0,'stiffness':10},{'linearAxes':[1],'min':-0.5}]", "");
    assert_int_equal(cairn_gltf_get_contents(stage.gltf).joint_count, 2);
    run_steps(&stage, 180);
    assert_near(state_of(&stage, 1).position.y, -0.5, 0.002);
    assert_near(joint_state_of(&stage, 0).force.y, 2 * 9.81 - 10 * 0.5, 0.1);
    stage_close(&stage);
}

TEST(a_drive_pushes_no_harder_than_its_maximum_force)
{
    Stage stage = hang(
        "'drives':[{'type':'linear','mode':'force','axis':0,'velocityTarget':100,'damping':1e6,'maxForce':3}]", "");
    run_steps(&stage, 60);
    assert_near(state_of(&stage, 1).velocity.x, 3.0 / 2, 0.005);
    stage_close(&stage);
}

TEST(two_linear_axes_keep_a_body_near_a_line)
{
    Stage stage = hang("'limits':[{'linearAxes':[2,1],'max':0.75}," NO_TURNING "]", ",'linearVelocity':[1,0,0]");
    run_steps(&stage, 120);
    assert_xyz(state_of(&stage, 1).position, 2, -0.75, 0, 0.003);
    stage_close(&stage);
}

TEST(two_angular_axes_make_a_cone_around_the_third)
{
    Stage stage = hang("'limits':[" PINNED ",{'angularAxes':[0,2],'max':0.5}]", ",'angularVelocity':[0.6,0,0.8]");
    double widest = 0;
    for (int step = 0; step < 90; step++) {
        run_steps(&stage, 1);
        widest = fmax(widest, acosf(rotated(state_of(&stage, 1).rotation, (cairn_vec3){0, 1, 0}).y));
    }
    assert_near(widest, 0.5, 0.01);
    stage_close(&stage);
}

TEST(three_angular_axes_bound_the_whole_rotation)
{
    Stage stage = hang("'limits':[" PINNED ",{'angularAxes':[0,1,2],'min':0,'max':0.7}]", ",'angularVelocity':[1,1,1]");
    run_steps(&stage, 90);
    assert_near(2 * acosf(state_of(&stage, 1).rotation.w), 0.7, 0.01);
    stage_close(&stage);
}

TEST(bounds_that_are_never_reached_leave_an_axis_free)
{
    Stage stage = hang("'limits':[{'angularAxes':[0],'min':-6.3,'max':6.3},{'linearAxes':[1],'min':-3.4028235e38}]",
                       ",'angularVelocity':[4,0,0]");
    run_steps(&stage, 120);
    assert_near(state_of(&stage, 1).angular_velocity.x, 4, 1e-3);
    assert_near(state_of(&stage, 1).velocity.y, -2 * 9.81, 1e-3);
    stage_close(&stage);
}

TEST(frames_follow_the_scale_of_their_bodies)
{
    Stage stage = load_text(
        (Text){.shapes = CUBE,
               .physics = "'physicsJoints':[{'limits':[" PINNED "]}]",
               .nodes = "{'translation':[0,3,0]," PHYSICS(
                   "'joint':{'connectedNode':2,'joint':0}") "},"
                                                            "{'scale':[1,3,1],'children':[2]," PHYSICS(
                                                                MOVING "," COLLIDER(0)) "},"
                                                                                        "{'translation':[0,1,0]}"});
    run_steps(&stage, 60);
    assert_xyz(state_of(&stage, 1).position, 0, 0, 0, 0.002);
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_soft_limit_stretches_by_the_weight_over_its_stiffness),
        cmocka_unit_test(a_spring_inside_a_hard_stop_acts_as_both),
        cmocka_unit_test(a_drive_pushes_no_harder_than_its_maximum_force),
        cmocka_unit_test(two_linear_axes_keep_a_body_near_a_line),
        cmocka_unit_test(two_angular_axes_make_a_cone_around_the_third),
        cmocka_unit_test(three_angular_axes_bound_the_whole_rotation),
        cmocka_unit_test(bounds_that_are_never_reached_leave_an_axis_free),
        cmocka_unit_test(frames_follow_the_scale_of_their_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
