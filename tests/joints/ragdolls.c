// Ragdolls that are made from a skeleton.
#include "physics/base/trig.h"
#include "tests/joints/rig.h"

#include <string.h>

#define DEGREE 0.017453292519943295
#define STRIDE_RATE 6.3 // rad/s: a cycle of two paces in a second

// It faces +X. Each bone runs along its Y, down if its length is negative.
typedef struct Sketch {
    uint32_t parent;
    Vec3 offset;
    float length, radius, mass;
    float bend, bias, phase; // of the walk, about Z
    bool hinge;
} Sketch;

enum { BONES = 15, PELVIS = 1 }; // the chest comes before its parent

static const Sketch sketches[BONES] = {
    {PELVIS, {0, 0.2f, 0}, 0.4f, 0.13f, 22, 0.1f, 0, 0, false},
    {CAIRN_NONE, {0, 1.1f, 0}, 0.2f, 0.1f, 12, 0.05f, 0, 1, false},
    {0, {0, 0.42f, 0}, 0.22f, 0.1f, 5, 0.1f, 0, 2, false},
    {0, {0, 0.36f, 0.26f}, -0.3f, 0.045f, 2.5f, 0.5f, 0, 0, false},
    {3, {0, -0.3f, 0}, -0.27f, 0.04f, 1.5f, 0.3f, 0.5f, 0, true},
    {4, {0, -0.27f, 0}, -0.12f, 0.03f, 0.4f, 0.2f, 0, 1, false},
    {0, {0, 0.36f, -0.26f}, -0.3f, 0.045f, 2.5f, 0.5f, 0, PI, false},
    {6, {0, -0.3f, 0}, -0.27f, 0.04f, 1.5f, 0.3f, 0.5f, PI, true},
    {7, {0, -0.27f, 0}, -0.12f, 0.03f, 0.4f, 0.2f, 0, 4, false},
    {PELVIS, {0, 0, 0.12f}, -0.44f, 0.07f, 8, 0.5f, 0.1f, PI, false},
    {9, {0, -0.44f, 0}, -0.42f, 0.05f, 4, 0.55f, -0.6f, 1.5f, true},
    {10, {0, -0.42f, 0}, -0.14f, 0.04f, 1, 0.3f, 0, 0, false},
    {PELVIS, {0, 0, -0.12f}, -0.44f, 0.07f, 8, 0.5f, 0.1f, 0, false},
    {12, {0, -0.44f, 0}, -0.42f, 0.05f, 4, 0.55f, -0.6f, 1.5f + PI, true},
    {13, {0, -0.42f, 0}, -0.14f, 0.04f, 1, 0.3f, 0, PI, false},
};

// With a `vigour` of 0 it is the rest pose. Balls also twist, and lean aside.
static void walk(double time, float vigour, float scale, cairn_pose poses[BONES])
{
    for (int n = 0; n < BONES; n++) {
        const int i = n < 2 ? 1 - n : n;
        const Sketch *sketch = &sketches[i];
        const float wave = vigour * sketch->bend * (float)sin(STRIDE_RATE * time + sketch->phase);
        const Vec3 axis = sketch->hinge ? (Vec3){0, 0, 1} : (Vec3){0.1f, 0.3f, sqrtf(0.9f)};
        const cairn_position path = {1.4 * time * vigour * scale, 0.02 * vigour * scale * sin(2 * STRIDE_RATE * time),
                                     0};
        const cairn_pose parent = i == PELVIS ? (cairn_pose){path, UNTURNED} : poses[sketch->parent];
        const Quat turn = quat_from_api(parent.rotation);
        poses[i] = (cairn_pose){position_to_api(position_add(position_from_api(parent.position),
                                                             quat_rotate(turn, vec_scale(sketch->offset, scale)))),
                                quat_to_api(quat_mul(turn, quat_from_axis_angle(axis, vigour * sketch->bias + wave)))};
    }
}

static void sketch_bones(cairn_world *world, float scale, cairn_bone bones[BONES])
{
    cairn_pose poses[BONES];
    walk(0, 0, scale, poses);
    for (int i = 0; i < BONES; i++) {
        const Sketch *sketch = &sketches[i];
        const float radius = scale * sketch->radius, half = scale * sketch->length / 2;
        cairn_shape shape;
        OK(cairn_shape_capsule(world, fabsf(half) - radius, radius, radius, &shape));
        bones[i] = cairn_bone_defaults(sketch->parent, shape);
        bones[i].pose = poses[i];
        bones[i].shape_position.y = half;
        bones[i].mass = sketch->mass * scale * scale * scale;
        bones[i].swing = sketch->hinge ? 0 : 0.9f;
        if (!sketch->hinge)
            continue;
        bones[i].axis = VEC(0, 0, sketch->bias > 0 ? 1 : -1);
        bones[i].min_angle = 0;
        bones[i].max_angle = 2.3f;
    }
}

