// Folding each step into a profile, and reading the means out.
#include "runtime/trace/profiler.h"

#include <string.h>

static const uint32_t core_counts[REPLAYED_CORE_COUNTS] = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64};

// A phase that earlier steps skipped goes in after `previous`. Null if there is no room for another.
static struct PhaseSum *find_phase(Profiler *profiler, const char *name, struct PhaseSum *previous)
{
    struct PhaseSum *end = profiler->phases + profiler->phase_count;
    for (struct PhaseSum *phase = profiler->phases; phase < end; phase++)
        if (strcmp(phase->name, name) == 0)
            return phase;
    if (profiler->phase_count == CAIRN_PROFILE_PHASES)
        return NULL;
    struct PhaseSum *place = previous ? previous + 1 : profiler->phases;
    memmove(place + 1, place, (size_t)(end - place) * sizeof *place);
    *place = (struct PhaseSum){.name = name};
    profiler->phase_count++;
    return place;
}

// Adds up the phases and the serial work, and returns how long the leader spent outside jobs.
static double add_leader(Profiler *profiler, const StepLog *log)
{
    const RecordBuffer *leader = &log->buffers[0];
    struct PhaseSum *phase = NULL;
    double outside_jobs = (double)duration_of(log->run);
    for (const Record *record = leader->records; record < leader->records + leader->count; record++) {
        const double time = (double)duration_of(record);
        if (record->kind == RECORD_PHASE) {
            phase = find_phase(profiler, record->name, phase);
            if (phase) {
                phase->time += time;
                phase->serial += time;
            }
        } else if (record->kind == RECORD_JOB || record->kind == RECORD_JOIN) {
            const JobTally *job = record->kind == RECORD_JOB ? &log->jobs[record->job] : NULL;
            const double unshared = job && (log->serial || blocks_in(job) < 2) ? (double)job->work : 0;
            outside_jobs -= time;
            profiler->serial_work += unshared;
            if (phase)
                phase->serial += unshared - time;
        }
    }
    profiler->serial_work += outside_jobs;
    return outside_jobs;
}

// Islands that share a slot wear each other down, so the costly ones stay (Misra and Gries, 1982).
static void charge_island(Profiler *profiler, uint32_t id, double time)
{
    struct IslandSum *slot = &profiler->islands[id % ISLAND_SLOTS];
    slot->time += slot->id == id ? time : -time;
    if (slot->time < 0)
        *slot = (struct IslandSum){id, -slot->time};
}

static void charge_islands(Profiler *profiler, const RecordBuffer *buffer, const Record *piece)
{
    const double time = (double)duration_of(piece);
    if (piece->island != JOB_NO_ID) {
        charge_island(profiler, piece->island, time);
        return;
    }
    for (const Record *note = piece; piece->island_items && note-- > buffer->records && note->kind == RECORD_ISLAND;)
        charge_island(profiler, note->island, time * note->count / piece->island_items);
}

static void add_worker(Profiler *profiler, const StepLog *log, uint32_t worker, double busy)
{
    const RecordBuffer *buffer = &log->buffers[worker];
    double away = 0;
    uint64_t accounted_until = log->run->start;
    for (const Record *record = buffer->records; record < buffer->records + buffer->count; record++) {
        if (record->kind == RECORD_PIECE) {
            busy += (double)duration_of(record);
            accounted_until = record->end;
            charge_islands(profiler, buffer, record);
        } else if (record->kind == RECORD_AWAY) {
            const uint64_t start = record->start > accounted_until ? record->start : accounted_until;
            const uint64_t end = record->end < log->run->end ? record->end : log->run->end;
            away += end > start ? (double)(end - start) : 0;
        }
    }
    profiler->work += busy;
    profiler->workers[worker].busy += busy;
    profiler->workers[worker].stealing += (double)duration_of(log->run) - busy - away;
}

