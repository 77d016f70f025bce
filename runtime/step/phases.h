// The phases of a step, and what they share.
#pragma once

#include "runtime/step/step.h"

#define MOST_FROZEN_PER_STEP 64 // each takes an event, for which room is set aside

// A phase that fails sets Step.status.
typedef struct Phase {
    void (*run)(Step *step);
    bool is_kept; // once it has run, a second try goes on from the next phase
} Phase;

extern const Phase step_phases[];
extern const uint32_t step_phase_count;

void split_structures(Step *step);
void find_pairs(Step *step);
void test_pairs(Step *step);
void update_graph(Step *step);
void choose_effort(Step *step);
void plan_solve(Step *step);
void take_short_steps(Step *step);
void solve_islands(Step *step);
void sweep_fast_bodies(Step *step);
void load_structures(Step *step);
void settle_islands(Step *step);
void publish_events(Step *step);

// test_pairs.c
Narrowphase narrowphase_of(Step *step);

// solve_islands.c: solves a batch on one worker, for one of its short steps, counted from 1, or else for the whole.
void solve_alone(Step *step, const BatchPlan *plan, const Rules *rules, uint32_t short_step, uint32_t worker);

// attempt.c: runs the phases, from where the last try failed.
void attempt_step(Step *step);

// memory.c: sets aside room to list all the pairs; and all that the planned solve, and the phases after it, can need.
bool reserve_pair_lists(Step *step, Heap *heap, const Pairs *pairs);
bool reserve_rest_of_step(Step *step);

// memory.c: for work that can do without. Returns the bytes that Step.scratch then has.
size_t try_to_grow_scratch(Step *step, size_t bytes);

// publish_events.c: begins and ends contacts, and collects hits, while the islands are still awake.
void collect_contact_events(Step *step);

// load_structures.c: before the solve, sets aside the room for that phase, and notes how bodies come at pieces. And as
// the step ends, hands over its events.
bool expect_structure_loads(Step *step);
void publish_breaking(Step *step);

// list_pairs.c. Nothing in a step reads the bodies' lists of pairs before the graph changes or while the solve runs, so
// the lists are kept beside the narrowphase and the solve. Both return a ticket.
uint32_t start_listing_pairs(Step *step);
uint32_t start_dropping_pairs(Step *step);

// A job for the step's team. It stays on the leader while it has fewer than `serial_below` items.
static inline Job step_job(const char *name, JobFunction *run, void *context, uint32_t count, uint32_t grain,
                           uint32_t serial_below)
{
    return (Job){name, run, context, count, count < serial_below ? 0 : grain, JOB_NO_ID, JOB_NO_ID};
}

// Fails the step unless there was room.
static inline bool step_has_room(Step *step, bool has_room)
{
    if (!has_room)
        step->status = CAIRN_ERROR_OUT_OF_MEMORY;
    return has_room;
}
