// The lift and the drag on one body over one step.
#pragma once

#include "runtime/gameplay/motion.h"

typedef struct Pool {
    const cairn_water *water;
    Position surface; // a point of it
    Quat rotation;    // its Y is up
    float dt;
} Pool;

typedef struct Buoyancy {
    float volume; // m^3 displaced where the step starts
    Spatial load; // N and N m, in world axes
    bool settled; // it balances the body's weight and what the body carries
} Buoyancy;

// The body is dynamic and enabled.
Buoyancy buoyancy_of(const cairn_world *world, const Pool *pool, cairn_body body);
