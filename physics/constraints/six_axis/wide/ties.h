// A bundle's side of its joints' ties: see physics/solver/ties.h. Every lane writes one, and only those of trees are
// read.
#pragma once

#include "physics/constraints/six_axis/wide/ends.h"
#include "physics/solver/trees.h"

// Padding lanes share the last joint's tie.
ALWAYS_INLINE Records tie_records(const BundleRange *range, uint32_t bundle)
{
    const Bucket *bucket = range->bucket;
    Tie *ties = range->batch->forest->ties + bucket->first_tie;
    Records records;
    UNROLLED
    for (uint32_t lane = 0; lane < LANES; lane++)
        records.at[lane] = (char *)&ties[min_u32(bundle * LANES + lane, bucket->count - 1)];
    return records;
}

ALWAYS_INLINE WideInt places_in_trees(const BundleRange *range, uint32_t bundle)
{
    if (!range->bucket->has_ties)
        return wide_splat_int(0);
    const Records ties = tie_records(range, bundle);
    return LOAD_BITS(&ties, Tie, place);
}

// In PASS_GAUGE, the impulse is the gap.
ALWAYS_INLINE void write_tie(const Records *ties, const JointEnds *ends, const Stance *stance, Twist wrench,
                             WideInt rows)
{
    STORE_VEC3_AND(ties, Tie, ends[0].arm, stance->arm_a, ends[0].lever, ends->lever_a);
    STORE_VEC3_AND(ties, Tie, ends[1].arm, stance->arm_b, ends[1].lever, ends->lever_b);
    STORE_VEC3_AND(ties, Tie, impulse, wrench.linear, rows, wide_from_bits(rows));
    STORE_VEC3_AND(ties, Tie, torque, wrench.angular, place, wide_from_bits(ends->place));
}

ALWAYS_INLINE void write_lock(const Records *ties, uint32_t index, Wide3 direction, Wide target)
{
    wide_store(ties, offsetof(Tie, locks) + index * sizeof((Tie *)0)->locks[0], wide4_of(direction, target));
}

// What a tree has added to the wrench of the last visit, and where that was applied.
typedef struct Answer {
    Twist wrench; // zeros in other lanes
    Stance stance;
    Mask broken;
} Answer;

ALWAYS_INLINE Answer read_answer(const BundleRange *range, uint32_t bundle, JointEnds *ends)
{
    const Records ties = tie_records(range, bundle);
    ends->awaits_answer = false;
    return (Answer){{wide3_keep(ends->exact, LOAD_VEC3(&ties, Tie, impulse)),
                     wide3_keep(ends->exact, LOAD_VEC3(&ties, Tie, torque))},
                    {.arm_a = LOAD_VEC3(&ties, Tie, ends[0].arm), .arm_b = LOAD_VEC3(&ties, Tie, ends[1].arm)},
                    ends->exact & LOAD_BITS(&ties, Tie, rows)};
}

ALWAYS_INLINE Wide3 add_answer(const JointEnds *ends, Wide3 own, Wide3 answer)
{
    return wide3_select(ends->exact, wide3_add(own, answer), own);
}

ALWAYS_INLINE bool any_in_tree(const JointEnds *ends)
{
    return mask_lanes(wide_has_bits(ends->place, TIE_LOOSE | TIE_EXACT)) != 0;
}

// m of a gap that one step mends.
ALWAYS_INLINE Wide mended_length(const Batch *batch, const JointEnds *ends, Wide gap)
{
    return wide_clamp(gap - wide_keep(~ends->exact, wide_splat(LOOSE_GAP)), wide_splat(0),
                      wide_splat(MOST_BIAS_SPEED * batch->rules->dt));
}

ALWAYS_INLINE Wide3 mended_pin(const Batch *batch, const JointEnds *ends, Wide3 gap)
{
    const Wide length = wide3_length(gap);
    return wide3_scale(gap, -mended_length(batch, ends, length) / (length + 1e-20f));
}
