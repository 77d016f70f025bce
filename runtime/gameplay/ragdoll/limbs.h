// What the calls on a ragdoll share.
#pragma once

#include "runtime/api/joint_life.h"

#define MOST_SHAPE_OFFSET 1e6f // m from a bone to its shape, or to its parent

cairn_status check_bone_count(const Call *call, uint32_t count);

// Only the calls that use the joints check them.
cairn_status check_limbs(Call *call, const cairn_limb *limbs, uint32_t count);
cairn_status check_limb_joints(Call *call, const cairn_limb *limbs, uint32_t count);
cairn_status check_bone_poses(Call *call, const char *what, const cairn_limb *limbs, const cairn_pose *poses,
                              uint32_t count);

static inline bool limb_is_root(const cairn_limb *limb)
{
    return !limb->joint.index && !limb->joint.stamp;
}

// Where the limb's body is when its bone has this pose.
static inline JointFrame body_frame_at(const cairn_limb *limb, cairn_pose bone)
{
    const JointFrame frame = frame_from_api(bone);
    return (JointFrame){position_add(frame.position, quat_rotate(frame.rotation, vec_from_api(limb->body_position))),
                        quat_normalize(quat_mul(frame.rotation, quat_from_api(limb->body_rotation)))};
}
