// The narrowphase, and the changes to the graph that follow from it.
#include "jobs/atomic.h"
#include "physics/narrowphase/pair_changes.h"
#include "runtime/step/edit_contact.h"
#include "runtime/step/phases.h"

typedef struct ActivePairs {
    Narrowphase narrowphase;
    const uint32_t *words;
} ActivePairs;

static Narrowphase narrowphase_of(Step *step)
{
    cairn_world *world = step->world;
    Simulation *simulation = &world->simulation;
    return (Narrowphase){.bodies = &simulation->bodies,
                         .graph = &simulation->graph,
                         .manifolds = &simulation->manifolds,
                         .rules = &simulation->rules,
                         .kernels = world->kernels->collide,
                         .refresh_balls = world->kernels->refresh_balls,
                         .out = &step->changes,
                         .claim = atomic_add_relaxed,
                         .edit = world->editor ? edit_contact : NULL,
                         .edit_context = world,
                         .repeat = step->moves_spent};
}

static void collide_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const ActivePairs *active = context;
    collide_pairs(&active->narrowphase, active->words + begin, end - begin);
}

static bool list_active_words(Step *step)
{
    const BitSet *active = &step->world->simulation.graph.pairs.active;
    step->active_words.count = 0;
    if (!ARRAY_RESERVE(&step->world->heap, step->active_words, active->words.capacity))
        return false;
    for (uint32_t word = bit_set_next_word(active, 0); word != NONE; word = bit_set_next_word(active, word + 1))
        ARRAY_PUSH(step->active_words, word);
    return true;
}

static void collide_active_pairs(Step *step)
{
    ActivePairs active = {narrowphase_of(step), step->active_words.items};
    const bool shared = active.narrowphase.graph->pairs.active_count >= step->world->settings.serial_below_pairs;
    const Job job = step_job("collide", collide_job, &active, step->active_words.count, shared ? 2 : 0, 0);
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

static bool find_changes(Step *step)
{
    const Simulation *simulation = &step->world->simulation;
    const PairChanges *out = &step->changes;
    // New bodies are likely to touch what they are near, and room for that saves testing them twice.
    const uint32_t likely = min_u32(step->new_pairs.count, 4 * simulation->bodies.noted.count);
    if (!list_active_words(step) || !reserve_changes(step, likely, likely, simulation->graph.pairs.slots.capacity / 16))
        return false;
    collide_active_pairs(step);
    while (out->changes.count > out->changes.capacity || out->patches.count > out->patches.capacity ||
           out->parted.count > out->parted.capacity) {
        if (!reserve_changes(step, out->changes.count, out->patches.count, out->parted.count))
            return false;
        collide_active_pairs(step);
    }
    return true;
}

// The spoilt contacts were made without their edits, so the next try has to make them again.
static bool edits_were_sound(Step *step)
{
    if (!atomic_load_relaxed(&step->bad_edit))
        return true;
    Pairs *pairs = &step->world->simulation.graph.pairs;
    for (uint32_t id = next_active_pair(pairs, 0); id != NONE; id = next_active_pair(pairs, id + 1))
        pair_in_play(pairs, id)->flags |= PAIR_STALE;
    step->status = CAIRN_ERROR_OUT_OF_RANGE;
    return false;
}

void test_pairs(Step *step)
{
    Simulation *simulation = &step->world->simulation;
    step->bad_edit = 0;
    team_phase(step->team, "narrowphase");
    const uint32_t listing = start_listing_pairs(step);
    const bool found = find_changes(step);
    team_wait(step->team, listing);
    if (!step_has_room(step, found) || !edits_were_sound(step) ||
        !step_has_room(step, reserve_pair_changes(&simulation->graph, &simulation->manifolds, &step->world->heap,
                                                  &step->changes, &step->keys)))
        step->changes.parted.count = 0; // the next try finds them again
}

static void fill_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    fill_changed_pairs(context, begin, end);
}

void update_graph(Step *step)
{
    Simulation *simulation = &step->world->simulation;
    team_phase(step->team, "graph");
    make_pair_changes(&simulation->graph, &simulation->bodies, &simulation->manifolds, &step->changes, &step->keys);
    Narrowphase narrowphase = narrowphase_of(step);
    const Job fill = step_job("fill contacts", fill_job, &narrowphase, step->changes.changes.count, 32,
                              step->world->settings.serial_below_pairs / 2);
    team_run(step->team, &fill);
    edits_were_sound(step);
}
