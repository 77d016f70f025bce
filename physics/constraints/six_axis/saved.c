// The joint in a saved world: its field lists, and how it goes on without its caches.
#include "physics/constraints/six_axis/records.h"

// clang-format off
static const Field limit_fields[] = {
    LASTING("min", JointLimit, min),
    LASTING("max", JointLimit, max),
    LASTING("stiffness", JointLimit, stiffness),
    LASTING("damping", JointLimit, damping),
    LASTING("soft", JointLimit, soft),
};
static const Layout limit_layout = LAYOUT(limit_fields, JointLimit);

#define THREE_LIMITS(name, first)                                                                                      \
    {name, offsetof(SixAxis, limits[first]), 3 * sizeof(JointLimit), FIELD_RECORDS, ROLE_LASTING, &limit_layout}

// The names are those of cairn_joint_def.
static const Field definition_fields[] = {
    THREE_LIMITS("linear", AXIS_LINEAR),
    THREE_LIMITS("angular", AXIS_ANGULAR),
    LASTING_RECORDS("distance", SixAxis, limits[AXIS_DISTANCE], limit_layout),
    LASTING("distance_axes", SixAxis, distance_axes),
    LASTING_RECORDS("swing", SixAxis, limits[AXIS_SWING], limit_layout),
    LASTING("swing_axes", SixAxis, swing_axes),
    LASTING("swing_ratio", SixAxis, swing_ratio),
    LASTING_RECORDS("linear_motor", SixAxis, linear_motors, motor_layout),
    LASTING_RECORDS("angular_motor", SixAxis, angular_motors, motor_layout),
    LASTING("target_rotation", SixAxis, target_rotation),
    LASTING("linear_friction", SixAxis, linear_friction),
    LASTING("angular_friction", SixAxis, angular_friction),
};
const Layout six_axis_layout = LAYOUT(definition_fields, SixAxis);

static const Field core_fields[] = {
    CACHE(SixAxisCore, sides[0].arm),
    CACHE(SixAxisCore, sides[0].body),
    CACHE(SixAxisCore, sides[1].arm),
    CACHE(SixAxisCore, sides[1].body),
    CACHE(SixAxisCore, force),
    CACHE(SixAxisCore, flags),
    CACHE(SixAxisCore, mean_force),
    CACHE(SixAxisCore, strictness),
};
const Layout six_axis_core_layout = LAYOUT(core_fields, SixAxisCore);

static const Field axis_fields[] = {
    CACHE(JointAxis, low),
    CACHE(JointAxis, high),
    CACHE(JointAxis, limit_stiffness),
    CACHE(JointAxis, limit_damping),
    CACHE(JointAxis, position),
    CACHE(JointAxis, velocity),
    CACHE(JointAxis, stiffness),
    CACHE(JointAxis, damping),
    CACHE(JointAxis, max_force),
    CACHE(JointAxis, middle),
    CACHE(JointAxis, force),
    CACHE(JointAxis, friction),
};
static const Layout axis_layout = LAYOUT(axis_fields, JointAxis);

static const Field rig_fields[] = {
    CACHE(SixAxisRig, rotations),
    CACHE(SixAxisRig, torque),
    CACHE(SixAxisRig, mean_torque),
    CACHE(SixAxisRig, distance_weights),
    CACHE(SixAxisRig, swing_weights),
    CACHE(SixAxisRig, axle),
    CACHE(SixAxisRig, sets.locked),
    CACHE(SixAxisRig, sets.hard),
    CACHE(SixAxisRig, sets.soft),
    CACHE(SixAxisRig, sets.driven),
    CACHE(SixAxisRig, sets.by_mass),
    CACHE(SixAxisRig, sets.endless),
    CACHE(SixAxisRig, sets.tilted),
    CACHE(SixAxisRig, sets.rubbing),
    CACHE_RECORDS(SixAxisRig, axes, axis_layout),
    CACHE(SixAxisRig, target),
    CACHE(SixAxisRig, posed),
    CACHE(SixAxisRig, gives),
    UNSAVED(SixAxisRig, unused_0),
    UNSAVED(SixAxisRig, unused_1),
    UNSAVED(SixAxisRig, unused_2),
    UNSAVED(SixAxisRig, unused_3),
};
const Layout six_axis_rig_layout = LAYOUT(rig_fields, SixAxisRig);
// clang-format on

// As cairn_joint_defaults() has them.
void six_axis_set_defaults(JointSpec *spec)
{
    SixAxis def = {.distance_axes = 7, .swing_axes = 6, .swing_ratio = 1};
    for (int axis = 0; axis < JOINT_AXES; axis++)
        def.limits[axis] = (JointLimit){.min = -UNLIMITED, .max = UNLIMITED};
    for (int axis = 0; axis < 3; axis++)
        def.linear_motors[axis].max_force = def.angular_motors[axis].max_force = UNLIMITED;
    memcpy(spec->definition, &def, sizeof def);
}

// Each limit and motor takes the part of the load that lies along it. The first substep corrects the rest.
static void share_among_axes(const SixAxis *def, SixAxisRig *rig, Vec3 offset, Vec3 force, Vec3 torque)
{
    float shares[JOINT_AXES] = {0};
    for (uint32_t i = 0; i < 3; i++) {
        const int given = (int)((six_axis_first_axis(def, rig) + i) % 3);
        shares[AXIS_LINEAR + i] = vec_at(force, given);
        shares[AXIS_ANGULAR + i] = vec_at(torque, given);
    }
    const Vec3 outward = vec_normalize_or(without_locked(offset, ~def->distance_axes, 1), vec_splat(0));
    shares[AXIS_DISTANCE] = vec_dot(force, outward);
    const uint32_t yielding = rig->sets.hard | rig->sets.soft | rig->sets.driven | rig->sets.rubbing;
    for (int axis = 0; axis < JOINT_AXES; axis++)
        rig->axes[axis].force = yielding >> axis & 1 ? shares[axis] : 0;
}

void six_axis_resume(JointRecords records, const JointFrame frames[2], Vec3 force, Vec3 torque)
{
    SixAxisCore *core = records.core;
    SixAxisRig *rig = records.rig;
    const float sign = core->flags & JOINT_FLIPPED ? -1 : 1;
    core->force = core->mean_force = vec_scale(force, sign);
    rig->torque = rig->mean_torque = vec_scale(torque, sign);
    const Quat axes = frames[0].rotation;
    share_among_axes(six_axis_of(&records.joint->spec), rig,
                     quat_unrotate(axes, position_sub(frames[1].position, frames[0].position)),
                     quat_unrotate(axes, force), quat_unrotate(axes, torque));
}
