// Cuts the narrowphase's work by island and by cost. Small islands are packed whole into batches of about equal cost,
// and a larger one is cut into ranges of its pairs. All of this is scheduling: no estimate can change a result.
#pragma once

#include "physics/graph/graph.h"
#include "physics/shapes/compound.h"
#include "physics/tuning.h"

// A pair that waits for its test, with its island in the upper half.
typedef uint64_t ListedPair;

static inline uint32_t listed_pair(ListedPair listed)
{
    return (uint32_t)listed;
}

static inline uint32_t listed_island(ListedPair listed)
{
    return (uint32_t)(listed >> 32);
}

// Bodies that touch are in one island. A pair that does not touch goes with an awake one of its two; NONE if it has no
// island at all.
static inline uint32_t pair_island(const Bodies *bodies, const Pair *pair)
{
    const bool with_b = bodies->marks[pair->b] & MARK_AWAKE || bodies->nodes[pair->a].island == NONE;
    return bodies->nodes[with_b ? pair->b : pair->a].island;
}

// The cost of a test, in triangles.
typedef uint16_t PairCost;

static inline PairCost pair_cost(uint32_t triangles, uint32_t parts)
{
    const uint64_t cost = PAIR_COST + triangles + (uint64_t)PART_COST * parts;
    return cost < UINT16_MAX ? (PairCost)cost : UINT16_MAX;
}

// 0 for what is no compound.
static inline uint32_t parts_of(const Geometry *geometry)
{
    return geometry && geometry_has_parts(geometry) ? as_compound(geometry)->present_count : 0;
}

#define MOST_PAIR_BATCHES 512

typedef struct PairBatches {
    uint32_t count;
    uint32_t starts[MOST_PAIR_BATCHES + 2]; // in the list; after the last batch's comes the list's end
} PairBatches;

// `costs` is by pair.
uint64_t total_cost(const ListedPair *list, uint32_t count, const PairCost *costs);

// Sorts the list by island, and cuts it. The list has as much room again behind it.
void batch_pairs(ListedPair *list, uint32_t count, const PairCost *costs, uint64_t total, PairBatches *batches);
