// The dynamic bodies under a vehicle's wheels: how they give way, and what they get in return.
#pragma once

#include "runtime/gameplay/vehicle/corner.h"
#include "runtime/gameplay/vehicle/props.h"

typedef struct Ground {
    Motion motion; // its velocity is the solver's, once it is released
    Yield yield;
    Spatial unforeseen;   // the part of that velocity which comes of a steady push
    Spatial braking;      // what all of the yield's friction adds to it
    float friction_share; // how much of that acts
    uint32_t wheels;      // a bit for each corner on it
    Corner *first;
} Ground;

typedef struct Grounds {
    uint32_t count;
    Ground items[CAIRN_MAX_WHEELS];
} Grounds;

void list_grounds(Grounds *grounds, const cairn_world *world, Corner *corners, uint32_t count, float dt);

// To be called after a rough solve on immovable ground. Lets each body give way as far as its props allow under the
// impulses of that solve, and makes it a part of the next.
void release_grounds(Grounds *grounds, const cairn_world *world, const Motion *chassis, Corner *corners, float dt);

// One iteration of the friction under the bodies that give way. Returns the m/s that it changed.
float solve_grounds(Grounds *grounds);

// Leaves each body's reaction in the memory of the first wheel on it.
void finish_grounds(const Grounds *grounds, const cairn_world *world, const Motion *chassis, const Corner *corners,
                    float dt);
