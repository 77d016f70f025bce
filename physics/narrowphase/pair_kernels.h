// The parts of the narrowphase that take one pair per lane, straight from the stores.
#pragma once

#include "physics/narrowphase/narrowphase.h"

#define TRIAGE_SIZE 256
#define MOST_PAIR_LANES 16

typedef struct PairList {
    uint32_t count;
    uint32_t items[TRIAGE_SIZE + MOST_PAIR_LANES];
} PairList;

typedef struct Triage {
    PairList parted; // their fat boxes no longer overlap
    PairList asleep; // neither body is awake
    PairList to_test;
} Triage;

// Sorts active pairs by what the narrowphase has to do with them, which for most is nothing. Unless the narrowphase is
// a repeat, this also takes the last step's moves off the clearances.
typedef void TriageKernel(const Narrowphase *narrowphase, const PairList *pairs, Triage *triage);

// Sets the colliders, the margin and the motion of each pair's test.
typedef void SetUpKernel(const Narrowphase *narrowphase, const uint32_t *pairs, uint32_t count, PairTest *tests);

// Takes awake pairs of two spheres with one plain contact. Refreshes those that simply go on touching, moves the others
// to the front, and returns how many those are.
typedef uint32_t BallKernel(const Narrowphase *narrowphase, uint32_t *pairs, uint32_t count);

struct PairKernels {
    TriageKernel *triage;
    SetUpKernel *set_up;
    BallKernel *refresh_balls;
};

extern const PairKernels pair_kernels_scalar;
