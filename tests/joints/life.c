// How joints are made, changed, broken and destroyed, and what that does to their bodies.
#include "tests/joints/rig.h"

#include <string.h>

static cairn_joint hang(cairn_world *world, cairn_body from, cairn_body body)
{
    const cairn_position at = state_of(world, body).position;
    return join(world, ball_def(world, from, body, AT(at.x, at.y + 1, at.z), VEC(1, 0, 0)));
}

static void expect_refusal(cairn_world *world, cairn_joint joint, const cairn_joint_def *def, cairn_status status,
                           const char *words)
{
    assert_int_equal(cairn_joint_create(world, def, NULL), status);
    assert_non_null(strstr(cairn_world_error(world), words));
    assert_int_equal(cairn_joint_set_def(world, joint, def), status);
}

#define REFUSES(change, status, words)                                                                                 \
    do {                                                                                                               \
        cairn_joint_def def = good;                                                                                    \
        change;                                                                                                        \
        expect_refusal(world, joint, &def, (status), (words));                                                         \
    } while (0)

static void make_mistakes(cairn_world *world, cairn_joint joint, cairn_joint_def good, cairn_body gone)
{
    REFUSES(def.body_a = def.body_b, CAIRN_ERROR_INVALID, "itself");
    REFUSES(def.body_a = def.body_b = WORLD, CAIRN_ERROR_INVALID, "both null");
    REFUSES(def.body_b = gone, CAIRN_ERROR_BAD_HANDLE, "body_b");
    REFUSES(def.linear[1].min = 1, CAIRN_ERROR_INVALID, "linear[1].min");
    REFUSES(def.angular[2].max = NAN, CAIRN_ERROR_NOT_FINITE, "angular[2].max");
    REFUSES(def.distance.max = -1, CAIRN_ERROR_OUT_OF_RANGE, "distance.max");
    REFUSES(def.swing.stiffness = -1, CAIRN_ERROR_OUT_OF_RANGE, "swing.stiffness");
    REFUSES(def.swing_axes = (cairn_axes)2, CAIRN_ERROR_OUT_OF_RANGE, "swing_axes");
    REFUSES(def.swing_ratio = 0, CAIRN_ERROR_OUT_OF_RANGE, "swing_ratio");
    REFUSES(def.angular_motor[0].velocity = INFINITY, CAIRN_ERROR_NOT_FINITE, "angular_motor[0].velocity");
    REFUSES(def.frame_b.rotation = (cairn_quat){0}, CAIRN_ERROR_OUT_OF_RANGE, "frame_b.rotation");
    REFUSES(def.frame_a.position.x = NAN, CAIRN_ERROR_NOT_FINITE, "frame_a.position");
    REFUSES(def.break_force = -1, CAIRN_ERROR_OUT_OF_RANGE, "break_force");
    expect_refusal(world, joint, NULL, CAIRN_ERROR_NULL, "null");
    assert_int_equal(cairn_joint_set_target(world, joint, AT(0, 0, 0)), CAIRN_ERROR_INVALID);
    assert_int_equal(cairn_joint_def_hinge(world, good.body_a, good.body_b, AT(0, 0, 0), ZERO, &good),
                     CAIRN_ERROR_OUT_OF_RANGE);
    good.body_a = WORLD;
    assert_int_equal(cairn_joint_set_def(world, joint, &good), CAIRN_ERROR_INVALID);
}

