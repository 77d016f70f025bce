// One engine's turn at one task, and the medians of several turns.
#pragma once

#include "bench/compare/task.h"

enum { MAX_ROUNDS = 99 };

typedef enum Figure {
    FIGURE_MS,         // per step
    FIGURE_SLOWEST_MS, // of any step, the first included
    FIGURE_MEGABYTES,  // by which the process's resident memory grew
    FIGURE_DRIFT,      // m
    FIGURE_GAP,        // m: the widest after any step
    FIGURE_HEIGHT,     // m: the mean over dynamic bodies, which shows whether two piles are alike
    FIGURE_LOST,       // bodies that passed through the ground or a wall
    FIGURE_HITS,       // per query: the share of rays that hit, or the bodies that a probe overlaps
    FIGURE_DISTANCE,   // m: the mean over the rays that hit
    FIGURE_COUNT
} Figure;

typedef struct Result {
    const Entrant *entrant;
    double figures[FIGURE_COUNT];
} Result;

// Gives each entrant that can do the task one turn per round, so that a drifting machine slows them all alike.
// A peer that is far behind another in the first round sits out the rest. Complains and returns false if a turn fails.
bool run_rounds(const Task *task, const Lineup *lineup, uint32_t rounds, Result results[MAX_ENTRANTS], uint32_t *count);

// False for a peer that lost over 1% of the bodies: it has done other work.
bool result_counts(const Task *task, const Result *result);
