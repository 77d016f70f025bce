#include "physics/solver/plan.h"

#include "physics/solver/substeps.h"
#include "physics/tuning.h"

static uint32_t weight_of(BatchSize size)
{
    return size.bodies + size.constraints[FAMILY_CONTACT] + size.constraints[FAMILY_JOINT];
}

static BatchSize size_of(const Island *island)
{
    return (BatchSize){1, island->bodies, {island->constraints[FAMILY_CONTACT], island->constraints[FAMILY_JOINT]}};
}

#define PACES 6 // counts of short steps, which are powers of two
#define RANKS (PACES * SUBSTEP_RUNGS + 1)
_Static_assert(1U << (PACES - 1) == MOST_SHORT_STEPS, "every count has its ranks");

// Islands that can share a batch get neighbouring ranks, and the dearest come first.
static uint32_t rank_of(const Island *island)
{
    if (island->flags & ISLAND_KINEMATIC)
        return RANKS - 1;
    return RANKS - 2 - (highest_bit(island->short_steps | 1) * SUBSTEP_RUNGS + rung_of(island->substeps));
}

static uint32_t substeps_in_each(const Island *island)
{
    return island->short_steps == 1 ? island->substeps
                                    : max_u32(divide_up(island->substeps, island->short_steps), LEAST_SHORT_SUBSTEPS);
}

static BatchPlans *plans_for(Plan *plan, const Island *island, bool shared)
{
    if (island->short_steps > 1)
        return &plan->hasty;
    return shared ? &plan->shared : island->flags & ISLAND_KINEMATIC ? &plan->kinematic : &plan->whole;
}

// Returns the whole step's work, in weight times substeps.
static uint64_t sort_islands(Plan *plan, const Islands *islands)
{
    uint32_t starts[RANKS + 1] = {0};
    uint64_t work = 0;
    plan->most_substeps = plan->saturated = 0;
    for (uint32_t i = 0; i < islands->awake.count; i++) {
        const Island *island = &islands->slots.items[islands->awake.items[i]];
        starts[rank_of(island) + 1]++;
        work += (uint64_t)weight_of(size_of(island)) * island->substeps;
        plan->most_substeps = max_u32(plan->most_substeps, island->substeps);
        plan->saturated += island_is_saturated(island);
    }
    for (uint32_t rank = 0; rank < RANKS; rank++)
        starts[rank + 1] += starts[rank];
    for (uint32_t i = 0; i < islands->awake.count; i++) {
        const uint32_t id = islands->awake.items[i];
        plan->islands.items[starts[rank_of(&islands->slots.items[id])]++] = id;
    }
    plan->islands.count = islands->awake.count;
    return work;
}

static bool extend(BatchPlans *plans, const BatchPlan *next, uint32_t most_weight)
{
    BatchPlan *last = plans->count ? &plans->items[plans->count - 1] : NULL;
    if (!last || last->substeps != next->substeps || last->short_steps != next->short_steps ||
        last->first_island + last->size.islands != next->first_island ||
        weight_of(last->size) + weight_of(next->size) > most_weight)
        return false;
    last->size.islands++;
    last->size.bodies += next->size.bodies;
    for (int family = 0; family < FAMILIES; family++)
        last->size.constraints[family] += next->size.constraints[family];
    return true;
}

// `work` is in weight times substeps.
static uint32_t batch_weight(uint64_t work, const BatchPlan *plan)
{
    const uint64_t share = work / ((uint64_t)plan->substeps * plan->short_steps);
    const uint32_t most = plan->short_steps == 1                 ? LARGEST_BATCH
                          : plan->size.constraints[FAMILY_JOINT] ? JOINTED_HASTY_BATCH
                                                                 : HASTY_BATCH;
    return share < most ? max_u32((uint32_t)share, SMALLEST_BATCH) : most;
}