static void make_doll(cairn_world *world, float scale, cairn_limb limbs[BONES])
{
    cairn_bone bones[BONES];
    sketch_bones(world, scale, bones);
    OK(cairn_ragdoll_create(world, bones, BONES, limbs));
}

static Quat against_parent(const cairn_pose poses[BONES], int bone)
{
    return quat_mul(quat_conjugate(quat_from_api(poses[sketches[bone].parent].rotation)),
                    quat_from_api(poses[bone].rotation));
}

// rad
static double worst_joint(const cairn_world *world, const cairn_limb limbs[BONES], const cairn_pose due[BONES])
{
    cairn_pose poses[BONES];
    OK(cairn_ragdoll_get_pose(world, limbs, BONES, poses));
    double worst = 0;
    for (int i = 0; i < BONES; i++)
        if (i != PELVIS)
            worst = fmax(worst, vec_length(quat_to_turn(
                                    quat_mul(quat_conjugate(against_parent(poses, i)), against_parent(due, i)))));
    return worst;
}

static void start_walking(cairn_world *world, const cairn_limb limbs[BONES], float scale, float dt)
{
    cairn_pose earlier[BONES], poses[BONES];
    walk(-dt, 1, scale, earlier);
    walk(0, 1, scale, poses);
    OK(cairn_ragdoll_set_pose(world, limbs, BONES, poses, earlier, dt));
}

TEST(a_pose_that_is_set_reads_back_with_its_velocities_and_its_joints_closed)
{
    cairn_world *world = make_world(GRAVITY);
    cairn_limb limbs[BONES];
    cairn_pose due[BONES], poses[BONES];
    make_doll(world, 1, limbs);
    start_walking(world, limbs, 1, DT);
    walk(0, 1, 1, due);
    OK(cairn_ragdoll_get_pose(world, limbs, BONES, poses));
    assert_below(worst_joint(world, limbs, due), 1e-5);
    for (int i = 0; i < BONES; i++) {
        assert_below(vec_length(position_sub(position_from_api(poses[i].position), position_from_api(due[i].position))),
                     1e-6);
        assert_below(i == PELVIS ? 0 : joint_state(world, limbs[i].joint).gap, 1e-6);
    }
    assert_near(state_of(world, limbs[PELVIS].body).velocity.x, 1.4, 0.03);
    assert_near(length_of(state_of(world, limbs[PELVIS].body).angular_velocity),
                0.05 * STRIDE_RATE * cos(1 - STRIDE_RATE * DT / 2), 0.001);
    OK(cairn_ragdoll_destroy(world, limbs, BONES));
    assert_false(cairn_joint_exists(world, limbs[0].joint));
    cairn_world_destroy(world);
}

TEST(at_full_strength_a_doll_of_any_size_follows_a_walk_within_five_degrees_at_any_frame_rate)
{
    static const float scales[] = {0.3f, 1, 4}, rates[] = {30, 60, 144};
    for (int trial = 0; trial < 9; trial++) {
        const float scale = scales[trial / 3], dt = 1 / rates[trial % 3];
        cairn_world *world = make_world(GRAVITY);
        cairn_limb limbs[BONES];
        make_doll(world, scale, limbs);
        OK(cairn_body_set_type(world, limbs[PELVIS].body, CAIRN_BODY_KINEMATIC));
        start_walking(world, limbs, scale, dt);
        double worst = 0;
        for (int step = 1; step * (double)dt < 3; step++) {
            cairn_pose due[BONES];
            walk(step * (double)dt, 1, scale, due);
            OK(cairn_ragdoll_drive(world, limbs, BONES, due, NULL, dt));
            OK(cairn_world_step(world, dt));
            worst = fmax(worst, worst_joint(world, limbs, due));
        }
        assert_below(worst, 5 * DEGREE);
        cairn_world_destroy(world);
    }
}

// An arm that is held out sags until m g r cos(sag) = I w^2 sag, where w is the strength times 100 rad/s.
TEST(a_weak_bone_sags_as_its_frequency_says_and_a_held_pose_sleeps)
{
    cairn_world *world = make_world(GRAVITY);
    allow_sleep(world);
    cairn_shape ball;
    OK(cairn_shape_sphere(world, 0.1f, &ball));
    cairn_bone bones[2] = {cairn_bone_defaults(CAIRN_NONE, ball), cairn_bone_defaults(0, ball)};
    bones[1].shape_position.x = 1;
    bones[1].friction = 0;
    cairn_limb limbs[2];
    OK(cairn_ragdoll_create(world, bones, 2, limbs));
    OK(cairn_body_set_type(world, limbs[0].body, CAIRN_BODY_STATIC));
    const cairn_pose rest[2] = {bones[0].pose, bones[1].pose};
    for (int step = 0; step < 180; step++) {
        OK(cairn_ragdoll_drive(world, limbs, 2, rest, (const float[]){0, 0.12f}, DT));
        run(world, 1);
    }
    assert_near(state_of(world, limbs[1].body).position.y, -GRAVITY / (1.004 * 144), 0.001);
    assert_true(state_of(world, limbs[1].body).asleep);
    cairn_world_destroy(world);
}