TEST(mistakes_are_named_and_change_nothing)
{
    uint64_t hashes[2];
    for (int careless = 0; careless < 2; careless++) {
        cairn_world *world = make_world(GRAVITY);
        const cairn_body a = add_cube(world, AT(0, 0, 0), 0), b = add_cube(world, AT(2, 0, 0), 1),
                         gone = add_cube(world, AT(9, 0, 0), 1);
        OK(cairn_body_destroy(world, gone));
        const cairn_joint_def good = hinge_def(world, a, b, AT(1, 0, 0), VEC(0, 0, 1));
        const cairn_joint joint = join(world, good);
        run(world, 10);
        if (careless)
            make_mistakes(world, joint, good, gone);
        run(world, 10);
        hashes[careless] = hash_of(world);
        cairn_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(handles_go_stale_and_definitions_come_back)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body body = add_cube(world, AT(0, 0, 0), 1);
    const cairn_joint old = hang(world, WORLD, body);
    OK(cairn_joint_destroy(world, old));
    cairn_joint_def def = slider_def(world, body, WORLD, AT(1, 2, 3), VEC(-1, 0, 0)), read;
    def.angular_motor[2].position = 0.25f;
    def.user_data = 77;
    const cairn_joint joint = join(world, def);
    assert_int_equal(joint.index, old.index);
    assert_false(cairn_joint_exists(world, old));
    assert_int_equal(cairn_joint_destroy(world, old), CAIRN_ERROR_BAD_HANDLE);

    OK(cairn_joint_get_def(world, joint, &read));
    assert_memory_equal(&read.frame_a, &def.frame_a, sizeof def.frame_a);
    assert_memory_equal(read.angular_motor, def.angular_motor, sizeof def.angular_motor);
    assert_int_equal(read.user_data, 77);
    assert_int_equal(read.body_b.stamp, 0);

    cairn_joint listed;
    uint32_t count;
    assert_int_equal(cairn_world_get_joints(world, NULL, 0, &count), CAIRN_ERROR_TOO_SMALL);
    OK(cairn_world_get_joints(world, &listed, count, &count));
    assert_memory_equal(&listed, &joint, sizeof joint);
    cairn_world_destroy(world);
}

enum { DESTROY_BODY, DESTROY_JOINT, DISABLE, TELEPORT, SET_VELOCITY, SET_TARGET, MAKE_DYNAMIC, CHANGES };

static void change_holder(cairn_world *world, cairn_body holder, cairn_joint joint, int change)
{
    OK(change == DESTROY_BODY    ? cairn_body_destroy(world, holder)
       : change == DESTROY_JOINT ? cairn_joint_destroy(world, joint)
       : change == DISABLE       ? cairn_body_set_flags(world, holder, CAIRN_BODY_DISABLED, true)
       : change == TELEPORT      ? cairn_body_set_pose(world, holder, AT(0, 1, 0), UNTURNED)
       : change == SET_VELOCITY  ? cairn_body_set_velocity(world, holder, VEC(0, -1, 0), ZERO)
       : change == SET_TARGET    ? cairn_body_set_target(world, holder, AT(0, 1, 0), UNTURNED)
                                 : cairn_body_set_type(world, holder, CAIRN_BODY_DYNAMIC));
}

TEST(sleeper_follows_every_change_to_what_holds_it)
{
    for (int change = 0; change < CHANGES; change++) {
        cairn_world *world = make_world(GRAVITY);
        allow_sleep(world);
        const cairn_body holder = add_cube(world, AT(0, 2, 0), 0), body = add_cube(world, AT(0, 0, 0), 1);
        const bool driven = change == SET_VELOCITY || change == SET_TARGET, follows = driven || change == TELEPORT;
        if (driven)
            OK(cairn_body_set_type(world, holder, CAIRN_BODY_KINEMATIC));
        const cairn_joint joint = hang(world, holder, body);
        run(world, 90);
        assert_true(state_of(world, body).asleep);
        change_holder(world, holder, joint, change);
        run(world, 60);
        assert_near(state_of(world, body).position.y, follows ? -1 : -0.5 * GRAVITY, follows ? 0.003 : 0.03);
        assert_int_equal(cairn_joint_exists(world, joint), change > DESTROY_JOINT);
        cairn_world_destroy(world);
    }
}

TEST(joint_waits_while_its_bodies_are_out_of_play)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body a = add_cube(world, AT(0, 2, 0), 0), b = add_cube(world, AT(0, 0, 0), 0);
    const cairn_joint joint = join(world, fixed_def(world, a, b, AT(0, 1, 0)));
    for (int round = 0; round < 6; round++) {
        const cairn_body body = round % 2 ? a : b;
        OK(cairn_body_set_type(world, body, CAIRN_BODY_DYNAMIC));
        OK(cairn_body_set_mass(world, body, &(cairn_mass){3, VEC(0.1f * (float)round, 0, 0), VEC(1, 1, 1), UNTURNED}));
        OK(cairn_body_set_flags(world, body, CAIRN_BODY_DISABLED, true));
        run(world, 2);
        assert_near(length_of(joint_state(world, joint).force), 0, 0);
        OK(cairn_body_set_flags(world, body, CAIRN_BODY_DISABLED, false));
        run(world, 30);
        assert_near(joint_state(world, joint).force.y, round % 2 ? -3 * GRAVITY : 3 * GRAVITY, 0.05);
        assert_below(joint_state(world, joint).gap, 1e-3);
        OK(cairn_body_set_type(world, body, round / 2 % 2 ? CAIRN_BODY_KINEMATIC : CAIRN_BODY_STATIC));
    }
    cairn_world_destroy(world);
}

