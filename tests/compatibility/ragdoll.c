// One ragdoll in the three ways that a game uses it: animated, driven toward a pose by its motors, and limp. Then the
// animation takes it back. Fails if any of them does not look as it should.
#include <cairn/cairn.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define WALKING_SPEED 1.5 // m/s
#define PELVIS_HEIGHT 1.0 // m

// The doll faces +X and every joint bends about Z, so a pose is one angle for each bone. A bone is a capsule along Y.
typedef struct Bone {
    int parent;
    cairn_vec3 pivot; // from the parent's centre
    float reach;      // m up from the pivot to the bone's centre
    float radius, mass;
    float min, max; // rad about Z
    float swing;    // rad to the side; 0 makes a hinge
    float stride;   // rad that walking bends it by
} Bone;

enum { PELVIS, CHEST, HEAD, BONES = 11 };

static const Bone bones[BONES] = {
    {-1, {0, 0, 0}, 0.12f, 0.11f, 12, 0, 0, 0, 0},
    {PELVIS, {0, 0.12f, 0}, 0.22f, 0.14f, 22, -0.8f, 0.4f, 0.3f, 0},
    {CHEST, {0, 0.22f, 0}, 0.12f, 0.11f, 5, -0.6f, 0.6f, 0.5f, 0},
    {CHEST, {0, 0.16f, 0.22f}, -0.15f, 0.05f, 2.5f, -1, 2.5f, 1.2f, 0.4f}, // an arm
    {3, {0, -0.15f, 0}, -0.15f, 0.045f, 2, 0, 2.3f, 0, 0},
    {CHEST, {0, 0.16f, -0.22f}, -0.15f, 0.05f, 2.5f, -1, 2.5f, 1.2f, -0.4f},
    {5, {0, -0.15f, 0}, -0.15f, 0.045f, 2, 0, 2.3f, 0, 0},
    {PELVIS, {0, -0.08f, 0.1f}, -0.22f, 0.07f, 7, -0.6f, 1.8f, 0.6f, -0.4f}, // a leg
    {7, {0, -0.22f, 0}, -0.22f, 0.055f, 4, -2.3f, 0, 0, 0},
    {PELVIS, {0, -0.08f, -0.1f}, -0.22f, 0.07f, 7, -0.6f, 1.8f, 0.6f, 0.4f},
    {9, {0, -0.22f, 0}, -0.22f, 0.055f, 4, -2.3f, 0, 0, 0},
};

static const float crouch[BONES] = {0, -0.3f, 0.2f, 1.2f, 1, 1.2f, 1, 1.1f, -1.4f, 1.1f, -1.4f};

typedef struct Doll {
    cairn_world *world;
    cairn_body bodies[BONES];
    cairn_joint joints[BONES]; // to each bone's parent
} Doll;

static void check(const cairn_world *world, cairn_status status)
{
    if (status == CAIRN_OK)
        return;
    (void)fprintf(stderr, "%s: %s\n", cairn_status_name(status), cairn_world_error(world));
    exit(EXIT_FAILURE);
}

static cairn_position offset_by(cairn_position from, double angle, cairn_vec3 offset)
{
    return (cairn_position){from.x + cos(angle) * offset.x - sin(angle) * offset.y,
                            from.y + sin(angle) * offset.x + cos(angle) * offset.y, from.z + offset.z};
}

// The animation: where each bone is at a moment of the walk. At time 0 the doll stands straight.
static void walk_pose(double time, cairn_pose poses[BONES])
{
    double angles[BONES] = {0};
    poses[PELVIS] = (cairn_pose){{WALKING_SPEED * time, PELVIS_HEIGHT, 0}, {0, 0, 0, 1}};
    for (int i = 1; i < BONES; i++) {
        const Bone *bone = &bones[i];
        angles[i] = angles[bone->parent] + bone->stride * sin(6 * time);
        const cairn_position pivot = offset_by(poses[bone->parent].position, angles[bone->parent], bone->pivot);
        poses[i].position = offset_by(pivot, angles[i], (cairn_vec3){0, bone->reach, 0});
        poses[i].rotation = (cairn_quat){0, 0, (float)sin(angles[i] / 2), (float)cos(angles[i] / 2)};
    }
}

// With Z as the joint's axis, bending is its twist and leaning to the side is its swing.
static void join_to_parent(Doll *doll, int index, cairn_position pivot)
{
    const Bone *bone = &bones[index];
    cairn_joint_def def;
    check(doll->world, cairn_joint_def_ball(doll->world, doll->bodies[bone->parent], doll->bodies[index], pivot,
                                            (cairn_vec3){0, 0, 1}, &def));
    def.angular[0].min = bone->min;
    def.angular[0].max = bone->max;
    def.swing.max = bone->swing;
    check(doll->world, cairn_joint_create(doll->world, &def, &doll->joints[index]));
}

