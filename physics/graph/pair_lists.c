#include "physics/graph/pair_lists.h"

#define LISTINGS_AT_ONCE 128

// One end of a pair.
typedef struct End {
    uint32_t entry, body;
} End;

ALWAYS_INLINE void enlist(Pairs *pairs, Bodies *bodies, End end)
{
    PairNode *node = write_pair_node(pairs, end.entry / 2);
    uint32_t *first = &write_node(bodies, end.body)->first_pair;
    const uint32_t next = *first;
    node->next[end.entry % 2] = next;
    node->previous[end.entry % 2] = NONE;
    if (next != NONE)
        write_pair_node(pairs, next / 2)->previous[next % 2] = end.entry;
    *first = end.entry;
}

// What it leaves behind must not depend on the order of the ends, which is arbitrary.
ALWAYS_INLINE void delist(Pairs *pairs, Bodies *bodies, End end)
{
    PairNode *node = write_pair_node(pairs, end.entry / 2);
    const uint32_t next = node->next[end.entry % 2], previous = node->previous[end.entry % 2];
    if (previous == NONE)
        write_node(bodies, end.body)->first_pair = next;
    else
        write_pair_node(pairs, previous / 2)->next[previous % 2] = next;
    if (next != NONE)
        write_pair_node(pairs, next / 2)->previous[next % 2] = previous;
    node->next[end.entry % 2] = node->previous[end.entry % 2] = NONE;
    if (end.entry % 2 == 0)
        *write_pair(pairs, end.entry / 2) = (Pair){.a = NONE, .b = NONE, .first_contact = NONE};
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

void pairs_enlist(Pairs *pairs, Bodies *bodies, const PairListings *listings, uint32_t first_body, uint32_t end_body)
{
    for (uint32_t first = 0; first < listings->count; first += LISTINGS_AT_ONCE) {
        End ends[2 * LISTINGS_AT_ONCE];
        const uint32_t count = pick_ends(listings, first, first_body, end_body, ends);
        for (uint32_t i = 0; i < count; i++)
            enlist(pairs, bodies, ends[i]);
    }
}

void pairs_delist(Pairs *pairs, Bodies *bodies, const PairListings *listings, uint32_t first_body, uint32_t end_body)
{
    for (uint32_t first = 0; first < listings->count; first += LISTINGS_AT_ONCE) {
        End ends[2 * LISTINGS_AT_ONCE];
        const uint32_t count = pick_ends(listings, first, first_body, end_body, ends);
        for (uint32_t i = 0; i < count; i++) {
            prefetch(&pairs->nodes.items[ends[min_u32(i + 12, count - 1)].entry / 2]);
            delist(pairs, bodies, ends[i]);
        }
    }
}

void pair_delist(Pairs *pairs, Bodies *bodies, uint32_t pair)
{
    const PairListing listing = pair_listing(pairs, pair);
    for (uint32_t side = 0; side < 2; side++)
        delist(pairs, bodies, (End){2 * pair + side, listing.bodies[side]});
}
