// Sorts active pairs by what the narrowphase has to do with them, which for most is nothing.
#pragma once

#include "physics/narrowphase/narrowphase.h"

#define TRIAGE_SIZE 192

typedef struct PairList {
    uint32_t count;
    uint32_t items[TRIAGE_SIZE + 1];
} PairList;

typedef struct Triage {
    PairList parted; // their fat boxes no longer overlap
    PairList asleep; // neither body is awake
    PairList to_test;
} Triage;

// Unless the narrowphase is a repeat, this also takes the last step's moves off the clearances.
void triage_pairs(const Narrowphase *narrowphase, const PairList *pairs, Triage *triage);
