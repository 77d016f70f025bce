// How many substeps an island takes, and what a substep's constants are. docs/stacking.md gives the reasons.
//
// One warm-started sweep per substep acts as a spring whose stiffness grows with the square of the substep count. So
// an island's load decides its count. The choice reads only the island and the rules, never threads, lanes or batches.
#pragma once

#include "physics/solver/batch.h"

// A contact's stiffness, in units of its mass over the substep squared. Much above this, large stacks shiver.
#define CONTACT_STIFFNESS 0.35f

// The same for a joint, which has no friction to make it shiver.
#define JOINT_STIFFNESS 1.0f

#define JOINT_GAP 0.002f // m that a joint between bodies a metre wide may open

#define PUSH_RATE 15.0f // 1/s at which the push pass undoes overlap

// Counts are rounded up to a ladder, so that islands of like load can share a batch.
#define EFFORT_RUNGS 64
uint32_t rung_of(uint32_t substeps);

// The fewest that any island takes in this step.
uint32_t least_substeps(const Space *space);

// Sets Island.substeps and the saturated flag of every awake island, within the world's budget.
void choose_substeps(Space *space);

// A struck island's contacts give way like putty, where springs would throw a heavy body back.
Substep substep_constants(const Space *space, uint32_t count, bool struck);

// Takes in what a step found. Returns whether the island may now sleep.
bool island_take_tally(const Space *space, Island *island, const Tally *tally, float trust);

// Before Space.dt changes to `dt`. A shorter step gets fewer substeps at once, since their length sets how stiff the
// contacts are. Returns a limit for Substep.trust: a sliver of a step stops any small motion with forces that would
// throw a stack apart if the next full step began with them.
float shorten_step(Space *space, float dt);
