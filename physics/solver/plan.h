// Cuts the awake islands into batches. Small islands of one substep count are packed until a batch fills a core's
// cache, and one worker solves it whole. A large island is shared among all workers, colour by colour.
#pragma once

#include "physics/solver/batch.h"

typedef struct BatchPlan {
    uint32_t first_island, first_body; // in Plan.islands and Plan.bodies
    BatchSize size;
    uint32_t substeps, short_steps; // the first in each of the second
} BatchPlan;

typedef ARRAY(BatchPlan) BatchPlans;

typedef struct Plan {
    IndexArray islands; // by falling substep count, the kinematic ones last
    IndexArray bodies;  // theirs in that order, which does not depend on the workers; listed as the batches run
    BatchPlans whole, shared;
    BatchPlans hasty;                 // those that take short steps, by their falling number
    BatchPlans kinematic;             // these move last, because the others read where they were
    size_t whole_bytes, shared_bytes; // of scratch, for the largest batch of each sort
    uint32_t most_substeps, saturated;
} Plan;

typedef struct PlanLimits {
    uint32_t workers, planned_workers; // the second is at least the first
    uint32_t share_from;               // the fewest constraints for which an island may be shared
} PlanLimits;

bool plan_batches(Plan *plan, Heap *heap, const Graph *graph, const Bodies *bodies, const SolverKernels *kernels,
                  PlanLimits limits);

bool plan_reserve(Plan *plan, Heap *heap, uint32_t bodies);
void plan_release(Plan *plan, Heap *heap);

// Into how many ranges a shared island's bodies are cut for listing its constraints.
static inline uint32_t shared_chunks(uint32_t workers)
{
    return 4 * max_u32(workers, 4);
}
