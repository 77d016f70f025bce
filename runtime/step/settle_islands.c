// The end of the step for islands: some sleep, some are split, joints break, and lost bodies leave theirs.
#include "physics/base/sort.h"
#include "physics/graph/laden_islands.h"
#include "physics/graph/split.h"
#include "physics/simulation/body_edits.h"
#include "physics/simulation/joint_life.h"
#include "physics/simulation/targets.h"
#include "runtime/step/phases.h"

// Jobs added them in any order. Step.keys has room for twice as many.
static const IndexArray *sorted(Step *step, IndexArray *indices)
{
    if (indices->count < 2)
        return indices;
    uint64_t *keys = step->keys.items;
    for (uint32_t i = 0; i < indices->count; i++)
        keys[i] = indices->items[i];
    sort_keys(keys, keys + indices->count, indices->count);
    for (uint32_t i = 0; i < indices->count; i++)
        indices->items[i] = (uint32_t)keys[i];
    return indices;
}

static void put_islands_to_sleep(Step *step)
{
    Simulation *simulation = &step->world->simulation;
    const IndexArray *sleepy = sorted(step, &step->follow_ups.sleepy);
    for (uint32_t i = 0; i < sleepy->count; i++)
        island_sleep(&simulation->graph, &simulation->bodies, sleepy->items[i]);
}

// Step.keys lists the bodies of the islands to split, one island after another, and has as much scratch after that.
typedef struct Splits {
    Step *step;
    Simulation *simulation;
    const uint32_t *islands, *ends;
    uint32_t bodies;
} Splits;

static uint64_t *keys_of(const Splits *splits, uint32_t index)
{
    return splits->step->keys.items + (index ? splits->ends[index - 1] : 0);
}

static void list_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const Splits *splits = context;
    const Simulation *simulation = splits->simulation;
    for (uint32_t i = begin; i < end; i++)
        island_list_bodies(&simulation->graph, &simulation->bodies, splits->islands[i], keys_of(splits, i),
                           simulation->body_scratch.items);
}

static void connect_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const Splits *splits = context;
    const Simulation *simulation = splits->simulation;
    connect_bodies(&simulation->graph, &simulation->bodies, keys_of(splits, 0) + begin, end - begin,
                   simulation->body_scratch.items);
}

static void split_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const Splits *splits = context;
    Simulation *simulation = splits->simulation;
    for (uint32_t i = begin; i < end; i++)
        island_split(&simulation->graph, &simulation->bodies, splits->islands[i], keys_of(splits, i),
                     keys_of(splits, i) + splits->bodies, simulation->body_scratch.items);
}

static void run_splits(Step *step, Splits *splits, uint32_t count)
{
    const bool is_shared = splits->bodies >= 4 * BODIES_PER_SPLIT_SHARE;
    const uint32_t grain = is_shared ? max_u32(1, BODIES_PER_SPLIT_SHARE * count / splits->bodies) : 0;
    const Job jobs[] = {step_job("list islands", list_job, splits, count, grain, 2),
                        step_job("connect bodies", connect_job, splits, splits->bodies, BODIES_PER_SPLIT_SHARE,
                                 4 * BODIES_PER_SPLIT_SHARE),
                        step_job("split islands", split_job, splits, count, grain, 2)};
    for (size_t i = 0; i < sizeof jobs / sizeof *jobs; i++)
        team_run(step->team, &jobs[i]);
}

static void split_islands(Step *step)
{
    Simulation *simulation = &step->world->simulation;
    const IndexArray *split = sorted(step, &step->follow_ups.split);
    Splits splits = {step, simulation, split->items, step->key_ends.items, 0};
    for (uint32_t i = 0; i < split->count; i++)
        step->key_ends.items[i] = splits.bodies += simulation->graph.islands.slots.items[split->items[i]].bodies;
    if (split->count)
        run_splits(step, &splits, split->count);
    for (uint32_t i = 0; i < split->count; i++)
        island_adopt_pieces(&simulation->graph, &simulation->bodies, split->items[i], keys_of(&splits, i),
                            (uint32_t)(keys_of(&splits, i + 1) - keys_of(&splits, i)));
}

static void break_joints(Step *step)
{
    const IndexArray *broken = sorted(step, &step->follow_ups.broken);
    for (uint32_t i = 0; i < broken->count; i++)
        joint_break(&step->world->simulation, broken->items[i]);
}

// Any beyond the limit stand still for now, and are found again in the next step.
static void freeze_lost_bodies(Step *step)
{
    Simulation *simulation = &step->world->simulation;
    const IndexArray *lost = sorted(step, &step->follow_ups.lost);
    for (uint32_t i = 0; i < min_u32(lost->count, MOST_FROZEN_PER_STEP); i++) {
        const uint32_t body = lost->items[i];
        event_raise(&simulation->graph.events, &simulation->bodies, EVENT_FROZEN, body, NONE);
        body_set_flags(simulation, body, (body_flags(&simulation->bodies, body) & BODY_CALLER_FLAGS) | BODY_DISABLED);
    }
}

void settle_islands(Step *step)
{
    team_phase(step->team, "settle");
    targets_end(&step->world->simulation, true);
    collect_contact_events(step);
    put_islands_to_sleep(step);
    split_islands(step);
    wake_unladen_islands(&step->world->simulation.graph, &step->world->simulation.bodies);
    break_joints(step);
    freeze_lost_bodies(step);
}
