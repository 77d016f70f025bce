// Takes a body back along the move and the turn of its last step.
#pragma once

#include "physics/bodies/bodies.h"

// The pose that the body had at this share of the last step.
static inline BodyPose body_pose_at(const Bodies *bodies, uint32_t body, float time)
{
    const BodyMotion *motion = &bodies->motions[body];
    BodyPose pose = bodies->poses[body];
    pose.center = position_add(pose.center, vec_scale(motion->move, time - 1));
    if (!vec_is_zero(motion->turn))
        pose.rotation = quat_normalize(quat_mul(quat_from_turn(vec_scale(motion->turn, time - 1)), pose.rotation));
    return pose;
}

// Puts it there, as if its step had ended at that pose. Its fat box is left as it is.
static inline void body_rewind(Bodies *bodies, uint32_t body, float time)
{
    BodyMotion *motion = write_motion(bodies, body);
    BodyPose *pose = write_pose(bodies, body);
    const Quat ended = pose->rotation;
    *pose = body_pose_at(bodies, body, time);
    // The spin goes back with the body. Left as it is in the world, a rod's fast roll would become a tumble.
    if (body_flags(bodies, body) & BODY_GYROSCOPIC)
        motion->spin = quat_rotate(pose->rotation, quat_unrotate(ended, motion->spin));
    motion->move = vec_scale(motion->move, time);
    motion->turn = vec_scale(motion->turn, time);
}
