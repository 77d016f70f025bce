// Incremental sweep-and-prune on three axes (Baraff, 1992). The ends of the boxes stay sorted on each axis, and a pair
// is new when the lower end of one comes to lie below the upper end of the other and the boxes now overlap.
#pragma once

#include "physics/collision/broadphase.h"

#define SWEEP_AXES 3

typedef struct SweptProxy {
    Bounds now, before;
    bool present, is_static;
    bool listed;  // its ends are in the lists
    bool changed; // since moves were last forgotten
} SweptProxy;

typedef struct SweepAxis {
    uint64_t *ends;  // sortable value << 32 | upper << 31 | id
    uint32_t *ranks; // where in `ends` each proxy has its lower end and its upper one
    uint64_t *pairs; // that were apart on this axis and on no earlier one; also room for a full sort
    uint32_t end_count, pair_count;
    bool gave_up; // too much changed to follow, so `pairs` is not complete
} SweepAxis;

typedef struct SweepAndPrune {
    SweepAxis axes[SWEEP_AXES];
    SweptProxy *proxies;
    uint32_t *changed;
    uint32_t capacity, changed_count;
    bool removed; // some ends in the lists are of proxies that have gone
    bool sorted;  // at least once since moves were last forgotten
} SweepAndPrune;

bool sweep_reserve(SweepAndPrune *sweep, Heap *heap, uint32_t capacity);
void sweep_release(SweepAndPrune *sweep, Heap *heap);

// `before` is the box that it had when moves were last forgotten.
void sweep_add(SweepAndPrune *sweep, uint32_t id, Bounds now, Bounds before, bool is_static);
void sweep_remove(SweepAndPrune *sweep, uint32_t id);
void sweep_note_change(SweepAndPrune *sweep, uint32_t id);

// The axes may be sorted at once.
void sweep_sort_axis(SweepAndPrune *sweep, int axis);
void sweep_finish_sorting(SweepAndPrune *sweep);

uint32_t sweep_search_size(const SweepAndPrune *sweep);
void sweep_search(const SweepAndPrune *sweep, uint32_t begin, uint32_t end, PairSink *sink, void *context);
void sweep_forget_moves(SweepAndPrune *sweep);
