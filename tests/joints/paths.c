// Bodies on paths against their formulas.
#include "tests/joints/rig.h"

#include <string.h>

#define POINTS 16
#define RADIUS 5.0
#define FULL_TURN 6.283185307179586

// Upright, from the origin at its bottom, where it runs along +X.
static cairn_spline loop_in(cairn_vec3 points[POINTS])
{
    for (int i = 0; i < POINTS; i++)
        points[i] =
            VEC((float)(RADIUS * sin(FULL_TURN * i / POINTS)), (float)(RADIUS * (1 - cos(FULL_TURN * i / POINTS))), 0);
    return (cairn_spline){.points = points, .point_count = POINTS, .closed = true};
}

static cairn_joint lay(cairn_world *world, cairn_path_joint_def def, cairn_spline path)
{
    cairn_joint joint;
    OK(cairn_path_joint_create(world, &def, &path, &joint));
    return joint;
}

static cairn_pose pose_at(const cairn_world *world, cairn_joint joint, float distance)
{
    cairn_pose pose;
    OK(cairn_path_joint_get_pose(world, joint, distance, &pose));
    return pose;
}

static Vec3 turned(cairn_quat rotation, float x, float y)
{
    return quat_rotate(quat_from_api(rotation), (Vec3){x, y, 0});
}

TEST(points_on_a_circle_give_that_circle)
{
    cairn_world *world = make_world(0);
    cairn_vec3 points[POINTS];
    const cairn_joint joint =
        lay(world, cairn_path_joint_defaults(WORLD, add_cube(world, AT(0, 0, 0), 1)), loop_in(points));
    float length;
    OK(cairn_path_joint_get_length(world, joint, &length));
    assert_near(length, FULL_TURN * RADIUS, 1e-3);
    for (int metres = -40; metres < 40; metres++) {
        const cairn_pose pose = pose_at(world, joint, (float)metres);
        assert_near(pose.position.x, RADIUS * sin(metres / RADIUS), 1e-3);
        assert_near(turned(pose.rotation, 1, 0).y, sin(metres / RADIUS), 1e-3);
        assert_near(turned(pose.rotation, 0, 1).y, cos(metres / RADIUS), 1e-3);
    }
    cairn_world_destroy(world);
}

// A cart that turns with the rail has energy in its spin too. The cube is large, so that this shows.
TEST(a_cart_tops_a_loop_at_the_speed_that_its_energy_allows_and_the_rail_bears_the_rest)
{
    for (cairn_path_turning turning = CAIRN_TURN_WITH_PATH; turning <= CAIRN_TURN_NEVER; turning++) {
        cairn_world *world = make_world(GRAVITY);
        cairn_vec3 points[POINTS];
        const cairn_body cart = add_box(world, AT(0, 0, 0), VEC(3, 3, 3), 100);
        const bool turns = turning <= CAIRN_TURN_WITH_TANGENT;
        cairn_path_joint_def def = cairn_path_joint_defaults(WORLD, cart);
        def.turning = turning;
        const cairn_joint rail = lay(world, def, loop_in(points));
        OK(cairn_body_set_velocity(world, cart, VEC(16, 0, 0), VEC(0, 0, turns ? (float)(16 / RADIUS) : 0)));
        run(world, 1200);
        double slowest = 16;
        cairn_joint_state top = {0};
        cairn_quat rotation = UNTURNED;
        for (int step = 0; step < 240; step++) {
            run(world, 1);
            assert_below(joint_state(world, rail).gap, 0.002);
            if (length_of(state_of(world, cart).velocity) > slowest)
                continue;
            slowest = length_of(state_of(world, cart).velocity);
            top = joint_state(world, rail);
            rotation = state_of(world, cart).rotation;
        }
        const double squared = 16 * 16 - 4 * GRAVITY * RADIUS / (turns ? 1 + 6 / (RADIUS * RADIUS) : 1);
        assert_near(slowest, sqrt(squared), 0.01 * sqrt(squared));
        assert_near(top.force.y, -100 * (squared / RADIUS - GRAVITY), 0.02 * 100 * squared / RADIUS);
        assert_near(top.offset.x, 0.5 * FULL_TURN * RADIUS, 0.2);
        assert_near(turned(rotation, 0, 1).y, turns ? -1 : 1, 0.01);
        cairn_world_destroy(world);
    }
}

