// Checks of the arguments that the joint functions share.
#pragma once

#include "physics/constraints/joints.h"
#include "runtime/api/checks.h"

cairn_status check_joint(const Call *call, cairn_joint joint);

// Each may be null, but not both, and they must differ.
cairn_status check_joined_bodies(const Call *call, cairn_body a, cairn_body b);

cairn_status check_joint_def(const Call *call, const cairn_joint_def *def);

static inline uint32_t body_or_world(cairn_body body)
{
    return is_null_body(body) ? NONE : body.index;
}

static inline cairn_joint joint_handle(const cairn_world *world, uint32_t joint)
{
    return (cairn_joint){joint, world->space.joints.items[joint].generation + world->tag};
}

static inline bool joint_handle_is_live(const cairn_world *world, cairn_joint joint)
{
    return joint_is_live(&world->space, joint.index) && joint_handle(world, joint.index).stamp == joint.stamp;
}