static void build(Doll *doll)
{
    cairn_world *world = doll->world;
    cairn_pose poses[BONES];
    walk_pose(0, poses);
    for (int i = 0; i < BONES; i++) {
        const Bone *bone = &bones[i];
        cairn_shape shape;
        check(world, cairn_shape_capsule(world, fabsf(bone->reach) - bone->radius, bone->radius, bone->radius, &shape));
        cairn_body_def def = cairn_body_defaults(shape);
        def.position = poses[i].position;
        def.mass = bone->mass;
        check(world, cairn_body_create(world, &def, &doll->bodies[i]));
        if (i != PELVIS)
            join_to_parent(doll, i, offset_by(poses[bone->parent].position, 0, bone->pivot));
    }
}

// Joints stay through a change of type.
static void set_types(const Doll *doll, cairn_body_type pelvis, cairn_body_type limbs)
{
    for (int i = 0; i < BONES; i++)
        check(doll->world, cairn_body_set_type(doll->world, doll->bodies[i], i == PELVIS ? pelvis : limbs));
}

// A null pose turns the motors off. In acceleration mode one pair of gains suits light and heavy bones alike.
static void drive_toward(const Doll *doll, const float *pose)
{
    for (int i = 1; i < BONES; i++) {
        cairn_joint_def def;
        check(doll->world, cairn_joint_get_def(doll->world, doll->joints[i], &def));
        for (int axis = 0; axis < 3; axis++)
            def.angular_motor[axis] = (cairn_motor){.mode = pose ? CAIRN_MOTOR_ACCELERATION : CAIRN_MOTOR_OFF,
                                                    .position = pose && axis == 0 ? pose[i] : 0,
                                                    .stiffness = 10000,
                                                    .damping = 600,
                                                    .max_force = 300};
        check(doll->world, cairn_joint_set_def(doll->world, doll->joints[i], &def));
    }
}

static void simulate(const Doll *doll, int steps)
{
    for (int step = 0; step < steps; step++)
        check(doll->world, cairn_world_step(doll->world, 1.0f / 60));
}

static void animate(const Doll *doll, int steps)
{
    set_types(doll, CAIRN_BODY_KINEMATIC, CAIRN_BODY_KINEMATIC);
    for (int step = 0; step < steps; step++) {
        cairn_pose poses[BONES];
        walk_pose(step / 60.0, poses);
        // The first frame is a jump, which must not throw what lies in the way.
        for (int i = 0; i < BONES; i++)
            check(doll->world, (step ? cairn_body_set_target : cairn_body_set_pose)(
                                   doll->world, doll->bodies[i], poses[i].position, poses[i].rotation));
        simulate(doll, 1);
    }
}

static double head_height(const Doll *doll)
{
    cairn_body_state state;
    check(doll->world, cairn_body_get_state(doll->world, doll->bodies[HEAD], &state));
    return state.position.y;
}

static double pose_error(const Doll *doll, const float pose[BONES])
{
    float worst = 0;
    for (int i = 1; i < BONES; i++) {
        cairn_joint_state state;
        check(doll->world, cairn_joint_get_state(doll->world, doll->joints[i], &state));
        worst = fmaxf(worst, fabsf(state.angles.x - pose[i]));
    }
    return worst;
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
    Doll doll = {.world = world};
    build(&doll);

    animate(&doll, 100);
    bool good = report("animated: height of the head, m", head_height(&doll), 1.6, 1.8);

    set_types(&doll, CAIRN_BODY_KINEMATIC, CAIRN_BODY_DYNAMIC);
    drive_toward(&doll, crouch);
    simulate(&doll, 90);
    good &= report("driven: largest error from the pose, rad", pose_error(&doll, crouch), 0, 0.03);

    set_types(&doll, CAIRN_BODY_DYNAMIC, CAIRN_BODY_DYNAMIC);
    drive_toward(&doll, NULL);
    check(world, cairn_body_apply_impulse(world, doll.bodies[CHEST], (cairn_vec3){-80, 0, 20}, (cairn_vec3){0, 0, 0}));
    simulate(&doll, 240);
    good &= report("limp: height of the head, m", head_height(&doll), 0.1, 0.4);

    animate(&doll, 30);
    good &= report("animated again: height of the head, m", head_height(&doll), 1.6, 1.8);

    cairn_world_destroy(world);
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