TEST(joined_bodies_collide_only_when_asked)
{
    cairn_world *world = make_world(GRAVITY);
    const cairn_body floor = add_cube(world, AT(0, 0, 0), 0), body = add_cube(world, AT(0, 1, 0), 1);
    run(world, 5);
    cairn_joint_def def = slider_def(world, floor, body, AT(0, 1, 0), VEC(0, 1, 0));
    def.linear[0].min = -0.2f;
    const cairn_joint joint = join(world, def);
    for (int round = 0; round < 3; round++) {
        run(world, 60);
        assert_near(state_of(world, body).position.y, def.collide ? 1 : 0.8, 0.01);
        def.collide = !def.collide;
        OK(round < 2 ? cairn_joint_set_def(world, joint, &def) : cairn_joint_destroy(world, joint));
    }
    run(world, 60);
    assert_near(state_of(world, body).position.y, 1, 0.01);
    cairn_world_destroy(world);
}

TEST(overloaded_joints_break_once_and_in_order)
{
    cairn_world *world = make_world(GRAVITY);
    cairn_joint joints[200];
    cairn_body bodies[200];
    for (int i = 0; i < 200; i++) {
        bodies[i] = add_cube(world, AT(2, 0, 2 * i), i % 2 ? 10.5f : 9.5f);
        cairn_joint_def def = fixed_def(world, WORLD, bodies[i], AT(0, 0, 2 * i));
        *(i / 2 % 2 ? &def.break_force : &def.break_torque) = (float)((i / 2 % 2 ? 10 : 20) * GRAVITY);
        joints[i] = join(world, def);
    }
    int next = 1;
    for (int step = 0; step < 60; step++) {
        run(world, 1);
        cairn_events events;
        OK(cairn_world_get_events(world, &events));
        for (uint32_t i = 0; i < events.event_count; i++, next += 2) {
            assert_int_equal(events.events[i].kind, CAIRN_EVENT_JOINT_BREAK);
            assert_memory_equal(&events.events[i].joint, &joints[next], sizeof *joints);
            assert_memory_equal(&events.events[i].b, &bodies[next], sizeof *bodies);
        }
    }
    assert_int_equal(next, 201);
    assert_true(cairn_joint_exists(world, joints[0]) && !cairn_joint_exists(world, joints[1]));
    assert_below(state_of(world, bodies[1]).position.y, -4);
    cairn_world_destroy(world);
}

TEST(slow_motor_does_not_fall_asleep)
{
    cairn_world *world = make_world(0);
    allow_sleep(world);
    cairn_joint_def def = hinge_def(world, WORLD, add_cube(world, AT(0, 0, 0), 1), AT(0, 0, 0), VEC(0, 1, 0));
    def.angular_motor[0] = (cairn_motor){CAIRN_MOTOR_FORCE, 0, 0.001f, 0, CAIRN_UNLIMITED, 10};
    const cairn_joint joint = join(world, def);
    run(world, 600);
    assert_near(joint_state(world, joint).angles.x, 0.01, 1e-5);
    cairn_world_destroy(world);
}

TEST(reserved_joints_need_no_more_memory)
{
    cairn_world *world = make_world(GRAVITY);
    cairn_body bodies[50];
    for (int i = 0; i < 50; i++)
        bodies[i] = add_ball(world, AT(0, -2 * i, 0), 0.2f, 1);
    OK(cairn_world_reserve(world, &(cairn_capacity){.bodies = 50, .joints = 50}));
    run(world, 1);
    cairn_memory before, after;
    OK(cairn_world_get_memory(world, &before));
    for (int i = 0; i < 50; i++)
        join(world, slider_def(world, i ? bodies[i - 1] : WORLD, bodies[i], AT(0, -2 * i, 0), VEC(1, 0, 0)));
    run(world, 10);
    OK(cairn_world_get_memory(world, &after));
    assert_int_equal(after.allocations, before.allocations);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_named_and_change_nothing),
        cmocka_unit_test(handles_go_stale_and_definitions_come_back),
        cmocka_unit_test(sleeper_follows_every_change_to_what_holds_it),
        cmocka_unit_test(joint_waits_while_its_bodies_are_out_of_play),
        cmocka_unit_test(joined_bodies_collide_only_when_asked),
        cmocka_unit_test(overloaded_joints_break_once_and_in_order),
        cmocka_unit_test(slow_motor_does_not_fall_asleep),
        cmocka_unit_test(reserved_joints_need_no_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
