// Jobs that are split over the deques. A worker halves its range, keeps the lower half and pushes the upper, so thieves
// take the largest ranges, far from where the owner is working.
#include "jobs/team_state.h"

#include "jobs/spin.h"

#define LEAVES_PER_WORKER 8
#define BLOCK_BITS 29
#define MAX_BLOCKS ((1U << BLOCK_BITS) - 1)

// Blocks of an open job. It packs into one word, which a thief can read atomically.
typedef struct Range {
    uint32_t job, begin, end;
} Range;

static uint64_t pack(Range range)
{
    return (uint64_t)range.job << 2 * BLOCK_BITS | (uint64_t)range.begin << BLOCK_BITS | range.end;
}

static Range unpack(uint64_t word)
{
    return (Range){(uint32_t)(word >> 2 * BLOCK_BITS), (uint32_t)(word >> BLOCK_BITS) & MAX_BLOCKS,
                   (uint32_t)word & MAX_BLOCKS};
}

// `start` and the result are as `*now` of ranges_work().
static uint64_t run_range(Team *team, uint32_t worker, Range range, bool stolen, uint64_t start)
{
    OpenJob *open = &team->open_jobs[range.job];
    Deque *deque = &team->slots[worker].deque;
    // Splitting goes on below a leaf while there is nothing else to steal, so pieces shrink toward the end of a job.
    while (range.end - range.begin > (deque_looks_empty(deque) ? 1 : open->leaf)) {
        const uint32_t middle = range.begin + (range.end - range.begin) / 2;
        if (!deque_push(deque, pack((Range){range.job, middle, range.end})))
            break;
        range.end = middle;
    }
    if (worker == 0)
        team_keep_staffed(team);

    const Job *job = &open->job;
    const uint32_t begin = block_start(job, range.begin), end = block_start(job, range.end);
    const Span span = team->observer ? observe_piece_begin(team, worker, job, start) : (Span){0};
    job->run(job->context, begin, end, worker);
    const uint64_t now =
        team->observer ? observe_piece_end(team, worker, &span, job, open->ticket, begin, end, stolen) : 0;
    atomic_subtract_ordered(&open->blocks_left, range.end - range.begin);
    return now;
}

// Tries the last victim, then the next: a poll stays short however many workers there are.
static bool steal(Team *team, uint32_t worker, uint32_t workers, uint64_t *word)
{
    uint32_t *victim = &team->slots[worker].next_victim;
    for (uint32_t tries = 0; tries < 4 && tries < workers; tries++, ++*victim) {
        if (*victim >= workers)
            *victim = 0;
        Deque *deque = &team->slots[*victim].deque;
        if (*victim != worker && !deque_looks_empty(deque) && deque_steal(deque, word))
            return true;
    }
    return false;
}

bool ranges_work(Team *team, uint32_t worker, uint32_t workers, uint64_t *now)
{
    uint64_t word;
    const bool own = deque_pop(&team->slots[worker].deque, &word);
    const bool found = own || steal(team, worker, workers, &word);
    *now = found ? run_range(team, worker, unpack(word), !own, own ? *now : 0) : 0;
    return found;
}

static bool is_done(const OpenJob *open)
{
    return atomic_load_acquire(&open->blocks_left) == 0;
}

// Ends the record, whose time so far is `now`, when the job is done.
static void work_until_done(Team *team, const OpenJob *open, Record *record, uint64_t now)
{
    for (Spin spin = {0}; !is_done(open);) {
        if (ranges_work(team, 0, team->workers, &now))
            spin = (Spin){0};
        else
            spin_once(&spin);
    }
    observe_end_at(record, now);
}

static void join(Team *team, const OpenJob *open)
{
    Record *record = team->observer ? observe_join(team, open->ticket) : NULL;
    work_until_done(team, open, record, record ? record->start : 0);
}

// Null if that job is done.
static OpenJob *find_open_job(Team *team, uint32_t ticket)
{
    if (team->workers > 1 && ticket != JOB_NO_ID)
        for (uint32_t i = 0; i < OPEN_JOBS; i++)
            if (team->open_jobs[i].ticket == ticket && !is_done(&team->open_jobs[i]))
                return &team->open_jobs[i];
    return NULL;
}

static uint32_t vacate_open_job(Team *team)
{
    for (uint32_t i = 0; i < OPEN_JOBS; i++)
        if (is_done(&team->open_jobs[i]))
            return i;
    uint32_t oldest = 0;
    for (uint32_t i = 1; i < OPEN_JOBS; i++)
        if (team->open_jobs[i].ticket < team->open_jobs[oldest].ticket)
            oldest = i;
    join(team, &team->open_jobs[oldest]);
    return oldest;
}

static void open_job(Team *team, uint32_t index, const Job *job)
{
    OpenJob *open = &team->open_jobs[index];
    open->job = *job;
    open->job.grain *= job->count / job->grain / MAX_BLOCKS + 1;
    open->ticket = team->next_ticket++;
    open->blocks = blocks_of(job->count, open->job.grain);
    open->leaf = blocks_of(open->blocks, team->workers * LEAVES_PER_WORKER);
    atomic_store_relaxed(&open->blocks_left, open->blocks);
    if (index >= team->open_jobs_used)
        team->open_jobs_used = index + 1;
}

void team_run(Team *team, const Job *job)
{
    if (team->workers == 1 || !job->grain || job->count <= job->grain) {
        team_run_alone(team, job, STYLE_RUN);
        return;
    }
    const uint32_t index = vacate_open_job(team);
    Record *record = team->observer ? observe_job(team, job, STYLE_RUN) : NULL;
    open_job(team, index, job);
    const OpenJob *open = &team->open_jobs[index];
    const uint64_t now = run_range(team, 0, (Range){index, 0, open->blocks}, false, record ? record->start : 0);
    work_until_done(team, open, record, now);
}

uint32_t team_fork(Team *team, const Job *job)
{
    const uint32_t ticket = team->next_ticket;
    if (team->workers == 1 || !job->grain) {
        team_run_alone(team, job, STYLE_FORK);
        return ticket;
    }
    const uint32_t index = vacate_open_job(team);
    Record *record = team->observer ? observe_job(team, job, STYLE_FORK) : NULL;
    open_job(team, index, job);
    const Range whole = {index, 0, team->open_jobs[index].blocks};
    if (whole.end && !deque_push(&team->slots[0].deque, pack(whole)))
        run_range(team, 0, whole, false, 0);
    team_keep_staffed(team);
    observe_end(record);
    return ticket;
}

void team_wait(Team *team, uint32_t ticket)
{
    const OpenJob *open = find_open_job(team, ticket);
    if (open)
        join(team, open);
    else if (team->observer && ticket != JOB_NO_ID)
        observe_join(team, ticket); // With other workers, the leader might have had to wait here.
}

void ranges_finish_all(Team *team)
{
    for (uint32_t i = 0; i < team->open_jobs_used; i++)
        if (!is_done(&team->open_jobs[i]))
            join(team, &team->open_jobs[i]);
    team->open_jobs_used = 0;
}
