// A simulated scheduler. The leader goes through its records: serial stretches take what they took, a run or a stage is
// shared among the workers as they come free, and helpers take pieces of forked jobs in between.
#include "runtime/trace/replay.h"

// ns, for two workers, from the scheduler's benchmarks; each doubling of the workers adds as much again.
#define STAGE_HAND_OVER 300.0
#define RUN_HAND_OVER 1000.0

static double later(double a, double b)
{
    return a > b ? a : b;
}

static void spread_cost(Fork *fork, const Record *piece, uint32_t job_items)
{
    const double scale = (double)fork->pieces / job_items;
    const double from = piece->first * scale, to = ((double)piece->first + piece->count) * scale;
    for (uint32_t i = (uint32_t)from; i < fork->pieces && i < to; i++) {
        const double overlap = (to < i + 1 ? to : i + 1) - later(from, i);
        fork->costs[i] += (float)((double)duration_of(piece) * overlap / (to - from));
    }
}

void replay_prepare(Replay *replay, const StepLog *log)
{
    replay->log = log;
    replay->fork_count = 0;
    for (JobTally *job = log->jobs; job < log->jobs + log->job_count; job++) {
        const Record *posted = job->posted;
        job->fork = JOB_NO_ID;
        if (posted->style != STYLE_FORK || !posted->grain || replay->fork_count == REPLAY_MAX_FORKS)
            continue;
        job->fork = replay->fork_count++;
        const uint32_t blocks = blocks_in(job);
        replay->forks[job->fork] =
            (Fork){.pieces = blocks < REPLAY_FORK_PIECES ? blocks : REPLAY_FORK_PIECES,
                   .after = posted->after < posted->job ? log->jobs[posted->after].fork : JOB_NO_ID};
    }
    for (uint32_t worker = 0; worker < log->workers && replay->fork_count; worker++) {
        const RecordBuffer *buffer = &log->buffers[worker];
        for (const Record *piece = buffer->records; piece < buffer->records + buffer->count; piece++) {
            const JobTally *job =
                piece->kind == RECORD_PIECE && piece->job < log->job_count ? &log->jobs[piece->job] : NULL;
            if (job && job->fork != JOB_NO_ID)
                spread_cost(&replay->forks[job->fork], piece, job->posted->count);
        }
    }
}

// Times are ns from the start of the step. Forks are handed out in the order of posting.
typedef struct Simulation {
    const Replay *replay;
    uint32_t workers;                   // 0 for as many as there is work for, with free hand-overs
    double free_at[REPLAY_MAX_WORKERS]; // the leader's is the present
    double helpers_busy_until;          // with forked jobs
    double posted_at[REPLAY_MAX_FORKS], done_at[REPLAY_MAX_FORKS];
    uint32_t forks_posted, next_fork, next_piece;
} Simulation;

static double fork_ready_at(const Simulation *sim, uint32_t fork)
{
    const uint32_t after = sim->replay->forks[fork].after;
    return later(sim->posted_at[fork], after == JOB_NO_ID ? 0 : sim->done_at[after]);
}

// Gives the next piece to whichever worker from `first_worker` on is free first, if it can start before `deadline`.
static bool hand_out_piece(Simulation *sim, uint32_t first_worker, double deadline)
{
    if (sim->next_fork == sim->forks_posted || first_worker == sim->workers)
        return false;
    uint32_t worker = first_worker;
    for (uint32_t other = worker + 1; other < sim->workers; other++)
        worker = sim->free_at[other] < sim->free_at[worker] ? other : worker;
    const double start = later(sim->free_at[worker], fork_ready_at(sim, sim->next_fork));
    if (start >= deadline)
        return false;
    const Fork *fork = &sim->replay->forks[sim->next_fork];
    const double end = start + fork->costs[sim->next_piece]; // An empty fork has one piece that costs nothing.
    sim->free_at[worker] = end;
    sim->helpers_busy_until = later(sim->helpers_busy_until, end);
    sim->done_at[sim->next_fork] = later(sim->done_at[sim->next_fork], end);
    if (++sim->next_piece >= fork->pieces) {
        sim->next_fork++;
        sim->next_piece = 0;
    }
    return true;
}

