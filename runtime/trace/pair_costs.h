// The dearest pairs: of one step, for a trace, and summed over many in fixed room, for a profile.
#pragma once

#include "runtime/trace/step_log.h"

#define PAIR_SLOTS 4096

// Starts as all zeros. A slot holds sums: its `ms` is 0 while it is free.
typedef struct PairSums {
    cairn_profile_pair slots[PAIR_SLOTS];
} PairSums;

void pair_sums_add_step(PairSums *sums, const StepLog *log);
void pair_sums_report(const PairSums *sums, uint64_t steps, cairn_profile *profile);

// The dearest first. Returns how many.
uint32_t dearest_pairs_of_step(const StepLog *log, cairn_profile_pair pairs[CAIRN_PROFILE_PAIRS]);
