// The broadphase: bodies that left their fat boxes look for new neighbours.
#include "jobs/atomic.h"
#include "physics/base/sort.h"
#include "physics/bodies/level.h"
#include "physics/graph/pair_filter.h"
#include "runtime/step/phases.h"

static void upkeep_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    for (uint32_t task = begin; task < end; task++)
        broadphase_run_upkeep(context, task);
}

static void add_pairs(void *context, uint64_t *pairs, uint32_t count)
{
    Step *step = context;
    SINK_ADD(atomic_add_relaxed, step->keys, pairs, count);
}

static void take_pairs(void *context, uint64_t *pairs, uint32_t count)
{
    const Simulation *simulation = &((const Step *)context)->world->simulation;
    add_pairs(context, pairs, pairs_screen(&simulation->graph, &simulation->bodies, pairs, count));
}

static void search_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const Step *step = context;
    broadphase_search(step->world->simulation.graph.broadphase, begin, end, take_pairs, context);
}

// A static body that has just arrived may be found more than once.
static uint32_t sort_finds(const Arrivals *arrivals, uint64_t *keys, uint32_t count)
{
    sort_keys(keys, keys + count, count);
    if (arrivals->searched == arrivals->clock)
        return count;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < count; i++)
        if (keys[i] != keys[kept - 1])
            keys[kept++] = keys[i];
    return kept;
}

// Leaves the new pairs in Step.keys, in order.
static bool search(Step *step, uint32_t *found)
{
    cairn_world *world = step->world;
    const Job job = step_job("find pairs", search_job, step, broadphase_search_size(world->simulation.graph.broadphase),
                             8, world->settings.serial_below_moved);
    for (;;) {
        step->keys.count = 0;
        team_run(step->team, &job);
        find_pairs_of_arrivals(&world->simulation.graph, &world->simulation.bodies, add_pairs, step);
        *found = step->keys.count;
        const bool complete = *found <= step->keys.capacity;
        step->keys.count = complete ? *found : 0;
        const bool has_room = ARRAY_RESERVE(&world->heap, step->keys, 2 * (size_t)*found);
        step->keys.count = 0;
        if (complete && has_room && *found)
            *found = sort_finds(&world->simulation.graph.arrivals, step->keys.items, *found);
        if (complete || !has_room)
            return has_room;
    }
}

static void fill_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const Step *step = context;
    pairs_fill(&step->world->simulation.graph.pairs, &step->world->simulation.bodies, step->new_pairs.items + begin,
               end - begin);
}

static void create_pairs(Step *step, uint32_t count)
{
    Bodies *bodies = &step->world->simulation.bodies;
    level_note_pairs(bodies, step->keys.items, count);
    pairs_take_slots(&step->world->simulation.graph.pairs, step->keys.items, count, &step->new_pairs);
    const Job fill = step_job("create pairs", fill_job, step, count, 32, step->world->settings.serial_below_pairs);
    team_stage(step->team, &fill);
}

void find_pairs(Step *step)
{
    cairn_world *world = step->world;
    Graph *graph = &world->simulation.graph;
    Bodies *bodies = &world->simulation.bodies;
    team_phase(step->team, "broadphase");
    const Job upkeep =
        step_job("tend trees", upkeep_job, graph->broadphase, broadphase_plan_upkeep(graph->broadphase), 1, 2);
    team_run(step->team, &upkeep);
    broadphase_finish_upkeep(graph->broadphase);

    // Room for the pairs that new bodies usually bring saves searching twice.
    uint32_t found = 0;
    step->new_pairs.count = 0;
    if (!step_has_room(step, ARRAY_RESERVE(&world->heap, step->keys, 4 * (size_t)bodies->noted.count) &&
                                 search(step, &found) &&
                                 pairs_reserve(&graph->pairs, &world->heap, (size_t)graph->pairs.live + found) &&
                                 ARRAY_RESERVE(&world->heap, step->new_pairs, found)))
        return;
    if (found)
        create_pairs(step, found);
    broadphase_forget_moves(graph->broadphase);
    set_last_search(&graph->arrivals, graph->arrivals.clock);
    graph->pairs.searches++;
}
