// Blows: impulses that come from a sudden change of some body's motion. The solver takes every piece for unbreakable.
// Where one gives way, the part of the blow that it could not bear is given back.
#pragma once

#include "physics/simulation/simulation.h"
#include "physics/structures/worklists.h"

#define MOST_STRIKERS 16 // on one piece in one step; any more find their paths when they strike again

// Before the solve: notes how the awake bodies move, and clears the impulses of the contacts of pieces.
bool note_approaches(Simulation *simulation, Heap *heap, Approaches *approaches);

// How much of an awake pair's impulse was a blow on one of its bodies.
typedef struct PairBlow {
    const Pair *pair;
    float impulse; // N s, of all its contacts
    float share;
    bool is_gentle; // it counts as a blow only because the step is short, and makes no impact
} PairBlow;

PairBlow pair_blow(const Simulation *simulation, const Approaches *approaches, const Pair *pair, uint32_t struck);

// N s on B at the centre of a contact, in world axes.
typedef struct Strike {
    Vec3 given;    // by the solver
    float to_come; // along the normal, because it began late in the step
} Strike;

Strike contact_strike(const Simulation *simulation, const Approaches *approaches, PairBlow blow, uint32_t contact);

// A body whose momentum is behind a blow.
typedef struct Striker {
    uint32_t body;
    Position point; // where the piece is struck
} Striker;

typedef struct Strikers {
    Striker items[MOST_STRIKERS];
    uint32_t count;
} Strikers;

// Before the blows are given back.
Strikers find_strikers(const Simulation *simulation, const Approaches *approaches, uint32_t body);

// Applies an impulse, in world axes, if the body is dynamic.
void push_body(Simulation *simulation, uint32_t body, Vec3 impulse, Position point);

// Leaves of a body's blows just this share of their whole.
void return_blows(Simulation *simulation, Approaches *approaches, uint32_t body, float borne);
