// Creating, changing, reading and destroying joints.
#include "physics/constraints/six_axis/measures.h"
#include "runtime/api/joint_checks.h"
#include "runtime/world/convert.h"

static JointFrame frame_from_api(cairn_pose pose)
{
    return (JointFrame){position_from_api(pose.position), quat_from_api(pose.rotation)};
}

static cairn_pose frame_to_api(JointFrame frame)
{
    return (cairn_pose){position_to_api(frame.position), quat_to_api(frame.rotation)};
}

static JointLimit limit_from_api(const cairn_limit *limit)
{
    return (JointLimit){limit->min, limit->max, limit->stiffness, limit->damping, limit->soft};
}

static cairn_limit limit_to_api(const JointLimit *limit)
{
    return (cairn_limit){limit->min, limit->max, limit->soft, limit->stiffness, limit->damping};
}

static JointMotor motor_from_api(const cairn_motor *m)
{
    return (JointMotor){m->mode, m->position, m->velocity, m->stiffness, m->damping, m->max_force};
}

static cairn_motor motor_to_api(const JointMotor *m)
{
    return (cairn_motor){(cairn_motor_mode)m->mode, m->position, m->velocity, m->stiffness, m->damping, m->max_force};
}

static JointSpec spec_from_api(const cairn_joint_def *def)
{
    JointSpec spec = {
        .collide = def->collide,
        .distance_axes = def->distance_axes,
        .swing_axes = def->swing_axes,
        .swing_ratio = def->swing_ratio,
        .break_force = def->break_force,
        .break_torque = def->break_torque,
        .user_data = def->user_data,
        .frames = {frame_from_api(def->frame_a), frame_from_api(def->frame_b)},
        .limits = {[AXIS_DISTANCE] = limit_from_api(&def->distance), [AXIS_SWING] = limit_from_api(&def->swing)},
    };
    for (int i = 0; i < 3; i++) {
        spec.limits[AXIS_LINEAR + i] = limit_from_api(&def->linear[i]);
        spec.limits[AXIS_ANGULAR + i] = limit_from_api(&def->angular[i]);
        spec.linear_motors[i] = motor_from_api(&def->linear_motor[i]);
        spec.angular_motors[i] = motor_from_api(&def->angular_motor[i]);
    }
    return spec;
}

static cairn_joint_def def_of(const cairn_world *world, const Joint *joint)
{
    const JointSpec *spec = &joint->spec;
    cairn_joint_def def = {
        .body_a = body_handle(world, joint->bodies[0]),
        .body_b = body_handle(world, joint->bodies[1]),
        .frame_a = frame_to_api(spec->frames[0]),
        .frame_b = frame_to_api(spec->frames[1]),
        .distance = limit_to_api(&spec->limits[AXIS_DISTANCE]),
        .distance_axes = (cairn_axes)spec->distance_axes,
        .swing = limit_to_api(&spec->limits[AXIS_SWING]),
        .swing_axes = (cairn_axes)spec->swing_axes,
        .swing_ratio = spec->swing_ratio,
        .break_force = spec->break_force,
        .break_torque = spec->break_torque,
        .collide = spec->collide,
        .user_data = spec->user_data,
    };
    for (int i = 0; i < 3; i++) {
        def.linear[i] = limit_to_api(&spec->limits[AXIS_LINEAR + i]);
        def.angular[i] = limit_to_api(&spec->limits[AXIS_ANGULAR + i]);
        def.linear_motor[i] = motor_to_api(&spec->linear_motors[i]);
        def.angular_motor[i] = motor_to_api(&spec->angular_motors[i]);
    }
    return def;
}

