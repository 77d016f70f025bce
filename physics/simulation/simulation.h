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
    IndexArray body_scratch; // a number for each index, lent to one task at a time; it means nothing in between
} Simulation;

bool simulation_create(Simulation *simulation, Heap *heap);
void simulation_destroy(Simulation *simulation, Heap *heap);

// Room for this many slots in all, which bodies_most() must allow.
bool simulation_reserve_bodies(Simulation *simulation, Heap *heap, size_t count);

// Room for this many level bodies in all, with indices below `end`.
bool simulation_reserve_level(Simulation *simulation, Heap *heap, uint32_t count, uint32_t end);
