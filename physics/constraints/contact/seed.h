// First forces for a stack that was created in place, so that it does not sink while the solver finds them.
#pragma once

#include "physics/constraints/contact/manifold.h"
#include "physics/graph/graph.h"

typedef struct Seeder {
    Graph *graph;
    Bodies *bodies;
    Manifolds *manifolds;
    Vec3 gravity;
    uint32_t *supports; // scratch, by body
} Seeder;

// From the top down, each new body shares its weight and its load among what holds it up. `keys` is scratch; false if
// it could not grow.
bool seed_fresh_stacks(const Seeder *seeder, Heap *heap, KeyArray *keys);

// Tells the island of contact `id` that this force (N) presses on it, before the solver has measured that.
void strain_island(Graph *graph, const Bodies *bodies, uint32_t id, float size, float force);