void profiler_add_step(Profiler *profiler, const StepLog *log)
{
    const double time = (double)duration_of(log->run);
    profiler->steps++;
    profiler->slots = log->slots;
    profiler->dropped += log->dropped;
    profiler->time += time;
    if (time >= profiler->slowest_time) {
        profiler->slowest_time = time;
        profiler->slowest_step = log->number;
    }
    add_worker(profiler, log, 0, add_leader(profiler, log));
    for (uint32_t worker = 1; worker < log->workers; worker++)
        add_worker(profiler, log, worker, 0);

    pair_sums_add_step(&profiler->pairs, log);
    replay_prepare(&profiler->replay, log);
    profiler->critical_path += replay_critical_path(&profiler->replay);
    for (uint32_t i = 0; i < REPLAYED_CORE_COUNTS; i++)
        profiler->replayed[i] += replay_step(&profiler->replay, core_counts[i]);
}

static double ratio(double part, double whole)
{
    return whole > 0 ? part / whole : 0;
}

static void report_islands(const Profiler *profiler, double to_mean_ms, cairn_profile *profile)
{
    for (const struct IslandSum *sum = profiler->islands; sum < profiler->islands + ISLAND_SLOTS; sum++) {
        const cairn_profile_island island = {sum->id, sum->time * to_mean_ms};
        if (island.ms <= profile->islands[CAIRN_PROFILE_ISLANDS - 1].ms)
            continue;
        profile->island_count += profile->island_count < CAIRN_PROFILE_ISLANDS;
        uint32_t place = profile->island_count - 1;
        for (; place > 0 && profile->islands[place - 1].ms < island.ms; place--)
            profile->islands[place] = profile->islands[place - 1];
        profile->islands[place] = island;
    }
}

// Between two replays the time is taken to be linear in 1 / cores, as by Amdahl's law.
static void report_predictions(const Profiler *profiler, cairn_profile *profile)
{
    for (uint32_t cores = 1, above = 1; cores <= CAIRN_PROFILE_PREDICTIONS; cores++) {
        above += core_counts[above] < cores;
        const double few = 1.0 / core_counts[above - 1], many = 1.0 / core_counts[above];
        const double along = (few - 1.0 / cores) / (few - many);
        const double time = (1 - along) * profiler->replayed[above - 1] + along * profiler->replayed[above];
        profile->predicted_speedup[cores - 1] = time > 0 ? profiler->replayed[0] / time : 1;
    }
}

void profiler_report(const Profiler *profiler, cairn_profile *profile)
{
    const double to_mean_ms = ratio(1e-6, (double)profiler->steps);
    *profile = (cairn_profile){.steps = profiler->steps,
                               .step_ms = profiler->time * to_mean_ms,
                               .slowest_step_ms = profiler->slowest_time * 1e-6,
                               .slowest_step = profiler->slowest_step,
                               .work_ms = profiler->work * to_mean_ms,
                               .serial_fraction = ratio(profiler->serial_work, profiler->work),
                               .critical_path_ms = profiler->critical_path * to_mean_ms,
                               .dropped_events = profiler->dropped,
                               .phase_count = profiler->phase_count,
                               .worker_count = profiler->slots};
    for (uint32_t i = 0; i < profiler->phase_count; i++) {
        const struct PhaseSum *sum = &profiler->phases[i];
        profile->phases[i] = (cairn_profile_phase){sum->name, sum->time * to_mean_ms, sum->serial * to_mean_ms};
    }
    for (uint32_t i = 0; i < profiler->slots; i++) {
        const double busy = ratio(profiler->workers[i].busy, profiler->time);
        const double stealing = ratio(profiler->workers[i].stealing, profiler->time);
        const double idle = busy + stealing < 1 ? 1 - busy - stealing : 0;
        profile->workers[i] = (cairn_profile_worker){(float)busy, (float)stealing, (float)idle};
    }
    report_islands(profiler, to_mean_ms, profile);
    pair_sums_report(&profiler->pairs, profiler->steps, profile);
    report_predictions(profiler, profile);
}
