#include "physics/graph/pair_lists.h"

#include "physics/base/pages.h"

#define LISTINGS_AT_ONCE 128

// One end of a pair.
typedef struct End {
    uint32_t entry, body;
} End;

ALWAYS_INLINE void enlist(Space *space, End end)
{
    PairNode *nodes = space->pair_nodes.items;
    const uint32_t first = space->bodies.nodes[end.body].first_pair;
    nodes[end.entry / 2].next[end.entry % 2] = first;
    nodes[end.entry / 2].previous[end.entry % 2] = NONE;
    if (first != NONE)
        nodes[first / 2].previous[first % 2] = end.entry;
    space->bodies.nodes[end.body].first_pair = end.entry;
    touch(space, PAGES_PAIR_NODES, end.entry / 2);
    touch(space, PAGES_PAIR_NODES, first / 2);
    touch(space, PAGES_BODIES, end.body);
}

// What it leaves behind must not depend on the order of the ends, which is arbitrary.
ALWAYS_INLINE void delist(Space *space, End end)
{
    PairNode *nodes = space->pair_nodes.items;
    const uint32_t next = nodes[end.entry / 2].next[end.entry % 2],
                   previous = nodes[end.entry / 2].previous[end.entry % 2];
    *(previous == NONE ? &space->bodies.nodes[end.body].first_pair : &nodes[previous / 2].next[previous % 2]) = next;
    if (next != NONE)
        nodes[next / 2].previous[next % 2] = previous;
    nodes[end.entry / 2].next[end.entry % 2] = nodes[end.entry / 2].previous[end.entry % 2] = NONE;
    if (end.entry % 2 == 0) {
        space->pairs.items[end.entry / 2] = (Pair){.a = NONE, .b = NONE, .first_link = NONE};
        touch(space, PAGES_PAIRS, end.entry / 2);
    }
    touch(space, PAGES_PAIR_NODES, end.entry / 2);
    touch(space, PAGES_PAIR_NODES, previous / 2);
    touch(space, PAGES_PAIR_NODES, next / 2);
    touch(space, PAGES_BODIES, end.body);
}

// Picks out the ends at the given bodies, without a branch, since which they are is close to random.
static uint32_t pick_ends(const PairListings *listings, uint32_t first, uint32_t first_body, uint32_t end_body,
                          End ends[2 * LISTINGS_AT_ONCE])
{
    uint32_t count = 0;
    for (uint32_t i = first; i < min_u32(first + LISTINGS_AT_ONCE, listings->count); i++) {
        const PairListing listing = listings->items[i];
        UNROLLED
        for (uint32_t side = 0; side < 2; side++) {
            ends[count] = (End){2 * listing.pair + side, listing.bodies[side]};
            count += listing.bodies[side] - first_body < end_body - first_body;
        }
    }
    return count;
}

void pairs_enlist(Space *space, const PairListings *listings, uint32_t first_body, uint32_t end_body)
{
    for (uint32_t first = 0; first < listings->count; first += LISTINGS_AT_ONCE) {
        End ends[2 * LISTINGS_AT_ONCE];
        const uint32_t count = pick_ends(listings, first, first_body, end_body, ends);
        for (uint32_t i = 0; i < count; i++)
            enlist(space, ends[i]);
    }
}

void pairs_delist(Space *space, const PairListings *listings, uint32_t first_body, uint32_t end_body)
{
    for (uint32_t first = 0; first < listings->count; first += LISTINGS_AT_ONCE) {
        End ends[2 * LISTINGS_AT_ONCE];
        const uint32_t count = pick_ends(listings, first, first_body, end_body, ends);
        for (uint32_t i = 0; i < count; i++) {
            __builtin_prefetch(&space->pair_nodes.items[ends[min_u32(i + 12, count - 1)].entry / 2]);
            delist(space, ends[i]);
        }
    }
}

void pair_delist(Space *space, uint32_t pair)
{
    const PairListing listing = pair_listing(space, pair);
    for (uint32_t side = 0; side < 2; side++)
        delist(space, (End){2 * pair + side, listing.bodies[side]});
}
