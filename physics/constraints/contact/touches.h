// When contacts begin, end and hit, for the bodies that ask for events. It only watches: nothing that it writes is read
// by the solver, so asking for events changes no bit of the motion.
#pragma once

#include "physics/constraints/contact/manifold.h"
#include "physics/graph/graph.h"
#include "physics/rules.h"

static inline bool pair_is_watched(const Bodies *bodies, const Pair *pair, uint32_t events)
{
    return pair->contact_count && (body_flags(bodies, pair->a) | body_flags(bodies, pair->b)) & events;
}

// What a contact has done in a step.
typedef struct Blow {
    float approach_speed; // m/s at which a point landed; 0 if none did
    float impulse;        // N s
    float sliding_speed;  // m/s at that point
} Blow;

// A single point keeps its impulse in the cache lines that its kernel uses.
static inline Blow contact_blow(const Constraint *contact, const Manifold *manifold)
{
    return (Blow){manifold->approach_speed, contact->kernel == KERNEL_POINT ? manifold->second_roll : manifold->impulse,
                  manifold->sliding_speed};
}

static inline void contact_set_blow(const Constraint *contact, Manifold *manifold, Blow blow)
{
    manifold->approach_speed = blow.approach_speed;
    manifold->sliding_speed = blow.sliding_speed;
    *(contact->kernel == KERNEL_POINT ? &manifold->second_roll : &manifold->impulse) = blow.impulse;
}

// Before a step's solve: clears the blows of watched contacts, and foresees the hits of islands that take it whole.
void watch_contacts(const Graph *graph, const Bodies *bodies, Manifolds *manifolds, const Rules *rules);

// Before each short step, the same without clearing.
void foresee_hits(const Graph *graph, const Bodies *bodies, Manifolds *manifolds, const Rules *rules, const Pair *pair);

// N s that a hit has yet to take, because it came so late in the step.
float impulse_to_come(const Bodies *bodies, const Pair *pair, const Manifold *manifold);

// After the solve, for all active pairs; or for one that is about to leave them.
void report_touches(Graph *graph, const Bodies *bodies, const Manifolds *manifolds);
void report_touch(Graph *graph, const Bodies *bodies, const Manifolds *manifolds, Pair *pair);

// How many events report_touches() may begin, and how many hits the step may have.
uint32_t count_watched_contacts(const Pairs *pairs, const Bodies *bodies);
