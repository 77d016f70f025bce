// Where a joint's frames are, and what its limits measure between them. Offsets are turned in double, so that an anchor
// far from the origin of a large static body stays exact.
#pragma once

#include "physics/simulation/simulation.h"

// `body` may be NONE, for the world.
JointFrame frame_in_world(const Bodies *bodies, uint32_t body, JointFrame local);
JointFrame frame_in_body(const Bodies *bodies, uint32_t body, JointFrame world);

typedef struct JointMeasures {
    JointFrame frames[2]; // in the world
    Vec3 offset, angles;
    float gap; // m by which the rigid linear limits are open
} JointMeasures;

JointMeasures joint_measure(const Space *space, uint32_t id);
