// How long a recorded step would take on other numbers of workers.
#pragma once

#include "runtime/trace/step_log.h"

#define REPLAY_MAX_WORKERS 64
#define REPLAY_MAX_FORKS 16 // further forks of a step are replayed as if the leader waited for each
#define REPLAY_FORK_PIECES 256

// A forked job, cut evenly by items. The cost of each piece is from the recorded pieces that overlap it.
typedef struct Fork {
    uint32_t pieces;
    float costs[REPLAY_FORK_PIECES]; // ns
} Fork;

typedef struct Replay {
    const StepLog *log;
    Fork forks[REPLAY_MAX_FORKS];
    uint32_t fork_count;
} Replay;

void replay_prepare(Replay *replay, const StepLog *log);

// Both in ns.
double replay_step(const Replay *replay, uint32_t workers);
double replay_critical_path(const Replay *replay);
