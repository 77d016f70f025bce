// Matching a step's pieces to the jobs that they are part of.
#include "runtime/trace/step_log.h"

#include "physics/base/compiler.h"

#define RECORDS_READ_AHEAD 16 // most are in another core's cache

static void list_jobs(StepLog *log)
{
    const RecordBuffer *leader = &log->buffers[0];
    const char *phase = "";
    uint32_t awaited = JOB_NO_ID;
    log->job_count = 0;
    for (const Record *record = leader->records; record < leader->records + leader->count; record++) {
        if (record->kind == RECORD_PHASE) {
            phase = record->name;
        } else if (record->kind == RECORD_JOIN && record->job < log->job_count) {
            awaited = log->jobs[record->job].posted->count ? record->job : awaited;
        } else if (record->kind == RECORD_JOB) {
            log->jobs[log->job_count++] =
                (JobTally){.posted = record, .phase = phase, .after = awaited, .arrow_worker = JOB_NO_ID};
            if (record->style != STYLE_FORK && record->count)
                awaited = record->job;
        }
    }
}

static void add_piece(JobTally *job, const Record *piece, uint32_t worker)
{
    job->work += duration_of(piece);
    job->last_worker = piece->end >= job->last_end ? worker : job->last_worker;
    job->last_end = piece->end >= job->last_end ? piece->end : job->last_end;
}

void step_log_tally(StepLog *log)
{
    log->run = &log->buffers[0].records[0];
    log->workers = log->run->count;
    log->dropped = 0;
    list_jobs(log);
    for (uint32_t worker = 0; worker < log->workers; worker++) {
        const RecordBuffer *buffer = &log->buffers[worker];
        log->dropped += buffer->dropped;
        for (uint32_t i = 0; i < buffer->count; i++) {
            const Record *record = &buffer->records[i];
            prefetch(&buffer->records[i + RECORDS_READ_AHEAD < buffer->count ? i + RECORDS_READ_AHEAD : i]);
            if (record->kind == RECORD_PIECE && record->job < log->job_count)
                add_piece(&log->jobs[record->job], record, worker);
        }
    }
}
