// Where a joint's frames are. Offsets are turned in double, so that an anchor far from the origin of a large static
// body stays exact.
#pragma once

#include "physics/graph/joints.h"

// `body` may be NONE, for the world.
JointFrame frame_in_world(const Bodies *bodies, uint32_t body, JointFrame local);
JointFrame frame_in_body(const Bodies *bodies, uint32_t body, JointFrame world);

static inline JointFrame joint_frame(const Bodies *bodies, const Joint *joint, int side)
{
    return frame_in_world(bodies, joint->bodies[side], joint->spec.frames[side]);
}
