// One step's records, with the jobs among them tallied: what the trace and the profile are both made from.
#pragma once

#include "jobs/record.h"
#include "jobs/team.h"
#include "physics/narrowphase/pair_log.h"

#include <cairn/trace.h>

typedef struct JobTally {
    const Record *posted;
    const char *phase;
    uint32_t after;        // the job that it follows, because the leader had waited for that one
    uint32_t last_worker;  // that did the piece which ended last
    uint64_t last_end;     // ns; 0 if it had no pieces
    uint64_t work;         // ns in all its pieces
    float costliest_block; // scratch for the replay: ns
    uint32_t arrow_worker; // scratch for the trace: the last worker that got an arrow to this job
    uint32_t fork;         // scratch for the replay: its place among the forks
} JobTally;

// Fills in who the bodies of a pair are, from their slots.
typedef struct PairNamer {
    void (*name)(const void *context, uint32_t a, uint32_t b, cairn_profile_pair *pair);
    const void *context;
} PairNamer;

typedef struct StepLog {
    uint64_t number;
    bool serial; // it would stay on one thread however many there were
    const RecordBuffer *buffers;
    const Record *run;
    uint32_t workers, slots;
    JobTally *jobs; // by number; room for as many as a buffer has records
    uint32_t job_count;
    uint64_t dropped;
    const PairLog *pair_logs; // by worker; may be null
    PairNamer pair_namer;
} StepLog;

// Fills in the rest from `buffers`, `slots` and `jobs`.
void step_log_tally(StepLog *log);

static inline uint64_t duration_of(const Record *record)
{
    return record->end - record->start;
}

static inline uint32_t blocks_in(const JobTally *job)
{
    return blocks_of(job->posted->count, job->posted->grain);
}