TEST(at_zero_strength_a_doll_sleeps_within_five_seconds_of_landing)
{
    static const float limp[BONES] = {0};
    for (int trial = 0; trial < 24; trial++) {
        cairn_world *world = make_world(GRAVITY);
        allow_sleep(world);
        add_box(world, AT(0, -1, 0), VEC(50, 1, 50), 0);
        cairn_limb limbs[BONES];
        cairn_pose due[BONES];
        make_doll(world, 1, limbs);
        start_walking(world, limbs, 1, DT);
        walk(0, 1, 1, due);
        OK(cairn_body_apply_impulse(world, limbs[0].body, VEC(60 * cosf((float)trial), 0, 60 * sinf((float)trial)),
                                    ZERO));
        int steps = 0;
        for (; steps < 1200 && !state_of(world, limbs[0].body).asleep; steps++) {
            OK(cairn_ragdoll_drive(world, limbs, BONES, due, limp, DT));
            run(world, 1);
        }
        assert_below(steps, 300);
        cairn_world_destroy(world);
    }
}

TEST(a_cycle_and_a_joint_that_is_gone_are_named_and_a_severed_limb_can_be_left_behind)
{
    cairn_world *world = make_world(GRAVITY);
    cairn_bone bones[BONES];
    cairn_limb limbs[BONES];
    cairn_pose due[BONES];
    sketch_bones(world, 1, bones);
    bones[9].parent = 11;
    assert_int_equal(cairn_ragdoll_create(world, bones, BONES, limbs), CAIRN_ERROR_INVALID);
    assert_non_null(strstr(cairn_world_error(world), "item 9: the skeleton has a cycle"));
    make_doll(world, 1, limbs);
    walk(0, 1, 1, due);
    OK(cairn_joint_destroy(world, limbs[4].joint));
    assert_int_equal(cairn_ragdoll_drive(world, limbs, BONES, due, NULL, DT), CAIRN_ERROR_BAD_HANDLE);
    assert_non_null(strstr(cairn_world_error(world), "item 4"));
    limbs[4].joint = (cairn_joint){0, 0};
    OK(cairn_ragdoll_drive(world, limbs, BONES, due, NULL, DT));
    run(world, 10);
    OK(cairn_world_validate(world));
    cairn_world_destroy(world);
}

// In mid-stride, turned about a slanted axis.
static void tumble(cairn_world *world, const cairn_limb limbs[BONES], int trial)
{
    cairn_pose poses[BONES];
    walk(0.37 * trial, 1, 1, poses);
    const Quat turn = quat_from_axis_angle((Vec3){0.6f, 0, 0.8f}, 0.6f * (float)trial);
    const Position foot = {poses[PELVIS].position.x, 0, 0};
    for (int i = 0; i < BONES; i++) {
        const Vec3 at = quat_rotate(turn, position_sub(position_from_api(poses[i].position), foot));
        poses[i] = (cairn_pose){AT(at.x, at.y, at.z), quat_to_api(quat_mul(turn, quat_from_api(poses[i].rotation)))};
    }
    OK(cairn_ragdoll_set_pose(world, limbs, BONES, poses, NULL, DT));
}

TEST(a_ragdoll_that_hits_the_ground_at_40_metres_a_second_holds_together_at_30_hertz)
{
    for (int trial = 0; trial < 12; trial++) {
        cairn_world *world = make_world(GRAVITY);
        cairn_limb limbs[BONES];
        const double ground = -3 - 0.13 * trial;
        add_box(world, AT(0, ground - 0.5, 0), VEC(50, 0.5f, 50), 0);
        make_doll(world, 1, limbs);
        tumble(world, limbs, trial);
        for (int i = 0; i < BONES; i++)
            OK(cairn_body_set_velocity(world, limbs[i].body, VEC(trial & 1 ? 15 : 0, -40, 0), ZERO));
        for (int step = 0; step < 12; step++) {
            OK(cairn_world_step(world, 1.0f / 30));
            for (int i = 0; i < BONES; i++) {
                assert_below(i == PELVIS ? 0 : joint_state(world, limbs[i].joint).gap, 0.012);
                assert_below(ground, state_of(world, limbs[i].body).center_of_mass.y);
            }
        }
        cairn_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pose_that_is_set_reads_back_with_its_velocities_and_its_joints_closed),
        cmocka_unit_test(at_full_strength_a_doll_of_any_size_follows_a_walk_within_five_degrees_at_any_frame_rate),
        cmocka_unit_test(a_weak_bone_sags_as_its_frequency_says_and_a_held_pose_sleeps),
        cmocka_unit_test(at_zero_strength_a_doll_sleeps_within_five_seconds_of_landing),
        cmocka_unit_test(a_cycle_and_a_joint_that_is_gone_are_named_and_a_severed_limb_can_be_left_behind),
        cmocka_unit_test(a_ragdoll_that_hits_the_ground_at_40_metres_a_second_holds_together_at_30_hertz),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
