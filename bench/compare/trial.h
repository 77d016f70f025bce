// One engine's turn at one task, and the medians of several turns.
#pragma once

#include "bench/compare/lineup.h"

enum { MAX_ROUNDS = 99 };

typedef struct Task {
    const char *spec;
    Scene scene;
    uint32_t steps;
    bool rests; // nothing in it should move, so its drift is an error
    bool peaks; // take the drift after every step, not just the last
    Ray *rays;  // if there are any, casting them after the steps is what is timed
    uint32_t ray_count;
} Task;

typedef enum Figure {
    FIGURE_MS,         // per step, or for all the rays
    FIGURE_SLOWEST_MS, // of any step, the first included
    FIGURE_MEGABYTES,  // by which the process's resident memory grew
    FIGURE_DRIFT,      // m
    FIGURE_GAP,        // m: the widest after any step
    FIGURE_HEIGHT,     // m: the mean over dynamic bodies, which shows whether two piles are alike
    FIGURE_LOST,       // bodies that fell through the ground
    FIGURE_HITS,       // rays that hit
    FIGURE_DISTANCE,   // m: the mean over those rays
    FIGURE_COUNT
} Figure;

typedef struct Result {
    const Entrant *entrant;
    double figures[FIGURE_COUNT];
} Result;

// Gives each entrant that can do the task one turn per round, so that a drifting machine slows them all alike.
// Complains and returns false if a turn fails.
bool run_rounds(const Task *task, const Lineup *lineup, uint32_t rounds, Result results[MAX_ENTRANTS], uint32_t *count);

// Lets Cairn settle the task's scene, so that every engine starts from the same heap, and aims rays at it.
bool prepare_rays(Task *task, uint32_t ray_count);
