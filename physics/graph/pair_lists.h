// Each body's list of its pairs. The lists of different bodies share no word, so a step's changes are split by body.
#pragma once

#include "physics/simulation/simulation.h"

// A pair on its way into or out of the lists.
typedef struct PairListing {
    uint32_t pair;
    uint32_t bodies[2]; // the lower index first
} PairListing;

typedef ARRAY(PairListing) PairListings;

static inline PairListing pair_listing(const Space *space, uint32_t id)
{
    const Pair *pair = &space->pairs.items[id];
    return (PairListing){id, {min_u32(pair->a, pair->b), max_u32(pair->a, pair->b)}};
}

static inline uint32_t next_pair_entry(const Space *space, uint32_t entry)
{
    return space->pair_nodes.items[entry / 2].next[entry % 2];
}

// Both change only the lists of the bodies from `first_body` to before `end_body`. A pair that leaves the list
// of its first body is blanked.
void pairs_enlist(Space *space, const PairListings *listings, uint32_t first_body, uint32_t end_body);
void pairs_delist(Space *space, const PairListings *listings, uint32_t first_body, uint32_t end_body);

void pair_delist(Space *space, uint32_t pair);
