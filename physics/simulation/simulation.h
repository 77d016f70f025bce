// The stores of one world, side by side. Only the edits of this folder, which reach across all of them, and the runtime
// take the whole; everything below takes the stores that it needs.
#pragma once

#include "physics/constraints/contact/manifold.h"
#include "physics/graph/graph.h"
#include "physics/rules.h"

// Where a kinematic body is to be after the next step.
typedef struct Target {
    Position center;
    Quat rotation;
    Vec3 velocity, spin; // what it had before that step began
    uint32_t body, unused;
} Target;

typedef struct Simulation {
    Rules rules;
    Bodies bodies;
    Graph graph;
    Manifolds manifolds;
    ARRAY(Target) targets;
    IndexArray body_scratch; // a number for each slot, lent to one task at a time; it means nothing in between
} Simulation;

bool simulation_create(Simulation *simulation, Heap *heap);
void simulation_destroy(Simulation *simulation, Heap *heap);

// Room for this many in all.
bool simulation_reserve_bodies(Simulation *simulation, Heap *heap, size_t count);
