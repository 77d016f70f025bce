// One step, and the scratch memory that it keeps from one to the next.
//
// A step can run out of memory only before the solve. What it has done by then is invisible and is not done again, so
// a second try gives the bits that the first would have.
#pragma once

#include "jobs/team.h"
#include "physics/narrowphase/continuous.h"
#include "physics/narrowphase/narrowphase.h"
#include "physics/solver/plan.h"

#include <cairn/world.h>

#define MOST_FROZEN_PER_STEP 64 // each takes an event, for which room is set aside

// How far a step got that then failed.
typedef enum Progress { PROGRESS_NONE, PROGRESS_COLLIDED, PROGRESS_WEIGHED } Progress;

typedef struct Step {
    cairn_world *world;
    Team *team;
    uint32_t workers;
    cairn_status status;
    bool idle;   // dt is zero
    float trust; // see Substep.trust
    Progress progress;
    bool moves_spent;  // the last step's moves have been taken off the pairs' clearances
    uint32_t bad_edit; // atomic: a body whose contact the editor spoilt, plus one

    KeyArray keys;           // for sorting
    PairListings new_pairs;  // made in this step
    IndexArray active_words; // of Space.active_pairs: those that hold any
    PairChanges changes;
    Plan plan;
    ARRAY(uint64_t) scratch; // the shared batch's, then each worker's
    Aftermath aftermath;
    ARRAY(Impact) impacts;
    IndexArray sleepy, untidy; // islands
    IndexArray key_ends;       // by untidy island: how many bodies it and those before it have
} Step;

bool step_reserve(cairn_world *world, const cairn_capacity *capacity);
void step_release(Step *step, Heap *heap);

// cairn_world_step() in three parts, of which the middle one may run on another thread. `caller` is for messages.
cairn_status step_open(cairn_world *world, const char *caller, float dt);
void step_execute(cairn_world *world);
cairn_status step_close(cairn_world *world, const char *caller);

// The phases, each in a file of its name. Those that return false have set Step.status.
bool find_pairs(Step *step);
bool collide_pairs_and_update_graph(Step *step);
bool plan_solve(Step *step);
void solve_islands(Step *step);
void sweep_fast_bodies(Step *step);
void collect_contact_events(Step *step);
void settle_islands(Step *step);
void publish_events(Step *step);

bool reserve_events(Step *step);

// Nothing in a step reads the bodies' lists of pairs before the graph changes or while the solve runs, so the lists are
// kept beside the narrowphase and the solve. Both return a ticket.
uint32_t start_listing_pairs(Step *step);
uint32_t start_dropping_pairs(Step *step);

// A job for the step's team. It stays on the leader while it has fewer than `serial_below` items.
static inline Job step_job(const char *name, JobFunction *run, void *context, uint32_t count, uint32_t grain,
                           uint32_t serial_below)
{
    return (Job){name, run, context, count, count < serial_below ? 0 : grain, JOB_NO_ID, JOB_NO_ID};
}

static inline bool step_lacks_memory(Step *step)
{
    step->status = CAIRN_ERROR_OUT_OF_MEMORY;
    return false;
}

// Sorts the indices, which jobs added in any order. Step.keys must have room for twice as many.
void sort_indices(Step *step, IndexArray *indices);
