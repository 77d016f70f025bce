// Matching a step's pieces to the jobs that they are part of.
#include "runtime/trace/step_log.h"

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
    if (piece->end >= job->last_end) {
        job->last_end = piece->end;
        job->last_worker = worker;
    }
    const float block = (float)duration_of(piece) / (float)blocks_of(piece->count, job->posted->grain);
    if (block > job->costliest_block)
        job->costliest_block = block;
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
        for (const Record *record = buffer->records; record < buffer->records + buffer->count; record++)
            if (record->kind == RECORD_PIECE && record->job < log->job_count)
                add_piece(&log->jobs[record->job], record, worker);
    }
}
