// A ragdoll follows an animation by its motors, goes limp when it is struck, and is taken back by the animation. Fails
// if any of that does not look as it should.
#include <cairn/cairn.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DT (1.0f / 60)     // s
#define WALKING_SPEED 1.5  // m/s
#define PELVIS_HEIGHT 0.88 // m

// The doll faces +X and every joint bends about Z, so a pose is one angle for each bone. A bone is a capsule along Y.
typedef struct Bone {
    uint32_t parent;
    cairn_vec3 pivot; // from the parent's pivot
    float reach;      // m up from the pivot to the bone's centre
    float radius, mass;
    float min, max; // rad about Z
    float swing;    // rad to the side; 0 makes a hinge
    float stride;   // rad that walking bends it by
} Bone;

enum { PELVIS, CHEST, HEAD, BONES = 11 };

static const Bone bones[BONES] = {
    {CAIRN_NONE, {0, 0, 0}, 0.12f, 0.11f, 12, 0, 0, 0, 0},
    {PELVIS, {0, 0.24f, 0}, 0.22f, 0.14f, 22, -0.8f, 0.4f, 0.3f, 0},
    {CHEST, {0, 0.44f, 0}, 0.12f, 0.11f, 5, -0.6f, 0.6f, 0.5f, 0},
    {CHEST, {0, 0.38f, 0.22f}, -0.15f, 0.05f, 2.5f, -1, 2.5f, 1.2f, 0.4f}, // an arm
    {3, {0, -0.3f, 0}, -0.15f, 0.045f, 2, 0, 2.3f, 0, 0},
    {CHEST, {0, 0.38f, -0.22f}, -0.15f, 0.05f, 2.5f, -1, 2.5f, 1.2f, -0.4f},
    {5, {0, -0.3f, 0}, -0.15f, 0.045f, 2, 0, 2.3f, 0, 0},
    {PELVIS, {0, 0.04f, 0.1f}, -0.22f, 0.07f, 7, -0.6f, 1.8f, 0.6f, -0.4f}, // a leg
    {7, {0, -0.44f, 0}, -0.22f, 0.055f, 4, -2.3f, 0, 0, 0},
    {PELVIS, {0, 0.04f, -0.1f}, -0.22f, 0.07f, 7, -0.6f, 1.8f, 0.6f, 0.4f},
    {9, {0, -0.44f, 0}, -0.22f, 0.055f, 4, -2.3f, 0, 0, 0},
};

static void check(const cairn_world *world, cairn_status status)
{
    if (status == CAIRN_OK)
        return;
    (void)fprintf(stderr, "%s: %s\n", cairn_status_name(status), cairn_world_error(world));
    exit(EXIT_FAILURE);
}

// The animation: where each bone is at a moment of the walk. At time 0 the doll stands straight.
static void walk_pose(double time, cairn_pose poses[BONES])
{
    double angles[BONES] = {0};
    poses[PELVIS] = (cairn_pose){{WALKING_SPEED * time, PELVIS_HEIGHT, 0}, {0, 0, 0, 1}};
    for (int i = 1; i < BONES; i++) {
        const cairn_vec3 pivot = bones[i].pivot;
        const cairn_position from = poses[bones[i].parent].position;
        const double turn = angles[bones[i].parent];
        angles[i] = turn + bones[i].stride * sin(6 * time);
        poses[i].position = (cairn_position){from.x + cos(turn) * pivot.x - sin(turn) * pivot.y,
                                             from.y + sin(turn) * pivot.x + cos(turn) * pivot.y, from.z + pivot.z};
        poses[i].rotation = (cairn_quat){0, 0, (float)sin(angles[i] / 2), (float)cos(angles[i] / 2)};
    }
}

// With Z as each joint's axis, bending is its twist and leaning to the side is its swing.
static void build(cairn_world *world, cairn_limb limbs[BONES])
{
    cairn_pose rest[BONES];
    cairn_bone skeleton[BONES];
    walk_pose(0, rest);
    for (int i = 0; i < BONES; i++) {
        const Bone *bone = &bones[i];
        cairn_shape shape;
        check(world, cairn_shape_capsule(world, fabsf(bone->reach) - bone->radius, bone->radius, bone->radius, &shape));
        skeleton[i] = cairn_bone_defaults(bone->parent, shape);
        skeleton[i].pose = rest[i];
        skeleton[i].shape_position.y = bone->reach;
        skeleton[i].mass = bone->mass;
        skeleton[i].axis = (cairn_vec3){0, 0, 1};
        skeleton[i].min_angle = bone->min;
        skeleton[i].max_angle = bone->max;
        skeleton[i].swing = bone->swing;
    }
    check(world, cairn_ragdoll_create(world, skeleton, BONES, limbs));
}

// Returns how far the head ends below where the animation has it, in m. Null strengths are full.
static double walk(cairn_world *world, const cairn_limb limbs[BONES], const float *strengths, int steps)
{
    cairn_pose due[BONES], poses[BONES];
    for (int step = 1; step <= steps; step++) {
        walk_pose(step * (double)DT, due);
        check(world, cairn_ragdoll_drive(world, limbs, BONES, due, strengths, DT));
        check(world, cairn_world_step(world, DT));
    }
    check(world, cairn_ragdoll_get_pose(world, limbs, BONES, poses));
    return due[HEAD].position.y - poses[HEAD].position.y;
}

// The jump to the first frame must not throw what lies in the way, so it is set, not driven.
static void stand_up(cairn_world *world, const cairn_limb limbs[BONES])
{
    cairn_pose earlier[BONES], first[BONES];
    walk_pose(-DT, earlier);
    walk_pose(0, first);
    check(world, cairn_body_set_type(world, limbs[PELVIS].body, CAIRN_BODY_KINEMATIC));
    check(world, cairn_ragdoll_set_pose(world, limbs, BONES, first, earlier, DT));
}

static bool report(const char *what, double value, double low, double high)
{
    printf("%-45s %.3f\n", what, value);
    return value >= low && value <= high;
}

int main(void)
{
    const cairn_world_def world_def = cairn_world_defaults();
    cairn_world *world;
    const cairn_status created = cairn_world_create(&world_def, &world);
    check(world, created);
    cairn_shape plane;
    check(world, cairn_shape_plane(world, &plane));
    cairn_body_def ground = cairn_body_defaults(plane);
    ground.type = CAIRN_BODY_STATIC;
    check(world, cairn_body_create(world, &ground, NULL));
    cairn_limb limbs[BONES];
    build(world, limbs);

    stand_up(world, limbs);
    bool good = report("driven: the head is too low by, m", walk(world, limbs, NULL, 100), -0.01, 0.01);

    static const float limp[BONES] = {0};
    check(world, cairn_body_set_type(world, limbs[PELVIS].body, CAIRN_BODY_DYNAMIC));
    check(world, cairn_body_apply_impulse(world, limbs[CHEST].body, (cairn_vec3){-80, 0, 20}, (cairn_vec3){0, 0, 0}));
    good &= report("limp: the head is too low by, m", walk(world, limbs, limp, 240), 1.1, 1.6);

    stand_up(world, limbs);
    good &= report("driven again: the head is too low by, m", walk(world, limbs, NULL, 30), -0.01, 0.01);

    cairn_world_destroy(world);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
