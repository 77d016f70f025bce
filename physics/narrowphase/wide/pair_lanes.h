// What the narrowphase's own kernels share: a list of pairs goes into lanes.
#pragma once

#include "physics/base/lane_fields.h"
#include "physics/base/per_isa.h"
#include "physics/narrowphase/pair_kernels.h"

TriageKernel PER_ISA(triage_pairs);
SetUpKernel PER_ISA(set_up_tests);
BallKernel PER_ISA(refresh_balls);

_Static_assert(LANES <= MOST_PAIR_LANES, "a list has room to be filled up");

// The lanes past the end of a list repeat its last pair.
ALWAYS_INLINE void fill_last_lanes(uint32_t *pairs, uint32_t count)
{
    const WideInt last = wide_splat_int(count ? (int32_t)pairs[count - 1] : 0);
    memcpy(&pairs[count], &last, sizeof last);
}

// A bit for each lane that one of the `left` pairs takes.
ALWAYS_INLINE uint32_t live_lanes_of(uint32_t left)
{
    return (1U << min_u32(left, LANES)) - 1;
}

typedef struct BodyRecords {
    Records a, b;
} BodyRecords;

// `column` is one of those of Bodies that have a cache line for each.
ALWAYS_INLINE BodyRecords records_of_bodies(const Narrowphase *narrowphase, const uint32_t *pairs, const void *column)
{
    BodyRecords records;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        const Pair *pair = &narrowphase->graph->pairs.slots.items[pairs[lane]];
        records.a.at[lane] = (char *)column + sizeof(BodyMotion) * pair->a;
        records.b.at[lane] = (char *)column + sizeof(BodyMotion) * pair->b;
    }
    return records;
}