TEST(on_a_slope_friction_holds_a_cart_or_slows_it_and_the_end_stops_it)
{
    static const cairn_vec3 slope[] = {{0, 0, 0}, {8, -6, 0}};
    for (int holds = 0; holds < 2; holds++) {
        cairn_world *world = make_world(GRAVITY);
        allow_sleep(world);
        const cairn_body cart = add_cube(world, AT(0, 0, 0), 10);
        cairn_path_joint_def def = cairn_path_joint_defaults(WORLD, cart);
        def.turning = CAIRN_TURN_NEVER;
        def.friction = holds ? 60 : 20;
        const cairn_joint rail = lay(world, def, (cairn_spline){.points = slope, .point_count = 2});
        run(world, 60);
        assert_near(length_of(state_of(world, cart).velocity), holds ? 0 : 0.6 * GRAVITY - 2, 0.005);
        run(world, 180);
        assert_near(joint_state(world, rail).offset.x, holds ? 0 : 10, 0.001);
        assert_true(state_of(world, cart).asleep);
        cairn_world_destroy(world);
    }
}

TEST(a_motor_keeps_its_speed_or_takes_the_shorter_way_to_its_place)
{
    cairn_world *world = make_world(GRAVITY);
    allow_sleep(world);
    cairn_vec3 points[POINTS];
    const cairn_body cart = add_cube(world, AT(0, 0, 0), 10);
    cairn_path_joint_def def = cairn_path_joint_defaults(WORLD, cart);
    def.motor = (cairn_motor){CAIRN_MOTOR_FORCE, .velocity = 0.01f, .damping = CAIRN_UNLIMITED, .max_force = 500};
    const cairn_joint rail = lay(world, def, loop_in(points));
    run(world, 600);
    assert_near(joint_state(world, rail).offset.x, 0.1, 0.001);
    def.motor =
        (cairn_motor){CAIRN_MOTOR_ACCELERATION, .position = 28, .stiffness = 2500, .damping = 100, .max_force = 500};
    OK(cairn_path_joint_set_def(world, rail, &def));
    for (int step = 0; step < 300; step++) {
        run(world, 1);
        assert_below(state_of(world, cart).position.x, 0.11);
    }
    assert_near(joint_state(world, rail).offset.x, 28, 0.005);
    cairn_world_destroy(world);
}

// r = r0 cosh(w t), whichever side of the joint the world would be on.
TEST(a_bead_flies_out_along_a_turning_rod)
{
    static const cairn_vec3 rod[] = {{0, 0, 0}, {20, 0, 0}};
    cairn_world *world = make_world(0);
    const cairn_body hub = add_ball(world, AT(0, 0, 0), 0.1f, 1), bead = add_ball(world, AT(1, 0, 0), 0.1f, 1);
    OK(cairn_body_set_type(world, hub, CAIRN_BODY_KINEMATIC));
    OK(cairn_body_set_velocity(world, hub, ZERO, VEC(0, 2, 0)));
    OK(cairn_body_set_velocity(world, bead, VEC(0, 0, -2), ZERO));
    cairn_path_joint_def def = cairn_path_joint_defaults(hub, bead);
    def.turning = CAIRN_TURN_FREELY;
    const cairn_joint joint = lay(world, def, (cairn_spline){.points = rod, .point_count = 2});
    run(world, 60);
    assert_near(joint_state(world, joint).offset.x, cosh(2), 0.005 * cosh(2));
    cairn_world_destroy(world);
}

