// Pairs of bodies. One exists exactly while the two fat boxes overlap and the bodies may meet, so the broadphase needs
// no table to know which of its finds are new.
#pragma once

#include "physics/collision/collide.h"
#include "physics/graph/constraints.h"

enum {
    PAIR_STALE = 1,     // must be tested in the next step
    PAIR_SOLID = 2,     // can have contacts
    PAIR_SENSOR = 4,    // can have a sensor overlap
    PAIR_TOUCHING = 8,  // a contact-begin event is waiting for its end
    PAIR_INSIDE_A = 16, // b overlaps a's sensor
    PAIR_INSIDE_B = 32, // a overlaps b's sensor
    PAIR_SPECIAL = 64,  // its surfaces must be looked up at every test
    PAIR_REVERSED = 128 // its bodies have changed places since its contact began
};

// Two bodies whose fat boxes overlap; both are NONE in a free slot. If either is dynamic then b is, and is the smaller
// if both are, unless a is a character's.
typedef struct Pair {
    uint32_t a, b;
    uint32_t first_contact; // NONE while they do not touch
    uint16_t flags;
    uint8_t test_class; // a PairClass
    uint8_t contact_count;
    Clearance clearance; // while they do not touch: what is left of it, less the contact margin
} Pair;

// Each body keeps a list of its pairs. An entry is the pair's index times two, plus one for the body of higher index.
typedef struct PairNode {
    uint32_t next[2], previous[2];
    uint32_t cache; // PairTest.cache
} PairNode;

// They take the lowest free slot, which keeps those in use close together.
typedef struct Pairs {
    ARRAY(const Pair) slots;
    ARRAY(const PairNode) nodes; // never in play
    uint32_t live, active_count;
    BitSet free;
    BitSet active; // all with an awake body, and those that have yet to be found asleep

    KeyArray ignored;  // sorted pair_key()s of bodies that must not collide
    uint32_t searches; // for new pairs, so far
    bool interrupted;  // a step failed after its search, so pairs may outlast the overlap of their boxes
    Pages pages, node_pages;
} Pairs;

// A pair on its way into or out of its bodies' lists.
typedef struct PairListing {
    uint32_t pair;
    uint32_t bodies[2]; // the lower index first
} PairListing;

typedef ARRAY(PairListing) PairListings;

static inline Pair *write_pair(Pairs *pairs, uint32_t id)
{
    ASSERT(id < pairs->slots.count);
    pages_mark(&pairs->pages, id);
    return (Pair *)&pairs->slots.items[id];
}

static inline Pair *pair_in_play(Pairs *pairs, uint32_t id)
{
    ASSERT(bit_set_has(&pairs->active, id));
    return (Pair *)&pairs->slots.items[id];
}

static inline PairNode *write_pair_node(Pairs *pairs, uint32_t id)
{
    ASSERT(id < pairs->nodes.count);
    pages_mark(&pairs->node_pages, id);
    return (PairNode *)&pairs->nodes.items[id];
}

// The first active pair from this index on, or NONE.
static inline uint32_t next_active_pair(const Pairs *pairs, uint32_t from)
{
    return bit_set_next(&pairs->active, from);
}

static inline uint32_t next_pair_entry(const Pairs *pairs, uint32_t entry)
{
    return pairs->nodes.items[entry / 2].next[entry % 2];
}

static inline PairListing pair_listing(const Pairs *pairs, uint32_t id)
{
    const Pair *pair = &pairs->slots.items[id];
    return (PairListing){id, {min_u32(pair->a, pair->b), max_u32(pair->a, pair->b)}};
}

static inline uint64_t pair_key(uint32_t a, uint32_t b)
{
    return (uint64_t)min_u32(a, b) << 32 | max_u32(a, b);
}

static inline float pair_size(const Bodies *bodies, const Pair *pair)
{
    return min_float(bodies->poses[pair->a].size, bodies->poses[pair->b].size);
}

// Room for this many in all.
bool pairs_reserve(Pairs *pairs, Heap *heap, size_t count);
void pairs_release(Pairs *pairs, Heap *heap);

// A stand-in for the pair of two bodies that may not have one yet, with them in the order that it would have.
Pair pair_between(const Bodies *bodies, uint32_t body, uint32_t other);

// A step makes its pairs in three parts. The first gives each key a slot, and lists it; there must be room. The second
// fills in ranges of the listings, and pairs_enlist() is the third. Those two may run at once.
void pairs_take_slots(Pairs *pairs, const uint64_t *keys, uint32_t count, PairListings *listings);
void pairs_fill(Pairs *pairs, const Bodies *bodies, const PairListing *listings, uint32_t count);

// Destroys, with pairs_delist(), pairs that have no contact or event to end. The two may run at once.
void pairs_free_slots(Pairs *pairs, const PairListings *listings);

// Ends its events, and wakes what its contacts held.
void pair_destroy(Graph *graph, Bodies *bodies, uint32_t id);

// After its bodies' shapes or types have changed, as long as they may meet: gives it their order and their test, and
// ends the events that it can no longer have.
void pair_reclassify(Graph *graph, Bodies *bodies, uint32_t id);

// Ends the contact that its events have begun.
void pair_end_touch(Graph *graph, const Bodies *bodies, Pair *pair);

// Gives it these flags, and brings it into play.
Pair *pair_flag(Pairs *pairs, uint32_t id, uint16_t flags);

void pair_deactivate(Graph *graph, uint32_t id);
void pair_mark_with_contacts(Graph *graph, uint32_t id);

// Adds a blank contact, for which there must be room; or removes those whose bit in `keep` is clear.
void pair_add_contact(Graph *graph, Bodies *bodies, Pair *pair);
void pair_remove_contacts(Graph *graph, Bodies *bodies, Pair *pair, uint32_t keep);

void body_activate_pairs(Pairs *pairs, const Bodies *bodies, uint32_t body);
void body_destroy_pairs(Graph *graph, Bodies *bodies, uint32_t body);

// Gives all of the body's pairs these flags, and brings them into play.
void body_flag_pairs(Pairs *pairs, const Bodies *bodies, uint32_t body, uint16_t flags);
