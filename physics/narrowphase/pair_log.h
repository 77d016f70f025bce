// The times of the dearest pair tests that one worker made in one step, for traces and profiles. Whoever watches the
// step supplies the clock. Nothing here can change a result.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define PAIR_LOG_SIZE 1024

typedef struct PairSample {
    uint32_t a, b; // bodies
    uint32_t ns;
    uint32_t triangles, parts; // tested: triangles against a piece, and pairs of convex pieces
} PairSample;

typedef struct PairLog {
    _Alignas(64) uint64_t (*clock)(void); // ns
    uint32_t count;
    uint32_t least_ns;      // quicker tests are passed over. It rises whenever the log fills.
    uint32_t wanted;        // if not 0, only so many of the dearest are kept, which takes far less time
    uint32_t timed_classes; // a bit for each class of wide tests that it has seen
    PairSample samples[PAIR_LOG_SIZE];
} PairLog;

// The log is null in a step that nobody watches.
static inline uint64_t pair_log_now(const PairLog *log)
{
    return log ? log->clock() : 0;
}

// The wide tests of one class all cost about the same, so a few of the dearest need only one batch of them.
static inline bool pair_log_times_batch(PairLog *log, uint32_t test_class)
{
    if (!log || (log->wanted && log->count == log->wanted && log->timed_classes >> test_class & 1))
        return false;
    log->timed_classes |= 1U << test_class;
    return true;
}

// The time since `start`, for each of so many tests that were made together.
uint32_t pair_log_share(const PairLog *log, uint64_t start, uint32_t tests);

void pair_log_add(PairLog *log, PairSample sample);
