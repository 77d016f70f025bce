// The inside of a team, shared by the files of jobs/. Fields are grouped into cache lines by who writes them and when.
#pragma once

#include "jobs/deque.h"
#include "jobs/system.h"
#include "jobs/team_host.h"

#define OPEN_JOBS 32 // forked jobs that can be unfinished at once; one more waits for the oldest

// A job whose ranges go through the deques.
typedef struct OpenJob {
    _Alignas(CACHE_LINE) Job job;
    uint32_t ticket;
    uint32_t blocks;                           // of `job.grain` items each
    uint32_t leaf;                             // the most blocks to do in one go
    _Alignas(CACHE_LINE) uint32_t blocks_left; // 0 once it is done
} OpenJob;

// One worker's place in the team. Different threads may take it in turn.
typedef struct WorkerSlot {
    Deque deque;
    _Alignas(CACHE_LINE) uint64_t share; // what is left of its share of a stage; see stage.c
    _Alignas(CACHE_LINE) uint32_t taken;
    uint32_t next_victim;
    uint64_t left_at, arrived_at; // ns; `arrived_at` is 0 once the absence has been recorded
} WorkerSlot;

// The current stage, in the one cache line that helpers watch.
typedef struct Board {
    _Alignas(CACHE_LINE) uint64_t posting; // see stage.c
    Job job;
    uint32_t ticket;
} Board;

// A slice of a trace that has begun.
typedef struct Span {
    const char *name;
    uint64_t start, zone;
} Span;

struct Team {
    Board board;
    _Alignas(CACHE_LINE) uint32_t stage_slices_helped; // by all helpers, in all stages so far

    // Seldom written.
    _Alignas(CACHE_LINE) uint32_t open_slots; // of the current run; 0 between runs, and when the leader works alone
    uint32_t helpers;                         // in their slots now
    uint32_t inviting;                        // the leader is inside the host's request
    uint32_t slot_count;
    uint64_t patience;
    const Observer *observer; // helpers read it only while they hold unfinished work
    Gate *gate;

    // The leader's own.
    _Alignas(CACHE_LINE) uint32_t workers;
    uint32_t last_open_slots;
    uint32_t next_ticket, open_jobs_used;
    uint32_t stage_slices_before; // what `stage_slices_helped` was before the current stage
    uint64_t stages;
    bool leader_is_guest, host_declined;
    Span phase;
    Record *phase_record;

    OpenJob open_jobs[OPEN_JOBS];
    WorkerSlot slots[];
};

// The first item of a block, or the count for the block past the last.
static inline uint32_t block_start(const Job *job, uint64_t block)
{
    const uint64_t item = block * job->grain;
    return item < job->count ? (uint32_t)item : job->count;
}

// team.c
void team_invite(Team *team);
void team_run_alone(Team *team, const Job *job, JobStyle style);

// Calls back any helper that has left. The leader does this before each piece of shared work, so a helper that slips
// out just as work is posted is missed only until the next piece, and leaving needs no fence.
static inline void team_keep_staffed(Team *team)
{
    if (gate_calls_out(team->gate) + 1 < team->workers + team->leader_is_guest && !team->host_declined)
        team_invite(team);
}

// ranges.c: does one range from the deques, if it finds any. `*now` is the time at which the worker's last piece ended,
// if that was observed and it has done nothing since, or else 0.
bool ranges_work(Team *team, uint32_t worker, uint32_t workers, uint64_t *now);
void ranges_finish_all(Team *team);

// stage.c: helps with the stage on the board, unless that is `*last_posting`.
bool stage_help(Team *team, uint32_t worker, uint64_t *last_posting);

// observe.c: these are called only when there is an observer.
Span observe_run_begin(Team *team);
void observe_run_end(Team *team, const Span *run);
void observe_phase(Team *team, const char *name);
Record *observe_job(Team *team, const Job *job, JobStyle style);
Record *observe_join(Team *team, uint32_t ticket);

// `start` is a time that the worker has only just read, or 0: a reading costs as much as a small piece. The second
// returns the time that it read, or 0.
Span observe_piece_begin(Team *team, uint32_t worker, const Job *job, uint64_t start);
uint64_t observe_piece_end(Team *team, uint32_t worker, const Span *span, const Job *job, uint32_t ticket,
                           uint32_t begin, uint32_t end, bool stolen);

// Ends a record that one of the above began, if it did. `end` is a time that has only just been read, or 0.
static inline void observe_end_at(Record *record, uint64_t end)
{
    if (record)
        record->end = end ? end : system_now();
}

static inline void observe_end(Record *record)
{
    observe_end_at(record, 0);
}
