// The narrowphase, and the changes to the graph that follow from it.
#include "jobs/atomic.h"
#include "physics/dynamics/graph.h"
#include "runtime/step/edit_contact.h"

static void collide_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    collide_pairs(context, begin, end);
}

static void fill_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    fill_changed_pairs(context, begin, end);
}

static bool reserve_changes(Step *step, size_t changes, size_t patches)
{
    step->changes.changes.count = step->changes.patches.count = 0;
    return ARRAY_RESERVE(&step->world->heap, step->changes.changes, changes) &&
           ARRAY_RESERVE(&step->world->heap, step->changes.patches, patches);
}

static bool test_pairs(Step *step, Narrowphase *narrowphase)
{
    const Space *space = narrowphase->space;
    const PairChanges *out = &step->changes;
    const Job job = step_job("collide", collide_job, narrowphase, space->active_pairs.count, 128,
                             step->world->settings.serial_below_pairs);
    // New bodies are likely to touch what they are near, and room for that saves testing them twice.
    size_t changes = min_u32(space->active_pairs.count, 4 * space->noted.count), patches = changes;
    do {
        if (!reserve_changes(step, changes, patches))
            return step_lacks_memory(step);
        narrowphase->repeat = step->moves_spent;
        team_run(step->team, &job);
        step->moves_spent = true;
        changes = out->changes.count;
        patches = out->patches.count;
    } while (changes > out->changes.capacity || patches > out->patches.capacity);
    return true;
}

// The spoilt contacts were made without their edits, so the next try has to make them again.
static bool edits_were_sound(Step *step)
{
    if (!atomic_load_relaxed(&step->bad_edit))
        return true;
    const Space *space = &step->world->space;
    for (uint32_t i = 0; i < space->active_pairs.count; i++)
        space->pairs.items[space->active_pairs.items[i]].flags |= PAIR_STALE;
    step->status = CAIRN_ERROR_OUT_OF_RANGE;
    return false;
}

bool collide_pairs_and_update_graph(Step *step)
{
    cairn_world *world = step->world;
    Narrowphase narrowphase = {&world->space,
                               world->kernels->collide,
                               &step->changes,
                               atomic_add_relaxed,
                               world->editor ? edit_contact : NULL,
                               world,
                               false};
    step->bad_edit = 0;
    team_phase(step->team, "narrowphase");
    if (!test_pairs(step, &narrowphase) || !edits_were_sound(step))
        return false;

    team_phase(step->team, "graph");
    if (!graph_reserve(&world->space, &world->heap, &step->changes, &step->keys))
        return step_lacks_memory(step);
    graph_update(&world->space, &step->changes, &step->keys);
    const Job fill = step_job("fill contacts", fill_job, &narrowphase, step->changes.changes.count, 32,
                              world->settings.serial_below_pairs / 2);
    team_run(step->team, &fill);
    if (!edits_were_sound(step))
        return false;
    step->progress = PROGRESS_COLLIDED;
    return true;
}
