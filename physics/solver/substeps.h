// How many substeps an island takes, and what a substep's constants are. docs/stacking.md gives the reasons.
//
// One warm-started iteration per substep acts as a spring whose stiffness grows with the square of the substep count.
// So an island's load decides its count. The choice reads only the island and the rules, never threads, lanes or
// batches.
#pragma once

#include "physics/solver/batch.h"

// Counts are rounded up to a ladder, so that islands of like load can share a batch.
#define SUBSTEP_RUNGS 64
uint32_t rung_of(uint32_t substeps);

// The fewest that any island takes in the usual step.
uint32_t least_substeps(const Rules *rules);

// Sets Island.substeps and the saturated flag of every awake island, within what is left of the world's budget.
// First each of a range of the awake islands takes what it wishes; then the second function holds them to the budget.
void propose_substeps(Islands *islands, const Rules *rules, uint32_t begin, uint32_t end);
void choose_substeps(Islands *islands, const Rules *rules, uint64_t spent);

// How many it takes in this step, for `usual` of them in the usual one.
uint32_t substeps_taken(const Rules *rules, uint32_t usual);

Substep substep_constants(const Rules *rules, uint32_t usual);

// Takes in what a step found. Returns whether the island may now sleep.
bool island_take_tally(const Rules *rules, Island *island, const Tally *tally, float trust);

// Sets Rules.dt. The length of a substep sets how stiff the contacts are, and a stack shakes when that changes. So
// while the step varies, islands keep their counts for Rules.usual_dt, and each step takes as many as it needs to
// match.
//
// Returns a limit for Substep.trust: a sliver of a step stops any small motion with forces that would throw a stack
// apart if the next full step began with them.
float set_step_length(Islands *islands, Rules *rules, float dt);
