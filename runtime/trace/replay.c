// A simulated scheduler. The leader goes through its records: serial stretches take what they took, a run or a stage is
// shared among the workers as they come free, and helpers take pieces of forked jobs in between.
#include "runtime/trace/replay.h"

#include "physics/base/compiler.h"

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

static void add_piece(Replay *replay, JobTally *job, const Record *piece)
{
    const float block = (float)duration_of(piece) / (float)blocks_of(piece->count, job->posted->grain);
    if (block > job->costliest_block)
        job->costliest_block = block;
    if (job->fork != JOB_NO_ID)
        spread_cost(&replay->forks[job->fork], piece, job->posted->count);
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
        replay->forks[job->fork] = (Fork){.pieces = blocks < REPLAY_FORK_PIECES ? blocks : REPLAY_FORK_PIECES};
    }
    for (uint32_t worker = 0; worker < log->workers; worker++) {
        const RecordBuffer *buffer = &log->buffers[worker];
        for (const Record *piece = buffer->records; piece < buffer->records + buffer->count; piece++)
            if (piece->kind == RECORD_PIECE && piece->job < log->job_count)
                add_piece(replay, &log->jobs[piece->job], piece);
    }
}

// Times are ns from the start of the step. Forks are handed out in the order of posting.
typedef struct Schedule {
    const Replay *replay;
    uint32_t workers;                   // 0 for as many as there is work for, with free hand-overs
    double free_at[REPLAY_MAX_WORKERS]; // the leader's is the present
    double helpers_busy_until;          // with forked jobs
    double posted_at[REPLAY_MAX_FORKS], done_at[REPLAY_MAX_FORKS];
    uint32_t forks_posted, next_fork, next_piece;
} Schedule;

// Gives the next piece to whichever worker from `first_worker` on is free first, if it can start before `deadline`.
static bool hand_out_piece(Schedule *schedule, uint32_t first_worker, double deadline)
{
    if (schedule->next_fork == schedule->forks_posted || first_worker == schedule->workers)
        return false;
    uint32_t worker = first_worker;
    for (uint32_t other = worker + 1; other < schedule->workers; other++)
        worker = schedule->free_at[other] < schedule->free_at[worker] ? other : worker;
    const double start = later(schedule->free_at[worker], schedule->posted_at[schedule->next_fork]);
    if (start >= deadline)
        return false;
    const Fork *fork = &schedule->replay->forks[schedule->next_fork];
    const double end = start + fork->costs[schedule->next_piece]; // An empty fork has one piece that costs nothing.
    schedule->free_at[worker] = end;
    schedule->helpers_busy_until = later(schedule->helpers_busy_until, end);
    schedule->done_at[schedule->next_fork] = later(schedule->done_at[schedule->next_fork], end);
    if (++schedule->next_piece >= fork->pieces) {
        schedule->next_fork++;
        schedule->next_piece = 0;
    }
    return true;
}

static void post_fork(Schedule *schedule, const JobTally *job)
{
    const uint32_t fork = schedule->forks_posted++;
    schedule->posted_at[fork] = schedule->free_at[0];
    if (!schedule->workers) {
        schedule->done_at[fork] = schedule->posted_at[fork] + job->costliest_block;
        schedule->next_fork++;
    }
}

static void join_fork(Schedule *schedule, uint32_t fork)
{
    if (fork == JOB_NO_ID)
        return;
    while (schedule->next_fork <= fork)
        hand_out_piece(schedule, 0, 1e300);
    schedule->free_at[0] = later(schedule->free_at[0], schedule->done_at[fork]);
}

static double shared_duration(const JobTally *job, uint32_t workers)
{
    const uint32_t blocks = blocks_in(job), sharers = workers < blocks ? workers : blocks;
    if (sharers < 2)
        return (double)job->work;
    const double fullest_share = (double)job->work / blocks * blocks_of(blocks, sharers);
    const double doublings = highest_bit(sharers - 1) + 1;
    if (job->posted->style == STYLE_STAGE)
        return fullest_share + doublings * STAGE_HAND_OVER;
    return later(fullest_share, job->costliest_block) + doublings * RUN_HAND_OVER;
}

// When the job ends if every worker joins in as it comes free. Leaving out those that come too late brings the end
// forward, which may leave out more.
static double end_with_latecomers(const Schedule *schedule, const JobTally *job)
{
    const double now = schedule->free_at[0];
    double end = 1e300;
    for (uint32_t sharers = 0, before = 1; sharers != before;) {
        double starts = 0;
        before = sharers;
        sharers = 0;
        for (uint32_t worker = 0; worker < schedule->workers && (!sharers || sharers < blocks_in(job)); worker++) {
            if (worker == 0 || schedule->free_at[worker] < end) {
                starts += later(now, schedule->free_at[worker]);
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

static void share_job(Schedule *schedule, const JobTally *job)
{
    const double now = schedule->free_at[0];
    while (hand_out_piece(schedule, 1, now))
        continue;
    if (schedule->next_fork == schedule->forks_posted && schedule->helpers_busy_until <= now) {
        schedule->free_at[0] += shared_duration(job, schedule->workers);
        return;
    }
    const double end = end_with_latecomers(schedule, job);
    for (uint32_t worker = 0, sharers = 0; worker < schedule->workers && (!sharers || sharers < blocks_in(job));
         worker++) {
        if (worker == 0 || schedule->free_at[worker] < end) {
            schedule->free_at[worker] = end;
            sharers++;
        }
    }
}

static void post_job(Schedule *schedule, const JobTally *job)
{
    if (job->fork != JOB_NO_ID) {
        post_fork(schedule, job);
        return;
    }
    if (schedule->workers)
        share_job(schedule, job);
    else
        schedule->free_at[0] += job->costliest_block;
}

double replay_step(const Replay *replay, uint32_t workers)
{
    const StepLog *log = replay->log;
    const RecordBuffer *leader = &log->buffers[0];
    Schedule schedule = {.replay = replay, .workers = log->serial ? 1 : workers};
    uint64_t serial_since = log->run->start;
    for (const Record *record = leader->records; record < leader->records + leader->count; record++) {
        if (record->kind != RECORD_JOB && record->kind != RECORD_JOIN)
            continue;
        schedule.free_at[0] += (double)(record->start - serial_since);
        serial_since = record->end;
        if (record->kind == RECORD_JOB)
            post_job(&schedule, &log->jobs[record->job]);
        else if (record->job < log->job_count)
            join_fork(&schedule, log->jobs[record->job].fork);
    }
    schedule.free_at[0] += (double)(log->run->end - serial_since);
    for (uint32_t fork = 0; fork < schedule.forks_posted; fork++)
        join_fork(&schedule, fork);
    return schedule.free_at[0];
}

double replay_critical_path(const Replay *replay)
{
    return replay_step(replay, 0);
}
