// Everything that watches a world's steps: the trace, the profile and the host's zones, and the record buffers that the
// first two share.
#pragma once

#include "physics/base/heap.h"
#include "runtime/trace/capture.h"
#include "runtime/trace/profiler.h"

#define DEFAULT_WORKER_EVENTS 16384
#define MIN_WORKER_EVENTS 16

// Starts as all zeros but for `slots`.
typedef struct Watch {
    uint32_t slots;
    uint64_t step;          // the number of the one that is running, or about to
    uint64_t world_step;    // the same, as its world counts
    uint32_t replayed_step; // while a replay takes a step: its number in the recording, which the trace then has
    bool step_is_serial;
    Observer observer; // its `buffers` are set only for a step that is recorded
    RecordBuffer *buffers;
    PairLog *pair_logs; // one beside each buffer
    PairNamer pair_namer;
    JobTally *tallies;
    Capture *capture;
    Profiler *profiler;
} Watch;

// Out of memory, starting returns false and changes nothing.
bool watch_start_trace(Watch *watch, Heap *heap, const cairn_trace_def *def);
bool watch_start_profile(Watch *watch, Heap *heap);
void watch_stop_trace(Watch *watch, Heap *heap);
void watch_stop_profile(Watch *watch, Heap *heap);

// Null if nobody is watching this step.
const Observer *watch_begin_step(Watch *watch);
void watch_end_step(Watch *watch);

// During a step: the workers' logs of pair tests, or null if it is not recorded.
static inline PairLog *watch_pair_logs(const Watch *watch)
{
    return watch->observer.buffers ? watch->pair_logs : NULL;
}
