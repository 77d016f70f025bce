// The narrowphase, and the changes to the graph that follow from it.
#include "jobs/atomic.h"
#include "physics/graph/pairs.h"
#include "physics/narrowphase/pair_changes.h"
#include "runtime/step/edit_contact.h"

typedef struct ActivePairs {
    const Narrowphase *narrowphase;
    const uint32_t *words;
} ActivePairs;

static void collide_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const ActivePairs *active = context;
    collide_pairs(active->narrowphase, active->words + begin, end - begin);
}

static void fill_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    fill_changed_pairs(context, begin, end);
}

static bool list_active_words(Step *step)
{
    const BitSet *active = &step->world->space.active_pairs;
    step->active_words.count = 0;
    if (!ARRAY_RESERVE(&step->world->heap, step->active_words, active->words.capacity))
        return false;
    for (uint32_t word = bit_set_next_word(active, 0); word != NONE; word = bit_set_next_word(active, word + 1))
        ARRAY_PUSH(step->active_words, word);
    return true;
}

static void collide_active_pairs(Step *step, Narrowphase *narrowphase)
{
    ActivePairs active = {narrowphase, step->active_words.items};
    const bool shared = narrowphase->space->active_pair_count >= step->world->settings.serial_below_pairs;
    const Job job = step_job("collide", collide_job, &active, step->active_words.count, shared ? 2 : 0, 0);
    narrowphase->repeat = step->moves_spent;
    team_run(step->team, &job);
    step->moves_spent = true;
}

static bool reserve_changes(Step *step, size_t changes, size_t patches, size_t parted)
{
    PairChanges *out = &step->changes;
    Heap *heap = &step->world->heap;
    out->changes.count = out->patches.count = out->parted.count = 0;
    return ARRAY_RESERVE(heap, out->changes, changes) && ARRAY_RESERVE(heap, out->patches, patches) &&
           ARRAY_RESERVE(heap, out->parted, parted);
}

static bool test_pairs(Step *step, Narrowphase *narrowphase)
{
    const Space *space = narrowphase->space;
    const PairChanges *out = &step->changes;
    // New bodies are likely to touch what they are near, and room for that saves testing them twice.
    const uint32_t likely = min_u32(step->new_pairs.count, 4 * space->noted.count);
    if (!list_active_words(step) || !reserve_changes(step, likely, likely, space->pairs.capacity / 16))
        return false;
    collide_active_pairs(step, narrowphase);
    while (out->changes.count > out->changes.capacity || out->patches.count > out->patches.capacity ||
           out->parted.count > out->parted.capacity) {
        if (!reserve_changes(step, out->changes.count, out->patches.count, out->parted.count))
            return false;
        collide_active_pairs(step, narrowphase);
    }
    return true;
}

// The spoilt contacts were made without their edits, so the next try has to make them again.
static bool edits_were_sound(Step *step)
{
    if (!atomic_load_relaxed(&step->bad_edit))
        return true;
    const Space *space = &step->world->space;
    for (uint32_t id = next_active_pair(space, 0); id != NONE; id = next_active_pair(space, id + 1))
        space->pairs.items[id].flags |= PAIR_STALE;
    step->status = CAIRN_ERROR_OUT_OF_RANGE;
    return false;
}

static bool find_changes(Step *step, Narrowphase *narrowphase)
{
    step->bad_edit = 0;
    team_phase(step->team, "narrowphase");
    const uint32_t listing = start_listing_pairs(step);
    const bool tested = test_pairs(step, narrowphase) || step_lacks_memory(step);
    team_wait(step->team, listing);
    if (!tested || !edits_were_sound(step))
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
