// Pairs of bodies. One exists exactly while the two fat boxes overlap and the bodies may meet, so the broadphase needs
// no table to know which of its finds are new.
#pragma once

#include "physics/graph/pair_lists.h"

// Whether types, filters, ignore lists and joints let the two bodies meet.
bool pair_is_allowed(const Space *space, uint32_t a, uint32_t b);

// Drops from the broadphase's finds those that must not become pairs. Returns how many are left.
uint32_t pairs_screen(const Space *space, uint64_t *keys, uint32_t count);

// A stand-in for the pair of two bodies that may not have one yet, with them in the order that it would have.
Pair pair_between(const Bodies *bodies, uint32_t body, uint32_t other);

// A step makes its pairs in three parts. The first gives each key a slot, and lists it; there must be room. The second
// fills in ranges of the listings, and pairs_enlist() is the third. Those two may run at once.
void pairs_take_slots(Space *space, const uint64_t *keys, uint32_t count, PairListings *listings);
void pairs_fill(Space *space, const PairListing *listings, uint32_t count);

// Destroys, with pairs_delist(), pairs that have no contact or event to end. The two may run at once.
void pairs_free_slots(Space *space, const PairListings *listings);

// Ends its events, and wakes what its contacts held.
void pair_destroy(Space *space, uint32_t pair_id);

void pair_deactivate(Space *space, uint32_t pair);

// Adds a blank contact, for which there must be room; or removes those whose bit in `keep` is clear.
void pair_add_link(Space *space, Pair *pair);
void pair_remove_links(Space *space, Pair *pair, uint32_t keep);

void body_activate_pairs(Space *space, uint32_t body);
void body_destroy_pairs(Space *space, uint32_t body);

// Wakes what it touches or is joined to.
void body_wake_touching(Space *space, uint32_t body);

// Has all of the body's pairs tested afresh in the next step, and wakes what it touches.
void body_disturb_pairs(Space *space, uint32_t body);

// After a change of what the body may meet: drops the pairs that are no longer allowed, and looks for new ones.
void body_refilter_pairs(Space *space, uint32_t body);

// False only if there was no room.
bool bodies_set_ignored(Space *space, Heap *heap, uint32_t a, uint32_t b, bool ignore);
void body_forget_ignored(Space *space, uint32_t body);

// The first active pair from this index on, or NONE.
static inline uint32_t next_active_pair(const Space *space, uint32_t from)
{
    return bit_set_next(&space->active_pairs, from);
}

static inline ProxyLayer body_layer(const Space *space, uint32_t body)
{
    return (ProxyLayer)(1U << space->bodies.nodes[body].type);
}

static inline bool body_has_proxy(const Space *space, uint32_t body)
{
    return space->bodies.poses[body].geometry && !(body_flags(&space->bodies, body) & BODY_DISABLED);
}
