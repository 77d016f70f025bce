// Ground that rises carries up what was on it. A height field has no inside for contacts to push a body out of, so the
// bodies are moved straight up, at their old speeds, to where they rest on it again.
#pragma once

#include "physics/simulation/simulation.h"

typedef struct Rider {
    uint32_t body;
    float lift, wanted; // m: what has been passed on to the bodies above it, and what has been asked of it
} Rider;

// Scratch. Between the two calls below, it has Simulation.body_scratch as well.
typedef struct Riders {
    ARRAY(Rider) list;
    KeyArray order;
} Riders;

bool riders_reserve(Riders *riders, Heap *heap, const Bodies *bodies);
void riders_release(Riders *riders, Heap *heap);

// Before the change: lists the dynamic bodies that reach into a box in the ground's axes, but not those beneath it.
void find_riders(Simulation *simulation, Riders *riders, uint32_t ground, Bounds changed);

// After it: lifts them out of the ground, with whatever lies on them or is joined to them.
void lift_riders(Simulation *simulation, Riders *riders, uint32_t ground, Bounds changed);
