// Adds what the lanes of a bundle have found to the tallies of their islands.
#pragma once

#include "physics/solver/wide/solver_bodies.h"

// `offsets` are those of a solver body in each lane's island.
ALWAYS_INLINE Tally *tally_of_lane(const Batch *batch, const uint32_t *offsets, int lane, uint32_t worker)
{
    return batch_tally(batch, offsets[lane] / sizeof(SolverBody), worker);
}

// The tally of all the lanes, or null if they are in different islands. Lanes come in the order of their islands.
ALWAYS_INLINE Tally *common_tally(const Batch *batch, const uint32_t *offsets, uint32_t worker)
{
    Tally *first = tally_of_lane(batch, offsets, 0, worker);
    return first == tally_of_lane(batch, offsets, LANES - 1, worker) ? first : NULL;
}

// Raises four neighbouring numbers of each lane's tally, from the byte `field` on.
ALWAYS_INLINE void tally_maxima(const Batch *batch, const uint32_t *offsets, uint32_t worker, size_t field, Wide4 found)
{
    Quad lanes[LANES], most;
    wide_store_quads(lanes, found);
    Tally *common = common_tally(batch, offsets, worker);
    if (common) {
        memcpy(&most, (char *)common + field, sizeof most);
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            most = quad_max(lanes[lane], most);
        memcpy((char *)common + field, &most, sizeof most);
        return;
    }
    for (int lane = 0; lane < LANES; lane++) {
        char *numbers = (char *)tally_of_lane(batch, offsets, lane, worker) + field;
        memcpy(&most, numbers, sizeof most);
        most = quad_max(lanes[lane], most);
        memcpy(numbers, &most, sizeof most);
    }
}

// Adds one to the count at the byte `field`, for each lane that has its bit.
ALWAYS_INLINE void tally_count(const Batch *batch, const uint32_t *offsets, uint32_t worker, size_t field,
                               uint32_t lanes)
{
    Tally *common = lanes ? common_tally(batch, offsets, worker) : NULL;
    if (common)
        *(uint32_t *)(void *)((char *)common + field) += count_bits(lanes);
    for (uint32_t left = common ? 0 : lanes; left; left &= left - 1)
        ++*(uint32_t *)(void *)((char *)tally_of_lane(batch, offsets, (int)lowest_bit(left), worker) + field);
}

// The offset of four numbers of a tally, for tally_maxima().
#define TALLY_FOUR(first, last)                                                                                        \
    (offsetof(Tally, first) +                                                                                          \
     STATIC_CHECK(offsetof(Tally, last) == offsetof(Tally, first) + 12, #last " must be the third after " #first))
