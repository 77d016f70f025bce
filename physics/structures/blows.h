// Blows: impulses that come from a sudden change of some body's motion. The solver takes every piece for unbreakable.
// Where one gives way, the part of the blow that it could not bear is given back.
#pragma once

#include "physics/simulation/simulation.h"
#include "physics/structures/worklists.h"

// Before the solve: notes how the awake bodies move, and clears the impulses of the contacts of pieces.
bool note_approaches(Simulation *simulation, Heap *heap, Approaches *approaches);

// How much of an awake pair's impulse was a blow on one of its bodies.
typedef struct PairBlow {
    const Pair *pair;
    float impulse; // N s, of all its contacts
    float share;
} PairBlow;

PairBlow pair_blow(const Simulation *simulation, const Approaches *approaches, const Pair *pair, uint32_t struck);

// N s on B at the centre of a contact, in world axes.
typedef struct Strike {
    Vec3 given;    // by the solver
    float to_come; // along the normal, because it began late in the step
} Strike;

Strike contact_strike(const Simulation *simulation, const Approaches *approaches, PairBlow blow, uint32_t contact);

// Leaves of a body's blows just this share of their whole.
void return_blows(Simulation *simulation, Approaches *approaches, uint32_t body, float borne);