static size_t most_scratch(const BatchPlans *plans, const Graph *graph, const Bodies *bodies,
                           const SolverKernels *kernels, uint32_t chunks, uint32_t workers)
{
    size_t most = 0;
    for (uint32_t i = 0; i < plans->count; i++) {
        const size_t bytes = batch_scratch_bytes(graph, bodies, kernels, plans->items[i].size, chunks, workers);
        most = bytes > most ? bytes : most;
    }
    return most;
}

bool plan_reserve(Plan *plan, Heap *heap, uint32_t bodies)
{
    const uint32_t known = plan->bodies.capacity;
    if (!ARRAY_RESERVE(heap, plan->bodies, bodies))
        return false;
    // Batches read the stale part of this list as a hint of what to fetch.
    if (plan->bodies.capacity > known)
        memset(plan->bodies.items + plan->bodies.count, 0,
               (plan->bodies.capacity - plan->bodies.count) * sizeof(uint32_t));
    return ARRAY_RESERVE(heap, plan->islands, bodies) && ARRAY_RESERVE(heap, plan->whole, bodies / 4) &&
           ARRAY_RESERVE(heap, plan->hasty, bodies / 4) && ARRAY_RESERVE(heap, plan->shared, bodies != 0) &&
           ARRAY_RESERVE(heap, plan->kinematic, bodies != 0);
}

bool plan_batches(Plan *plan, Heap *heap, const Graph *graph, const Bodies *bodies, const SolverKernels *kernels,
                  PlanLimits limits)
{
    if (!plan_reserve(plan, heap, bodies->movable))
        return false;
    const uint32_t workers = limits.workers;
    const uint64_t work = sort_islands(plan, &graph->islands);
    // Even one worker shares a large island as a few would, so that its trace shows how more of them would fare.
    const uint64_t fair_share = work / (4 * max_u32(workers, 4));
    const uint64_t batch_work =
        limits.planned_workers > 1 ? work / (BATCHES_PER_WORKER * limits.planned_workers) : UINT64_MAX;
    plan->whole.count = plan->hasty.count = plan->shared.count = plan->kinematic.count = 0;

    uint32_t first_body = 0;
    for (uint32_t i = 0; i < plan->islands.count; i++) {
        const Island *island = &graph->islands.slots.items[plan->islands.items[i]];
        const BatchPlan next = {i, first_body, size_of(island), substeps_in_each(island), island->short_steps};
        const bool shared = weight_of(next.size) - next.size.bodies >= max_u32(limits.share_from, 1) &&
                            (uint64_t)weight_of(next.size) * next.substeps > fair_share;
        BatchPlans *plans = plans_for(plan, island, shared);
        first_body += island->bodies;
        if (plans != &plan->shared && extend(plans, &next, batch_weight(batch_work, &next)))
            continue;
        if (!ARRAY_RESERVE(heap, *plans, plans->count + 1))
            return false;
        ARRAY_PUSH(*plans, next);
    }
    const size_t whole = most_scratch(&plan->whole, graph, bodies, kernels, 1, 1),
                 kinematic = most_scratch(&plan->kinematic, graph, bodies, kernels, 1, 1);
    const size_t hasty = most_scratch(&plan->hasty, graph, bodies, kernels, 1, 1),
                 larger = whole > kinematic ? whole : kinematic;
    plan->whole_bytes = hasty > larger ? hasty : larger;
    plan->shared_bytes = most_scratch(&plan->shared, graph, bodies, kernels, shared_chunks(workers), workers);
    return true;
}

void plan_release(Plan *plan, Heap *heap)
{
    ARRAY_RELEASE(heap, plan->islands);
    ARRAY_RELEASE(heap, plan->bodies);
    ARRAY_RELEASE(heap, plan->whole);
    ARRAY_RELEASE(heap, plan->shared);
    ARRAY_RELEASE(heap, plan->hasty);
    ARRAY_RELEASE(heap, plan->kinematic);
}
