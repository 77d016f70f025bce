// The narrowphase, and the changes to the graph that follow from it.
#include "jobs/atomic.h"
#include "physics/narrowphase/pair_changes.h"
#include "runtime/step/edit_contact.h"
#include "runtime/step/phases.h"
#include "runtime/trace/watch.h"

#define LEAST_SLICE_BYTES 4096 // about ten touches

typedef struct PairJobs {
    Narrowphase narrowphase;
    Step *step;
    PairLog *logs; // by worker; null unless the step is watched
    PairBatches batches;
    HeavyPairs heavy;
} PairJobs;

Narrowphase narrowphase_of(Step *step)
{
    cairn_world *world = step->world;
    Simulation *simulation = &world->simulation;
    return (Narrowphase){.bodies = &simulation->bodies,
                         .graph = &simulation->graph,
                         .manifolds = &simulation->manifolds,
                         .rules = &simulation->rules,
                         .kernels = world->kernels->collide,
                         .pair_kernels = world->kernels->pairs,
                         .out = &step->changes,
                         .waiting = &step->keys,
                         .costs = step->pair_costs.items,
                         .claim = atomic_add_relaxed,
                         .edit = contact_editor_of(world),
                         .edit_context = world,
                         .repeat = step->moves_spent};
}

static PairLog *log_of(const PairJobs *jobs, uint32_t worker)
{
    return jobs->logs ? &jobs->logs[worker] : NULL;
}

static void review_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const PairJobs *jobs = context;
    review_pairs(&jobs->narrowphase, jobs->step->active_words.items + begin, end - begin, log_of(jobs, worker));
}

static void note_islands(const PairJobs *jobs, uint32_t batch, uint32_t worker)
{
    const ListedPair *list = jobs->step->keys.items + jobs->batches.starts[batch];
    const uint32_t count = jobs->batches.starts[batch + 1] - jobs->batches.starts[batch];
    for (uint32_t i = 0, cost = 0; i < count; i++) {
        cost += jobs->narrowphase.costs[listed_pair(list[i])];
        if (i + 1 < count && listed_island(list[i + 1]) == listed_island(list[i]))
            continue;
        if (listed_island(list[i]) != NONE && !team_note_island(jobs->step->team, worker, listed_island(list[i]), cost))
            return;
        cost = 0;
    }
}

static void collide_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const PairJobs *jobs = context;
    const ListedPair *list = jobs->step->keys.items + jobs->batches.starts[begin];
    const uint32_t count = jobs->batches.starts[end] - jobs->batches.starts[begin];
    collide_listed_pairs(&jobs->narrowphase, list, count, log_of(jobs, worker));
    for (uint32_t batch = begin; jobs->logs && batch < end; batch++)
        note_islands(jobs, batch, worker);
}

static void slice_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const PairJobs *jobs = context;
    for (uint32_t slice = begin; slice < end; slice++)
        collide_heavy_slice(&jobs->narrowphase, slice, log_of(jobs, worker));
}

// The slices borrow the solver's scratch. With too little of it a pair is tested again whole, so no step fails for
// that.
static void collide_heavy_pairs(Step *step, PairJobs *jobs, uint64_t cost)
{
    const Narrowphase *narrowphase = &jobs->narrowphase;
    HeavyPairs *heavy = &jobs->heavy;
    choose_heavy_pairs(heavy, narrowphase->graph, narrowphase->bodies, step->keys.items, step->keys.count,
                       narrowphase->costs, cost, step->planned_workers);
    if (!heavy->count)
        return;
    const size_t bytes = try_to_grow_scratch(step, heavy->count * (2 * step->slice_bytes + LEAST_SLICE_BYTES));
    if (!bytes)
        return;
    give_slices_room(heavy, (char *)step->scratch.items, bytes);
    jobs->narrowphase.heavy = heavy;
    const Job job = step_job("collide parts", slice_job, jobs, heavy->count, 1, 0);
    team_run(step->team, &job);
    step->slice_bytes = most_bytes_of_a_slice(heavy);
}

static void list_active_words(Step *step)
{
    const BitSet *active = &step->world->simulation.graph.pairs.active;
    step->active_words.count = 0;
    for (uint32_t word = bit_set_next_word(active, 0); word != NONE; word = bit_set_next_word(active, word + 1))
        ARRAY_PUSH(step->active_words, word);
}

// The load falls slowly, since a resting pair is tested only now and then.
static void update_piece_load(Step *step, uint64_t cost, uint32_t pairs)
{
    const uint64_t plain = (uint64_t)pairs * PAIR_COST, load = cost > plain ? (cost - plain) / BODY_COST : 0;
    step->piece_load = max_u32(load < MAX_BODIES ? (uint32_t)load : MAX_BODIES, 3 * step->piece_load / 4);
}

static void collide_waiting_pairs(Step *step, PairJobs *jobs)
{
    const uint32_t count = step->keys.count;
    const uint64_t cost = total_cost(step->keys.items, count, step->pair_costs.items);
    batch_pairs(step->keys.items, count, step->pair_costs.items, cost, &jobs->batches);
    const bool shared = cost >= step->world->settings.serial_below_pairs;
    if (shared)
        collide_heavy_pairs(step, jobs, cost);
    const Job job = step_job("collide", collide_job, jobs, jobs->batches.count, shared, 0);
    team_run(step->team, &job);
    update_piece_load(step, cost, count);
    step->keys.count = 0;
}

static void collide_active_pairs(Step *step)
{
    PairJobs jobs; // large, and filled as far as it is used
    jobs.narrowphase = narrowphase_of(step);
    jobs.step = step;
    jobs.logs = watch_pair_logs(workers_watch(step->world->workers));
    step->keys.count = 0;
    const bool shared = jobs.narrowphase.graph->pairs.active_count >= step->world->settings.serial_below_pairs;
    const Job job = step_job("review pairs", review_job, &jobs, step->active_words.count, shared ? 2 : 0, 0);
    team_run(step->team, &job);
    step->moves_spent = true;
    collide_waiting_pairs(step, &jobs);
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
    Simulation *simulation = &step->world->simulation;
    const PairChanges *out = &step->changes;
    // New bodies are likely to touch what they are near, and room for that saves testing them twice.
    const uint32_t likely = min_u32(step->new_pairs.count, 4 * simulation->bodies.noted.count);
    if (!reserve_pair_lists(step, &step->world->heap, &simulation->graph.pairs) ||
        !reserve_changes(step, likely, likely, simulation->graph.pairs.slots.capacity / 16))
        return false;
    if (!step->moves_spent && simulation->rules.continuous &&
        !report_crossings(&simulation->graph, &simulation->bodies, &step->world->heap, &step->crossings))
        return false;
    list_active_words(step);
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
        !step_has_room(step, reserve_pair_changes(&simulation->graph, &simulation->bodies, &simulation->manifolds,
                                                  &step->world->heap, &step->changes, &step->keys)))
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
