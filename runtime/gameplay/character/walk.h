// A move along the ground. The ground sets the height, so walls and ceilings only limit the level part of it, and it
// never ends higher up on anything but footing.
#pragma once

#include "runtime/gameplay/character/footing.h"

typedef struct Walk {
    Footing footing;
    Vec3 velocity;   // level: what the walls left of it
    float time_left; // s, if it ran out of ground
} Walk;

// Moves the walker from `start` at a level velocity. Of `start` it reads the normal and the height of the touch.
Walk walk_on_ground(Walker *walker, const Footing *start, Vec3 velocity, float dt);
