// Pairs with a compound that alone would keep the other workers waiting. Their parts are tested in slices, ahead of the
// other pairs. Whether a pair is sliced changes no bit of its result.
#pragma once

#include "physics/collision/slices.h"
#include "physics/narrowphase/pair_batches.h"

#define MOST_HEAVY_SLICES 24

typedef struct HeavyPairs {
    Slice slices[MOST_HEAVY_SLICES]; // those of one pair follow each other
    uint32_t pairs[MOST_HEAVY_SLICES];
    uint32_t ns[MOST_HEAVY_SLICES]; // that each took, if the step is watched
    uint32_t count;
} HeavyPairs;

// Fills in all but the slices' room. `total` is the cost of the whole list.
void choose_heavy_pairs(HeavyPairs *heavy, const Graph *graph, const Bodies *bodies, const ListedPair *list,
                        uint32_t count, const PairCost *costs, uint64_t total, uint32_t workers);

// Shares the room equally among the slices.
void give_slices_room(HeavyPairs *heavy, char *room, size_t bytes);

// Once they have run: the room that would have done for each.
size_t most_bytes_of_a_slice(const HeavyPairs *heavy);

// The index of the pair's first slice, or NONE.
static inline uint32_t first_slice_of(const HeavyPairs *heavy, uint32_t pair)
{
    for (uint32_t i = 0; heavy && i < heavy->count; i += heavy->slices[i].of)
        if (heavy->pairs[i] == pair)
            return i;
    return NONE;
}
