// The end of the step for islands: some sleep, some are split, and lost bodies leave theirs.
#include "physics/constraints/joints.h"
#include "physics/graph/events.h"
#include "physics/graph/islands.h"
#include "physics/graph/split.h"
#include "physics/simulation/body_edits.h"
#include "runtime/world/world.h"

static uint64_t *keys_of(const Step *step, uint32_t index, uint32_t *count)
{
    const uint32_t *ends = step->key_ends.items, start = index ? ends[index - 1] : 0;
    *count = ends[index] - start;
    return step->keys.items + 2 * (size_t)start;
}

static void tidy_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const Step *step = context;
    uint32_t count;
    for (uint32_t i = begin; i < end; i++)
        island_tidy(&step->world->space, step->untidy.items[i], keys_of(step, i, &count));
}

static void split_islands(Step *step)
{
    Space *space = &step->world->space;
    sort_indices(step, &step->untidy);
    uint32_t bodies = 0;
    for (uint32_t i = 0; i < step->untidy.count; i++)
        step->key_ends.items[i] = bodies += space->islands.items[step->untidy.items[i]].bodies;
    const uint32_t grain = bodies < 512 ? 0 : max_u32(1, 128 * step->untidy.count / bodies);
    const Job job = step_job("split islands", tidy_job, step, step->untidy.count, grain, 2);
    team_run(step->team, &job);
    for (uint32_t i = 0; i < step->untidy.count; i++) {
        uint32_t count;
        const uint64_t *keys = keys_of(step, i, &count);
        island_adopt_pieces(space, step->untidy.items[i], keys, count);
    }
}

static void break_joints(Step *step)
{
    IndexArray *broken = &step->aftermath.broken;
    sort_indices(step, broken);
    for (uint32_t i = 0; i < broken->count; i++)
        joint_break(&step->world->space, broken->items[i]);
}

// Any beyond the limit stand still for now, and are found again in the next step.
static void freeze_lost_bodies(Step *step)
{
    Space *space = &step->world->space;
    IndexArray *lost = &step->aftermath.lost;
    sort_indices(step, lost);
    for (uint32_t i = 0; i < min_u32(lost->count, MOST_FROZEN_PER_STEP); i++) {
        const uint32_t body = lost->items[i];
        notice_raise(space, NOTICE_FROZEN, body, NONE);
        body_set_flags(space, body, (body_flags(&space->bodies, body) & BODY_CALLER_FLAGS) | BODY_DISABLED);
    }
}

void settle_islands(Step *step)
{
    team_phase(step->team, "settle");
    sort_indices(step, &step->sleepy);
    for (uint32_t i = 0; i < step->sleepy.count; i++)
        island_sleep(&step->world->space, step->sleepy.items[i]);
    split_islands(step);
    break_joints(step);
    freeze_lost_bodies(step);
}
