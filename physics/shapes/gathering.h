// A search for the triangles in an oriented box: the test of four boxes at a time, and the batch that is being filled.
#pragma once

#include "physics/shapes/quads.h"
#include "physics/shapes/triangles.h"

struct Gathering {
    Wide3 lower, upper;        // of the bounds
    Wide3 axes[3], spreads[3]; // of the turned box, and their absolute values
    Wide offsets[3], halves[3];
    Wide least_gap; // m: no box that was passed over is nearer
    bool measures;  // that gap is wanted, and is not yet 0
    Bounds bounds;
    PackedSink *sink;
    void *context;
    const bool *stop;
    uint32_t count, batch_size;
    PackedTriangle batch[PACKED_BATCH];
};

// Lower bounds on the distances of four boxes from the bounds, and from the turned box.
ALWAYS_INLINE Wide gaps_to_bounds(const Gathering *gathering, Wide3 lower, Wide3 upper)
{
    const Wide3 gaps = wide3_max(wide3_sub(lower, gathering->upper), wide3_sub(gathering->lower, upper));
    return wide_max(wide_max(gaps.x, gaps.y), gaps.z);
}

ALWAYS_INLINE Wide gaps_to_turned_box(const Gathering *gathering, Wide3 lower, Wide3 upper)
{
    const Wide3 sum = wide3_add(lower, upper), size = wide3_sub(upper, lower);
    Wide gaps = wide_splat(-HUGE_FLOAT);
    UNROLLED for (int i = 0; i < 3; i++)
    {
        const Wide doubled = wide_abs(wide3_dot(gathering->axes[i], sum) - gathering->offsets[i]) -
                             wide3_dot(gathering->spreads[i], size);
        gaps = wide_max(gaps, doubled - gathering->halves[i]);
    }
    return 0.5f * gaps;
}

// A bit for each of four boxes that the search must enter. An empty box is far from everything.
ALWAYS_INLINE uint32_t gathering_enters(Gathering *gathering, Wide3 lower, Wide3 upper)
{
    Wide gaps = gaps_to_bounds(gathering, lower, upper);
    uint32_t lanes = mask_lanes(gaps <= 0.0f);
    if (lanes & (lanes - 1)) { // high in a tree one box holds all the bounds, and the dearer test would gain nothing
        gaps = wide_max(gaps_to_turned_box(gathering, lower, upper), gaps);
        lanes = mask_lanes(gaps <= 0.0f);
    }
    if (gathering->measures)
        gathering->least_gap =
            wide_min(wide_select(wide_positive(gaps), gaps, gathering->least_gap), gathering->least_gap);
    return lanes;
}

// The same for four boxes at the bottom of the search, of which those in `present` have triangles.
ALWAYS_INLINE uint32_t gathering_takes(Gathering *gathering, Wide3 lower, Wide3 upper, Mask present)
{
    Wide gaps = wide_select(present, gaps_to_bounds(gathering, lower, upper), wide_splat(HUGE_FLOAT));
    if (mask_lanes(gaps <= 0.0f))
        gaps = wide_max(gaps_to_turned_box(gathering, lower, upper), gaps);
    const uint32_t lanes = mask_lanes(gaps <= 0.0f);
    gathering->least_gap = wide_min(wide_max(gaps, wide_splat(0)), gathering->least_gap);
    gathering->measures &= !lanes;
    return lanes;
}

ALWAYS_INLINE void gathering_flush(Gathering *gathering)
{
    if (gathering->count && !*gathering->stop)
        gathering->sink(gathering->context, gathering->batch, gathering->count);
    gathering->count = 0;
}

// Where the next `room` triangles may be written, at most 8. The caller adds those that it keeps to `count`.
ALWAYS_INLINE PackedTriangle *gathering_room(Gathering *gathering, uint32_t room)
{
    if (gathering->count + room > gathering->batch_size)
        gathering_flush(gathering);
    return &gathering->batch[gathering->count];
}
