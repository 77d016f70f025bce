// The joint that cairn_joint_def describes.
#include "physics/constraints/six_axis/six_axis.h"
#include "runtime/api/joint_life.h"

static JointLimit limit_from_api(const cairn_limit *limit)
{
    return (JointLimit){limit->min, limit->max, limit->stiffness, limit->damping, limit->soft};
}

static cairn_limit limit_to_api(const JointLimit *limit)
{
    return (cairn_limit){limit->min, limit->max, limit->soft, limit->stiffness, limit->damping};
}

static bool is_given(cairn_quat rotation)
{
    return rotation.x != 0 || rotation.y != 0 || rotation.z != 0 || rotation.w != 0;
}

static SixAxis six_axis_from_api(const cairn_joint_def *def)
{
    SixAxis own = {
        .distance_axes = def->distance_axes,
        .swing_axes = def->swing_axes,
        .swing_ratio = def->swing_ratio,
        .target_rotation = is_given(def->target_rotation) ? quat_from_api(def->target_rotation) : (Quat){.w = 0},
        .limits = {[AXIS_DISTANCE] = limit_from_api(&def->distance), [AXIS_SWING] = limit_from_api(&def->swing)},
    };
    for (int i = 0; i < 3; i++) {
        own.limits[AXIS_LINEAR + i] = limit_from_api(&def->linear[i]);
        own.limits[AXIS_ANGULAR + i] = limit_from_api(&def->angular[i]);
        own.linear_motors[i] = motor_from_api(&def->linear_motor[i]);
        own.angular_motors[i] = motor_from_api(&def->angular_motor[i]);
        own.linear_friction[i] = def->linear_friction[i];
        own.angular_friction[i] = def->angular_friction[i];
    }
    return own;
}

static cairn_status read_def(const Call *call, const void *definition, JointEdit *edit)
{
    const cairn_joint_def *def = definition;
    if (is_given(def->target_rotation))
        TRY(check_rotation(call, "target_rotation", def->target_rotation));
    edit->bodies[0] = def->body_a;
    edit->bodies[1] = def->body_b;
    edit->spec = (JointSpec){.type = CONSTRAINT_SIX_AXIS,
                             .collide = def->collide,
                             .break_force = def->break_force,
                             .break_torque = def->break_torque,
                             .user_data = def->user_data};
    const SixAxis own = six_axis_from_api(def);
    memcpy(edit->spec.definition, &own, sizeof own);
    return read_frames(call, def->frame_a, def->frame_b, &edit->spec);
}

static cairn_joint_def def_of(const cairn_world *world, const Joint *joint)
{
    const JointSpec *spec = &joint->spec;
    const SixAxis *own = six_axis_of(spec);
    cairn_joint_def def = {
        .body_a = body_handle(world, joint->bodies[0]),
        .body_b = body_handle(world, joint->bodies[1]),
        .frame_a = frame_to_api(spec->frames[0]),
        .frame_b = frame_to_api(spec->frames[1]),
        .distance = limit_to_api(&own->limits[AXIS_DISTANCE]),
        .distance_axes = (cairn_axes)own->distance_axes,
        .swing = limit_to_api(&own->limits[AXIS_SWING]),
        .swing_axes = (cairn_axes)own->swing_axes,
        .swing_ratio = own->swing_ratio,
        .break_force = spec->break_force,
        .break_torque = spec->break_torque,
        .collide = spec->collide,
        .user_data = spec->user_data,
        .target_rotation = quat_to_api(own->target_rotation),
    };
    for (int i = 0; i < 3; i++) {
        def.linear[i] = limit_to_api(&own->limits[AXIS_LINEAR + i]);
        def.angular[i] = limit_to_api(&own->limits[AXIS_ANGULAR + i]);
        def.linear_motor[i] = motor_to_api(&own->linear_motors[i]);
        def.angular_motor[i] = motor_to_api(&own->angular_motors[i]);
        def.linear_friction[i] = own->linear_friction[i];
        def.angular_friction[i] = own->angular_friction[i];
    }
    return def;
}

cairn_status cairn_joint_create(cairn_world *world, const cairn_joint_def *def, cairn_joint *joint)
{
    return submit_call(world, CALL_WITH(def), &create_joint_command, &(JointEdit){read_def, def, .created = joint});
}

cairn_status cairn_joint_set_def(cairn_world *world, cairn_joint joint, const cairn_joint_def *def)
{
    return submit_call(world, CALL_WITH(&joint, def), &change_joint_command,
                       &(JointEdit){read_def, def, .joint = joint});
}

cairn_status cairn_joint_get_def(const cairn_world *world, cairn_joint joint, cairn_joint_def *def)
{
    BEGIN_CALL(world);
    TRY(check_joint_of_type(&call, joint, CONSTRAINT_SIX_AXIS));
    TRY(check_pointer(&call, "the definition", def));
    *def = def_of(world, &world->simulation.graph.joints.slots.items[joint.index]);
    return CAIRN_OK;
}