static void post_fork(Simulation *sim, const JobTally *job)
{
    const uint32_t fork = sim->forks_posted++;
    sim->posted_at[fork] = sim->free_at[0];
    if (!sim->workers) {
        sim->done_at[fork] = fork_ready_at(sim, fork) + job->costliest_block;
        sim->next_fork++;
    }
}

static void join_fork(Simulation *sim, uint32_t fork)
{
    if (fork == JOB_NO_ID)
        return;
    while (sim->next_fork <= fork)
        hand_out_piece(sim, 0, 1e300);
    sim->free_at[0] = later(sim->free_at[0], sim->done_at[fork]);
}

static double shared_duration(const JobTally *job, uint32_t workers)
{
    const uint32_t blocks = blocks_in(job), sharers = workers < blocks ? workers : blocks;
    if (sharers < 2)
        return (double)job->work;
    const double fullest_share = (double)job->work / blocks * blocks_of(blocks, sharers);
    const double doublings = 32 - __builtin_clz(sharers - 1);
    if (job->posted->style == STYLE_STAGE)
        return fullest_share + doublings * STAGE_HAND_OVER;
    return later(fullest_share, job->costliest_block) + doublings * RUN_HAND_OVER;
}

// When the job ends if every worker joins in as it comes free. Leaving out those that come too late brings the end
// forward, which may leave out more.
static double end_with_latecomers(const Simulation *sim, const JobTally *job)
{
    const double now = sim->free_at[0];
    double end = 1e300;
    for (uint32_t sharers = 0, before = 1; sharers != before;) {
        double starts = 0;
        before = sharers;
        sharers = 0;
        for (uint32_t worker = 0; worker < sim->workers && (!sharers || sharers < blocks_in(job)); worker++) {
            if (worker == 0 || sim->free_at[worker] < end) {
                starts += later(now, sim->free_at[worker]);
                sharers++;
            }
        }
        const double with_these = starts / sharers + shared_duration(job, sharers);
        if (with_these >= end)
            break;
        end = with_these;
    }
    return end;
}

static void share_job(Simulation *sim, const JobTally *job)
{
    const double now = sim->free_at[0];
    while (hand_out_piece(sim, 1, now))
        continue;
    if (sim->next_fork == sim->forks_posted && sim->helpers_busy_until <= now) {
        sim->free_at[0] += shared_duration(job, sim->workers);
        return;
    }
    const double end = end_with_latecomers(sim, job);
    for (uint32_t worker = 0, sharers = 0; worker < sim->workers && (!sharers || sharers < blocks_in(job)); worker++) {
        if (worker == 0 || sim->free_at[worker] < end) {
            sim->free_at[worker] = end;
            sharers++;
        }
    }
}

static void post_job(Simulation *sim, const JobTally *job)
{
    const Record *posted = job->posted;
    if (job->fork != JOB_NO_ID) {
        post_fork(sim, job);
        return;
    }
    if (posted->after < posted->job)
        join_fork(sim, sim->replay->log->jobs[posted->after].fork);
    if (sim->workers)
        share_job(sim, job);
    else
        sim->free_at[0] += job->costliest_block;
}

double replay_step(const Replay *replay, uint32_t workers)
{
    const StepLog *log = replay->log;
    const RecordBuffer *leader = &log->buffers[0];
    Simulation sim = {.replay = replay, .workers = log->serial ? 1 : workers};
    uint64_t serial_since = log->run->start;
    for (const Record *record = leader->records; record < leader->records + leader->count; record++) {
        if (record->kind != RECORD_JOB && record->kind != RECORD_JOIN)
            continue;
        sim.free_at[0] += (double)(record->start - serial_since);
        serial_since = record->end;
        if (record->kind == RECORD_JOB)
            post_job(&sim, &log->jobs[record->job]);
        else if (record->job < log->job_count)
            join_fork(&sim, log->jobs[record->job].fork);
    }
    sim.free_at[0] += (double)(log->run->end - serial_since);
    for (uint32_t fork = 0; fork < sim.forks_posted; fork++)
        join_fork(&sim, fork);
    return sim.free_at[0];
}

double replay_critical_path(const Replay *replay)
{
    return replay_step(replay, 0);
}
