#include "physics/constraints/joint_frames.h"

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
