// Makes bodies and joints from a skeleton.
#include "runtime/api/body_def.h"
#include "runtime/api/indices.h"
#include "runtime/gameplay/ragdoll/limbs.h"

#define EARTH_GRAVITY 9.81f // m/s^2
#define MOST_FRICTION 1e3f

cairn_bone cairn_bone_defaults(uint32_t parent, cairn_shape shape)
{
    return (cairn_bone){.parent = parent,
                        .pose.rotation.w = 1,
                        .shape = shape,
                        .shape_rotation.w = 1,
                        .axis = {0, 1, 0},
                        .min_angle = -0.5f,
                        .max_angle = 0.5f,
                        .swing = 0.5f,
                        .friction = 0.1f};
}

typedef struct Skeleton {
    const cairn_bone *bones;
    uint32_t count;
    cairn_limb *limbs;
} Skeleton;

static cairn_limb unmade_limb(const cairn_bone *bone)
{
    return (cairn_limb){.body_position = bone->shape_position, .body_rotation = bone->shape_rotation};
}

static cairn_body_def body_def_of(const cairn_bone *bone)
{
    const cairn_limb limb = unmade_limb(bone);
    const cairn_pose pose = frame_to_api(body_frame_at(&limb, bone->pose));
    cairn_body_def def = cairn_body_defaults(bone->shape);
    def.position = pose.position;
    def.rotation = pose.rotation;
    def.mass = bone->mass;
    def.user_data = bone->user_data;
    return def;
}

static cairn_status check_bone(const Call *call, const cairn_bone *bone)
{
    TRY(check_position(call, "pose.position", bone->pose.position));
    TRY(check_rotation(call, "pose.rotation", bone->pose.rotation));
    TRY(check_vec(call, "shape_position", bone->shape_position, MOST_SHAPE_OFFSET));
    TRY(check_rotation(call, "shape_rotation", bone->shape_rotation));
    TRY(check_direction(call, "axis", bone->axis));
    TRY(check_number(call, "max_angle", bone->max_angle, -2 * PI, 2 * PI));
    TRY(check_number(call, "min_angle", bone->min_angle, -2 * PI, bone->max_angle));
    TRY(check_number(call, "swing", bone->swing, 0, PI));
    TRY(check_number(call, "friction", bone->friction, 0, MOST_FRICTION));
    const cairn_body_def def = body_def_of(bone);
    return check_body_def(call, &def);
}

// A walk toward the root that takes as many steps as there are bones has gone round.
static cairn_status check_ancestry(const Call *call, const Skeleton *skeleton, uint32_t index)
{
    const cairn_bone *bone = &skeleton->bones[index];
    if (bone->parent == CAIRN_NONE)
        return CAIRN_OK;
    if (bone->parent >= skeleton->count)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "parent is %u, and there are %u bones", bone->parent,
                         skeleton->count);
    uint32_t ancestor = bone->parent;
    for (uint32_t steps = 0; steps < skeleton->count && ancestor < skeleton->count; steps++) {
        if (ancestor == index)
            return call_fail(call, CAIRN_ERROR_INVALID, "the skeleton has a cycle: the bone is its own ancestor");
        ancestor = skeleton->bones[ancestor].parent;
    }
    const Vec3 reach = position_sub(position_from_api(bone->pose.position),
                                    position_from_api(skeleton->bones[bone->parent].pose.position));
    return check_vec(call, "the offset from its parent", vec_to_api(reach), MOST_SHAPE_OFFSET);
}

static cairn_status check_skeleton(Call *call, const void *arguments)
{
    const Skeleton *skeleton = arguments;
    TRY(check_bone_count(call, skeleton->count));
    TRY(check_pointer(call, "bones", skeleton->bones));
    TRY(check_pointer(call, "limbs", skeleton->limbs));
    const Simulation *simulation = &call->world->simulation;
    TRY(check_room_for_bodies(call, skeleton->count));
    if (skeleton->count > MAX_JOINTS - simulation->graph.constraints[FAMILY_JOINT].live)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "a world holds at most %u joints", MAX_JOINTS);
    for (call->item = 0; call->item < skeleton->count; call->item++)
        TRY(check_bone(call, &skeleton->bones[call->item]));
    for (call->item = 0; call->item < skeleton->count; call->item++)
        TRY(check_ancestry(call, skeleton, call->item));
    return CAIRN_OK;
}

static cairn_status reserve_ragdoll(const Call *call, cairn_world *world, void *arguments)
{
    const uint32_t count = ((const Skeleton *)arguments)->count;
    Simulation *simulation = &world->simulation;
    return simulation_reserve_bodies(simulation, &world->heap, simulation->bodies.live + count) &&
                   joints_reserve(&simulation->graph, &world->heap,
                                  simulation->graph.constraints[FAMILY_JOINT].live + count)
               ? CAIRN_OK
               : call_out_of_memory(call);
}

static cairn_joint join_to_parent(cairn_world *world, const cairn_bone *bone, cairn_body parent, cairn_body own)
{
    const Vec3 axis = quat_rotate(quat_from_api(bone->pose.rotation), direction_from_api(bone->axis));
    cairn_joint_def def;
    cairn_joint_def_ball(world, parent, own, bone->pose.position, vec_to_api(axis), &def);
    def.angular[0].min = bone->min_angle;
    def.angular[0].max = bone->max_angle;
    def.swing.max = bone->swing;
    const Bodies *bodies = &world->simulation.bodies;
    const float weight_moment = bodies->infos[own.index].mass * EARTH_GRAVITY * bodies->motions[own.index].radius;
    for (int i = 0; i < 3; i++)
        def.angular_friction[i] = bone->friction * weight_moment;
    def.user_data = bone->user_data;
    cairn_joint joint = {0, 0};
    cairn_joint_create(world, &def, &joint);
    return joint;
}

// Everything has been checked and there is room, so none of these calls can fail.
static void make_ragdoll(cairn_world *world, const Skeleton *skeleton)
{
    cairn_limb *limbs = skeleton->limbs;
    for (uint32_t i = 0; i < skeleton->count; i++) {
        const cairn_body_def def = body_def_of(&skeleton->bones[i]);
        limbs[i] = unmade_limb(&skeleton->bones[i]);
        cairn_body_create(world, &def, &limbs[i].body);
    }
    for (uint32_t i = 0; i < skeleton->count; i++)
        if (skeleton->bones[i].parent != CAIRN_NONE)
            limbs[i].joint =
                join_to_parent(world, &skeleton->bones[i], limbs[skeleton->bones[i].parent].body, limbs[i].body);
}

cairn_status cairn_ragdoll_create(cairn_world *world, const cairn_bone *bones, uint32_t count, cairn_limb *limbs)
{
    static const Command command = {.check = check_skeleton, .prepare = reserve_ragdoll, .is_unrecorded = true};
    BEGIN_CALL(world);
    Skeleton skeleton = {bones, count, limbs};
    TRY(submit(world, __func__, &command, &skeleton));
    make_ragdoll(world, &skeleton);
    return CAIRN_OK;
}