TEST(a_cart_banks_with_the_ups_keeps_its_energy_and_goes_straight_over_a_crossing)
{
    cairn_vec3 points[32], ups[32];
    for (int i = 0; i < 32; i++) {
        const double angle = FULL_TURN * i / 32;
        points[i] = VEC((float)(20 * sin(angle)), (float)(1 - cos(2 * angle)), (float)(10 * sin(2 * angle)));
        ups[i] = VEC(0, 1, (float)(0.5 * sin(angle)));
    }
    cairn_world *world = make_world(GRAVITY);
    const cairn_body cart = add_box(world, AT(0, 0, 0), VEC(1, 0.3f, 0.5f), 200);
    const cairn_joint rail = lay(world, cairn_path_joint_defaults(WORLD, cart), (cairn_spline){points, 32, ups, true});
    const cairn_pose start = pose_at(world, rail, 10);
    OK(cairn_body_set_pose(world, cart, start.position, start.rotation));
    OK(cairn_body_set_velocity(world, cart, vec_to_api(turned(start.rotation, 10, 0)), ZERO));
    run(world, 1);
    float length;
    OK(cairn_path_joint_get_length(world, rail, &length));
    const double energy = energy_of(world, cart, GRAVITY);
    for (int step = 0; step < 900; step++) {
        const float before = joint_state(world, rail).offset.x;
        run(world, 1);
        const cairn_joint_state now = joint_state(world, rail);
        assert_between(remainderf(now.offset.x - before, length), 0.1, 0.25);
        const Vec3 up = turned(pose_at(world, rail, now.offset.x).rotation, 0, 1);
        assert_below(vec_length(vec_sub(turned(now.frame_b.rotation, 0, 1), up)), 0.01);
    }
    assert_near(energy_of(world, cart, GRAVITY), energy, 0.01 * energy);
    cairn_world_destroy(world);
}

static void assert_refused(cairn_world *world, cairn_body cart, cairn_spline path, const char *message)
{
    const cairn_path_joint_def def = cairn_path_joint_defaults(WORLD, cart);
    assert_int_equal(cairn_path_joint_create(world, &def, &path, NULL), CAIRN_ERROR_DEGENERATE);
    assert_non_null(strstr(cairn_world_error(world), message));
}

TEST(a_bad_path_is_refused_with_the_point_that_spoils_it)
{
    static const cairn_vec3 points[] = {{0, 0, 0}, {0, 1, 0}, {1, 1, 0}, {0, 0, 0}, {0, 0, 0}},
                            back[] = {{0, 0, 0}, {0, 2, 0}, {0, 1, 0}};
    cairn_world *world = make_world(0);
    const cairn_body cart = add_cube(world, AT(0, 0, 0), 1);
    assert_refused(world, cart, (cairn_spline){points, 1, NULL, false}, "point_count is 1");
    assert_refused(world, cart, (cairn_spline){points, 2, NULL, true}, "a closed path needs 3");
    assert_refused(world, cart, (cairn_spline){points, 5, NULL, false}, "points 3 and 4 are equal");
    assert_refused(world, cart, (cairn_spline){points, 4, NULL, true}, "does not repeat its first point");
    assert_refused(world, cart, (cairn_spline){back, 3, NULL, false}, "doubles back at point 1");
    assert_refused(world, cart, (cairn_spline){points, 2, back + 1, false}, "ups[0] lies along the path");
    OK(cairn_world_validate(world));
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(points_on_a_circle_give_that_circle),
        cmocka_unit_test(a_cart_tops_a_loop_at_the_speed_that_its_energy_allows_and_the_rail_bears_the_rest),
        cmocka_unit_test(on_a_slope_friction_holds_a_cart_or_slows_it_and_the_end_stops_it),
        cmocka_unit_test(a_motor_keeps_its_speed_or_takes_the_shorter_way_to_its_place),
        cmocka_unit_test(a_bead_flies_out_along_a_turning_rod),
        cmocka_unit_test(a_cart_banks_with_the_ups_keeps_its_energy_and_goes_straight_over_a_crossing),
        cmocka_unit_test(a_bad_path_is_refused_with_the_point_that_spoils_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