cairn_status cairn_joint_create(cairn_world *world, const cairn_joint_def *def, cairn_joint *joint)
{
    BEGIN_EDIT(world);
    TRY(check_joint_def(&call, def));
    const uint32_t live = world->space.links[LINK_JOINT].live;
    if (live == MAX_JOINTS)
        return call_fail(&call, CAIRN_ERROR_OUT_OF_RANGE, "a world holds at most %u joints", MAX_JOINTS);
    if (!space_reserve_joints(&world->space, &world->heap, live + 1))
        return call_out_of_memory(&call);
    const JointSpec spec = spec_from_api(def);
    const uint32_t index = joint_create(&world->space, body_or_world(def->body_a), body_or_world(def->body_b), &spec);
    if (joint)
        *joint = joint_handle(world, index);
    return CAIRN_OK;
}

cairn_status cairn_joint_destroy(cairn_world *world, cairn_joint joint)
{
    BEGIN_EDIT(world);
    TRY(check_joint(&call, joint));
    joint_destroy(&world->space, joint.index);
    return CAIRN_OK;
}

bool cairn_joint_exists(const cairn_world *world, cairn_joint joint)
{
    return world && joint_handle_is_live(world, joint);
}

cairn_status cairn_joint_get_def(const cairn_world *world, cairn_joint joint, cairn_joint_def *def)
{
    BEGIN_CALL(world);
    TRY(check_joint(&call, joint));
    TRY(check_pointer(&call, "the definition", def));
    *def = def_of(world, &world->space.joints.items[joint.index]);
    return CAIRN_OK;
}

cairn_status cairn_joint_set_def(cairn_world *world, cairn_joint joint, const cairn_joint_def *def)
{
    BEGIN_EDIT(world);
    TRY(check_joint(&call, joint));
    TRY(check_joint_def(&call, def));
    const uint32_t *bodies = world->space.joints.items[joint.index].bodies;
    if (body_or_world(def->body_a) != bodies[0] || body_or_world(def->body_b) != bodies[1])
        return call_fail(&call, CAIRN_ERROR_INVALID, "a joint's bodies cannot change; create another joint");
    const JointSpec spec = spec_from_api(def);
    joint_change(&world->space, joint.index, &spec);
    return CAIRN_OK;
}

cairn_status cairn_joint_set_target(cairn_world *world, cairn_joint joint, cairn_position target)
{
    BEGIN_EDIT(world);
    TRY(check_joint(&call, joint));
    TRY(check_position(&call, "target", target));
    const Joint *record = &world->space.joints.items[joint.index];
    if (record->bodies[0] != NONE)
        return call_fail(&call, CAIRN_ERROR_INVALID, "body A of joint %u is not the world", joint.index);
    JointSpec spec = record->spec;
    spec.frames[0].position = position_from_api(target);
    joint_change(&world->space, joint.index, &spec);
    return CAIRN_OK;
}

cairn_status cairn_joint_get_state(const cairn_world *world, cairn_joint joint, cairn_joint_state *state)
{
    BEGIN_CALL(world);
    TRY(check_joint(&call, joint));
    TRY(check_pointer(&call, "state", state));
    const Space *space = &world->space;
    const JointMeasures measures = joint_measure(space, joint.index);
    const JointCore *core = &space->joint_cores.items[joint.index];
    const float sign = core->flags & JOINT_FLIPPED ? -1 : 1;
    *state = (cairn_joint_state){
        .frame_a = frame_to_api(measures.frames[0]),
        .frame_b = frame_to_api(measures.frames[1]),
        .offset = vec_to_api(measures.offset),
        .angles = vec_to_api(measures.angles),
        .force = vec_to_api(vec_scale(core->mean_force, sign)),
        .torque = vec_to_api(vec_scale(space->joint_rigs.items[joint.index].mean_torque, sign)),
        .gap = measures.gap,
    };
    return CAIRN_OK;
}

cairn_status cairn_world_get_joints(const cairn_world *world, cairn_joint *joints, uint32_t capacity, uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_list(&call, joints, capacity, world->space.links[LINK_JOINT].live, count));
    for (uint32_t index = 0; index < world->space.joints.count; index++)
        if (joint_is_live(&world->space, index))
            *joints++ = joint_handle(world, index);
    return CAIRN_OK;
}
