// What a joint's limits measure between its frames.
#include "physics/constraints/six_axis/records.h"

#include "physics/base/trig.h"

static float excess(const JointLimit *limit, float value)
{
    return limit->soft ? 0 : value - clamp_float(value, limit->min, limit->max);
}

static float gap_of(const SixAxis *spec, Vec3 offset)
{
    const JointLimit *linear = &spec->limits[AXIS_LINEAR];
    const Vec3 outside = {excess(&linear[0], offset.x), excess(&linear[1], offset.y), excess(&linear[2], offset.z)};
    const float distance = vec_length(without_locked(offset, ~spec->distance_axes, 1));
    return max_float(vec_length(outside), fabsf(excess(&spec->limits[AXIS_DISTANCE], distance)));
}

static Vec3 twists_of(Quat turn)
{
    const Vec3 v = turn.w < 0 ? vec_negate(turn.v) : turn.v;
    const float w = fabsf(turn.w);
    return (Vec3){2 * arc_tangent(v.x, w), 2 * arc_tangent(v.y, w), 2 * arc_tangent(v.z, w)};
}

// With an axle, its own twist is taken out of the turn before the other two are measured.
Vec3 six_axis_angles(Quat turn, uint32_t axle)
{
    if (axle == NONE)
        return twists_of(turn);
    const Quat twist = {without_locked(turn.v, ~(1U << axle), 1), turn.w};
    return vec_add(twists_of(twist), twists_of(quat_mul(turn, quat_conjugate(twist))));
}

JointState six_axis_measure(JointView joint, const JointFrame frames[2])
{
    const SixAxisCore *core = joint.core;
    const SixAxisRig *rig = joint.rig;
    const Vec3 offset = quat_unrotate(frames[0].rotation, position_sub(frames[1].position, frames[0].position));
    const Quat turn = quat_mul(quat_conjugate(frames[0].rotation), frames[1].rotation);
    const float sign = core->flags & JOINT_FLIPPED ? -1 : 1;
    return (JointState){.offset = offset,
                        .angles = six_axis_angles(turn, rig->axle),
                        .force = vec_scale(core->mean_force, sign),
                        .torque = vec_scale(rig->mean_torque, sign),
                        .gap = gap_of(six_axis_of(&joint.joint->spec), offset)};
}
