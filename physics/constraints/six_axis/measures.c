#include "physics/constraints/six_axis/measures.h"

#include "physics/base/trig.h"

static Position cross(Vec3 a, Position b)
{
    const double x = a.x, y = a.y, z = a.z;
    return (Position){y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
}

// Divides by the quaternion's length, which is 1 only to the precision of a float.
static Position turned(Quat q, Position p)
{
    const double x = q.v.x, y = q.v.y, z = q.v.z, w = q.w, scale = 2 / (x * x + y * y + z * z + w * w);
    const Position once = cross(q.v, p), twice = cross(q.v, once);
    return (Position){p.x + scale * (w * once.x + twice.x), p.y + scale * (w * once.y + twice.y),
                      p.z + scale * (w * once.z + twice.z)};
}

JointFrame frame_in_world(const Bodies *bodies, uint32_t body, JointFrame local)
{
    if (body == NONE)
        return local;
    const BodyPose *pose = &bodies->poses[body];
    const Position origin = body_origin(pose), offset = turned(pose->rotation, local.position);
    return (JointFrame){{origin.x + offset.x, origin.y + offset.y, origin.z + offset.z},
                        quat_normalize(quat_mul(pose->rotation, local.rotation))};
}

JointFrame frame_in_body(const Bodies *bodies, uint32_t body, JointFrame world)
{
    if (body == NONE)
        return world;
    const BodyPose *pose = &bodies->poses[body];
    const Position origin = body_origin(pose), at = world.position;
    const Quat back = quat_conjugate(pose->rotation);
    return (JointFrame){turned(back, (Position){at.x - origin.x, at.y - origin.y, at.z - origin.z}),
                        quat_normalize(quat_mul(back, world.rotation))};
}

static float excess(const JointLimit *limit, float value)
{
    return limit->soft ? 0 : value - clamp_float(value, limit->min, limit->max);
}

static float gap_of(const JointSpec *spec, Vec3 offset)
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
static Vec3 angles_of(Quat turn, uint32_t axle)
{
    if (axle == NONE)
        return twists_of(turn);
    const Quat twist = {without_locked(turn.v, ~(1U << axle), 1), turn.w};
    return vec_add(twists_of(twist), twists_of(quat_mul(turn, quat_conjugate(twist))));
}

JointMeasures joint_measure(const Space *space, uint32_t id)
{
    const Bodies *bodies = &space->bodies;
    const Joint *joint = &space->joints.items[id];
    const JointFrame a = frame_in_world(bodies, joint->bodies[0], joint->spec.frames[0]),
                     b = frame_in_world(bodies, joint->bodies[1], joint->spec.frames[1]);
    const Vec3 offset = quat_unrotate(a.rotation, position_sub(b.position, a.position));
    const Quat turn = quat_mul(quat_conjugate(a.rotation), b.rotation);
    return (JointMeasures){
        {a, b}, offset, angles_of(turn, space->joint_rigs.items[id].axle), gap_of(&joint->spec, offset)};
}
