// The narrowphase, and the changes to the graph that follow from it.
#include "jobs/atomic.h"
#include "physics/dynamics/graph.h"
#include "runtime/step/edit_contact.h"

typedef struct PairRange {
    const Narrowphase *narrowphase;
    uint32_t first;
} PairRange;

static void collide_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const PairRange *range = context;
    collide_pairs(range->narrowphase, range->first + begin, range->first + end);
}

static void fill_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    fill_changed_pairs(context, begin, end);
}

static void collide_range(const Step *step, const Narrowphase *narrowphase, uint32_t begin, uint32_t end)
{
    PairRange range = {narrowphase, begin};
    const Job job =
        step_job("collide", collide_job, &range, end - begin, 128, step->world->settings.serial_below_pairs);
    team_run(step->team, &job);
}

static bool reserve_changes(Step *step, size_t changes, size_t patches)
{
    PairChanges *out = &step->changes;
    Heap *heap = &step->world->heap;
    out->changes.count = out->patches.count = out->parted.count = 0;
    return ARRAY_RESERVE(heap, out->changes, changes) && ARRAY_RESERVE(heap, out->patches, patches) &&
           ARRAY_RESERVE(heap, out->parted, step->world->space.pairs.capacity);
}

static bool test_pairs(Step *step, Narrowphase *narrowphase)
{
    const Space *space = narrowphase->space;
    const PairChanges *out = &step->changes;
    // New bodies are likely to touch what they are near, and room for that saves testing them twice.
    const uint32_t old_pairs = space->active_pairs.count, likely = min_u32(step->new_pairs, 4 * space->noted.count);
    const bool has_room = reserve_changes(step, likely, likely);
    const uint32_t creation = start_creating_pairs(step);
    narrowphase->repeat = step->moves_spent;
    collide_range(step, narrowphase, 0, has_room ? old_pairs : 0);
    team_wait(step->team, creation);
    if (!has_room)
        return step_lacks_memory(step);
    collide_range(step, narrowphase, old_pairs, space->active_pairs.count);
    step->moves_spent = narrowphase->repeat = true;

    while (out->changes.count > out->changes.capacity || out->patches.count > out->patches.capacity) {
        if (!reserve_changes(step, out->changes.count, out->patches.count))
            return step_lacks_memory(step);
        collide_range(step, narrowphase, 0, space->active_pairs.count);
    }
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

static bool find_changes(Step *step, Narrowphase *narrowphase)
{
    step->bad_edit = 0;
    team_phase(step->team, "narrowphase");
    if (!test_pairs(step, narrowphase) || !edits_were_sound(step))
        return false;
    team_phase(step->team, "graph");
    return graph_reserve(narrowphase->space, &step->world->heap, &step->changes, &step->keys) ||
           step_lacks_memory(step);
}

bool collide_pairs_and_update_graph(Step *step)
{
    cairn_world *world = step->world;
    Narrowphase narrowphase = {&world->space,
                               world->kernels->collide,
                               world->kernels->refresh_balls,
                               &step->changes,
                               atomic_add_relaxed,
                               world->editor ? edit_contact : NULL,
                               world,
                               false};
    if (!find_changes(step, &narrowphase)) {
        step->changes.parted.count = 0; // the next try finds them again
        return false;
    }
    graph_update(&world->space, &step->changes, &step->keys);
    const Job fill = step_job("fill contacts", fill_job, &narrowphase, step->changes.changes.count, 32,
                              world->settings.serial_below_pairs / 2);
    team_run(step->team, &fill);
    if (!edits_were_sound(step))
        return false;
    step->progress = PROGRESS_COLLIDED;
    return true;
}
