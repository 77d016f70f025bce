// The scenes with joints.
#include "runtime/tools/scenes/builder.h"
#include "runtime/tools/scenes/vectors.h"

static const cairn_quat along_x = {0, 0, 0.70710678f, 0.70710678f}; // lays a capsule level

// Joins the newest body to the one that was added `earlier` bodies before it.
static void join_newest(SceneBuilder *builder, uint32_t earlier, cairn_position pivot)
{
    const uint32_t body = builder->scene.body_count - 1;
    builder_joint(builder, (SceneJoint){.body_a = body, .body_b = body - earlier, .pivot = pivot, .axis = {1, 0, 0}});
}

void lay_out_net(SceneBuilder *builder, uint32_t side)
{
    builder->scene.low.y = -INFINITY; // there is no ground
    const uint32_t knot = builder_sphere(builder, 0.3f);
    for (uint32_t i = 0; i < side; i++)
        for (uint32_t k = 0; k < side; k++) {
            builder_body(builder, knot, (cairn_position){i, 0, k}, i == 0 ? STATIC_MASS : 1);
            if (i > 0)
                join_newest(builder, side, (cairn_position){i - 0.5, 0, k});
            if (i > 0 && k > 0)
                join_newest(builder, 1, (cairn_position){i, 0, k - 0.5});
        }
}

void lay_out_chain(SceneBuilder *builder, uint32_t ratio)
{
    builder->scene.low.y = -INFINITY; // there is no ground
    builder_body(builder, builder_sphere(builder, 0.1f), (cairn_position){-0.2, 0, 0}, STATIC_MASS);
    const uint32_t link = builder_capsule(builder, 0.7f, 0.1f);
    for (uint32_t i = 0; i < 20; i++) {
        builder_body(builder, link, (cairn_position){i + 0.5, 0, 0}, 1)->pose.rotation = along_x;
        join_newest(builder, 1, (cairn_position){i, 0, 0});
    }
    builder_body(builder, builder_sphere(builder, 0.5f), (cairn_position){20.6, 0, 0}, (float)ratio);
    join_newest(builder, 1, (cairn_position){20, 0, 0});
}

// One body of a ragdoll that faces +Z with its arms spread, and the joint to its parent.
typedef struct Limb {
    float height, radius, mass; // a capsule, or a sphere if it has no height
    bool level;
    Vec3 center;
    uint32_t parent;
    SceneJointKind joint;
    Vec3 pivot, axis;
    float min_angle, max_angle, swing;
} Limb;

enum { PELVIS, CHEST, HEAD, LEFT_ARM, RIGHT_ARM, LEFT_THIGH, RIGHT_THIGH, LIMB_COUNT = 11 };

#define CONE SCENE_JOINT_CONE
#define HINGE SCENE_JOINT_HINGE

// 1.8 m and 70 kg.
static const Limb limbs[LIMB_COUNT] = {
    {0.12f, 0.11f, 12, true, {0, 0.1f, 0}, NONE, CONE, {0, 0, 0}, {0, 0, 0}, 0, 0, 0},
    {0.16f, 0.14f, 22, false, {0, 0.42f, 0}, PELVIS, CONE, {0, 0.21f, 0}, {0, 1, 0}, -0.4f, 0.4f, 0.5f},
    {0, 0.11f, 5, false, {0, 0.78f, 0}, CHEST, CONE, {0, 0.66f, 0}, {0, 1, 0}, -0.8f, 0.8f, 0.6f},
    {0.2f, 0.05f, 2.5f, true, {0.31f, 0.56f, 0}, CHEST, CONE, {0.16f, 0.56f, 0}, {1, 0, 0}, -0.6f, 0.6f, 1.3f},
    {0.2f, 0.05f, 2.5f, true, {-0.31f, 0.56f, 0}, CHEST, CONE, {-0.16f, 0.56f, 0}, {-1, 0, 0}, -0.6f, 0.6f, 1.3f},
    {0.3f, 0.07f, 7, false, {0.1f, -0.23f, 0}, PELVIS, CONE, {0.1f, 0, 0}, {0, -1, 0}, -0.4f, 0.4f, 1},
    {0.3f, 0.07f, 7, false, {-0.1f, -0.23f, 0}, PELVIS, CONE, {-0.1f, 0, 0}, {0, -1, 0}, -0.4f, 0.4f, 1},
    {0.26f, 0.045f, 2, true, {0.64f, 0.56f, 0}, LEFT_ARM, HINGE, {0.46f, 0.56f, 0}, {0, -1, 0}, 0, 2.3f, 0},
    {0.26f, 0.045f, 2, true, {-0.64f, 0.56f, 0}, RIGHT_ARM, HINGE, {-0.46f, 0.56f, 0}, {0, 1, 0}, 0, 2.3f, 0},
    {0.34f, 0.055f, 4, false, {0.1f, -0.68f, 0}, LEFT_THIGH, HINGE, {0.1f, -0.45f, 0}, {1, 0, 0}, 0, 2.3f, 0},
    {0.34f, 0.055f, 4, false, {-0.1f, -0.68f, 0}, RIGHT_THIGH, HINGE, {-0.1f, -0.45f, 0}, {1, 0, 0}, 0, 2.3f, 0}};

static cairn_position placed(cairn_pose pose, Vec3 point)
{
    return moved_by(pose.position, quat_rotate(to_quat(pose.rotation), point));
}

static void add_ragdoll(SceneBuilder *builder, const uint32_t shapes[LIMB_COUNT], cairn_pose pose)
{
    const uint32_t first = builder->scene.body_count;
    const Quat turn = to_quat(pose.rotation);
    for (uint32_t i = 0; i < LIMB_COUNT; i++) {
        const Limb *limb = &limbs[i];
        SceneBody *body = builder_body(builder, shapes[i], placed(pose, limb->center), limb->mass);
        body->pose.rotation = from_quat(limb->level ? quat_mul(turn, to_quat(along_x)) : turn);
        if (limb->parent == NONE)
            continue;
        builder_joint(builder, (SceneJoint){.kind = limb->joint,
                                            .body_a = first + limb->parent,
                                            .body_b = first + i,
                                            .pivot = placed(pose, limb->pivot),
                                            .axis = from_vec(quat_rotate(turn, limb->axis)),
                                            .min_angle = limb->min_angle,
                                            .max_angle = limb->max_angle,
                                            .swing = limb->swing});
    }
}

void lay_out_ragdolls(SceneBuilder *builder, uint32_t count)
{
    builder_ground(builder);
    uint32_t shapes[LIMB_COUNT];
    for (uint32_t i = 0; i < LIMB_COUNT; i++)
        shapes[i] = limbs[i].height > 0 ? builder_capsule(builder, limbs[i].height, limbs[i].radius)
                                        : builder_sphere(builder, limbs[i].radius);
    const Rain rain = {.side = rounded_cube_root(2.0 * count), .spacing = 2.1, .floor = 1.5};
    for (uint32_t i = 0; i < count; i++) {
        cairn_pose pose;
        pose.position = builder_raindrop(builder, rain, i);
        pose.rotation = builder_random_rotation(builder);
        add_ragdoll(builder, shapes, pose);
    }
}
