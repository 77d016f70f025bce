// Turning a step's records into events. Workers record only their pieces and absences; waits are the gaps between.
#include "runtime/trace/capture.h"

#include "physics/base/compiler.h"
#include "runtime/trace/pair_costs.h"

#define SHORTEST_WAIT 500 // ns; shorter gaps are the scheduler's own work, and would double the size of a trace
#define ENTRIES_AHEAD 16  // that are fetched early: the ring is far larger than the caches

static uint32_t place_of(const Capture *capture, uint32_t index)
{
    const uint32_t to_end = capture->def.max_events - capture->oldest;
    return index < to_end ? capture->oldest + index : index - to_end;
}

// The oldest step's entry holds, as its `value`, how many entries that step has.
static void forget_oldest_step(Capture *capture)
{
    const uint32_t count = (uint32_t)capture->entries[capture->oldest].other.value;
    capture->oldest = place_of(capture, count);
    capture->info.events -= count;
    capture->info.steps--;
}

// One worker's events, in the order of time.
typedef struct Track {
    Capture *capture;
    const StepLog *log;
    uint32_t worker;
    uint64_t done_until;  // ns: the end of its last job, wait or absence
    uint64_t waits_until; // ns: up to here a gap is a wait. The leader's other gaps are the serial part of the step.
    const Record *largest_island;
    Entry spill; // takes what there is no room for
} Track;

// False if the event must be dropped.
static bool make_room(Capture *capture)
{
    if (capture->def.keep_steps && capture->info.steps) {
        forget_oldest_step(capture);
        return true;
    }
    capture->full = !capture->def.keep_steps;
    capture->info.dropped_events++;
    return false;
}

ALWAYS_INLINE Entry *add_entry(Track *track, cairn_trace_kind kind, const char *name, uint64_t start, uint64_t end)
{
    Capture *capture = track->capture;
    if (UNLIKELY(capture->full || capture->info.events + capture->pending == capture->def.max_events) &&
        !make_room(capture))
        return &track->spill;
    const uint32_t place = place_of(capture, capture->info.events + capture->pending++);
    Entry *entry = &capture->entries[place];
    if (capture->def.max_events - place > ENTRIES_AHEAD) {
        prefetch_to_write(entry + ENTRIES_AHEAD);
        prefetch_to_write((const char *)(entry + ENTRIES_AHEAD) + CACHE_LINE);
    }
    *entry = (Entry){.name = name,
                     .step = track->log->number,
                     .start = start,
                     .end = end,
                     .kind = kind & 15,
                     .worker = track->worker & 255};
    return entry;
}

static void wait_until(Track *track, uint64_t time)
{
    const uint64_t end = time < track->waits_until ? time : track->waits_until;
    if (end >= track->done_until + SHORTEST_WAIT)
        add_entry(track, CAIRN_TRACE_WAIT, "wait", track->done_until, end);
    if (time > track->done_until)
        track->done_until = time;
}

static void add_absence(Track *track, const Record *away)
{
    const uint64_t start = away->start > track->done_until ? away->start : track->done_until;
    const uint64_t end = away->end < track->log->run->end ? away->end : track->log->run->end;
    if (start >= end)
        return;
    wait_until(track, start);
    add_entry(track, CAIRN_TRACE_PARK, "parked", start, end);
    track->done_until = end;
}

// An arrow goes to a job's first piece on each worker, unless that same worker ended the job before.
static void add_arrow(Track *track, JobTally *job, Entry *entry)
{
    if (job->after == JOB_NO_ID || job->arrow_worker == track->worker)
        return;
    job->arrow_worker = track->worker;
    const JobTally *earlier = &track->log->jobs[job->after];
    const uint64_t length = entry->start - earlier->last_end;
    if (earlier->last_end && earlier->last_worker != track->worker && length <= UINT32_MAX) {
        entry->has_arrow = true;
        entry->arrow_worker = earlier->last_worker & 255;
        entry->arrow_length = (uint32_t)length;
    }
}

static void add_piece(Track *track, const Record *piece)
{
    wait_until(track, piece->start);
    Entry *entry = add_entry(track, CAIRN_TRACE_JOB, piece->name, piece->start, piece->end);
    entry->job.phase = "";
    entry->job.number = piece->job;
    entry->job.after = CAIRN_NONE;
    entry->job.all_items = 0;
    entry->job.first_item = piece->first;
    entry->job.items = piece->count;
    entry->job.island = track->largest_island ? track->largest_island->island : piece->island;
    entry->color = (piece->color + 1) & 255;
    entry->stolen = piece->stolen;
    if (piece->job < track->log->job_count) {
        JobTally *job = &track->log->jobs[piece->job];
        entry->job.phase = job->phase;
        entry->job.after = job->after;
        entry->job.all_items = job->posted->count;
        add_arrow(track, job, entry);
    }
    track->done_until = piece->end;
    track->largest_island = NULL;
}

static void add_record(Track *track, const Record *record)
{
    switch ((RecordKind)record->kind) {
    case RECORD_RUN:
    case RECORD_PHASE:
        wait_until(track, record->start);
        add_entry(track, record->kind == RECORD_RUN ? CAIRN_TRACE_STEP : CAIRN_TRACE_PHASE, record->name, record->start,
                  record->end);
        break;
    case RECORD_JOB:
    case RECORD_JOIN:
        wait_until(track, record->start);
        track->waits_until = record->end;
        break;
    case RECORD_PIECE:
        add_piece(track, record);
        break;
    case RECORD_ISLAND:
        if (!track->largest_island || record->count > track->largest_island->count)
            track->largest_island = record;
        break;
    case RECORD_AWAY:
        add_absence(track, record);
        break;
    case RECORD_COUNT:
        break;
    }
}

static void add_dearest_pairs(Track *track)
{
    const uint64_t end = track->log->run->end;
    cairn_profile_pair pairs[CAIRN_PROFILE_PAIRS];
    const uint32_t count = dearest_pairs_of_step(track->log, pairs);
    for (const cairn_profile_pair *pair = pairs; pair < pairs + count; pair++) {
        Entry *entry = add_entry(track, CAIRN_TRACE_PAIR, "pair", end, end);
        entry->other.value = (uint64_t)(pair->ms * 1e6 + 0.5);
        entry->other.triangles = (uint32_t)pair->triangles;
        for (int side = 0; side < 2; side++) {
            entry->other.user_data[side] = pair->user_data[side];
            entry->other.shapes[side] = (uint16_t)pair->shapes[side];
        }
    }
}

static void add_track(Capture *capture, const StepLog *log, uint32_t worker)
{
    const RecordBuffer *buffer = &log->buffers[worker];
    const Record *last = buffer->records + buffer->count;
    Track track = {.capture = capture,
                   .log = log,
                   .worker = worker,
                   .done_until = log->run->start,
                   .waits_until = worker ? log->run->end : 0};
    for (const Record *record = buffer->records; record < last; record++)
        add_record(&track, record);
    if (!buffer->dropped)
        wait_until(&track, log->run->end);
    for (const Record *record = buffer->records; record < last && worker == 0; record++)
        if (record->kind == RECORD_COUNT)
            add_entry(&track, CAIRN_TRACE_COUNTER, record->name, log->run->end, log->run->end)->other.value =
                record->end;
    if (worker == 0)
        add_dearest_pairs(&track);
}

void capture_clear(Capture *capture)
{
    *capture = (Capture){.def = capture->def};
}

bool capture_wants(const Capture *capture, uint64_t step)
{
    return step >= capture->def.first_step && step <= capture->def.last_step && !capture->info.slow_step;
}

void capture_add_step(Capture *capture, const StepLog *log)
{
    cairn_trace_info *info = &capture->info;
    if (capture->def.keep_steps && info->steps == capture->def.keep_steps)
        forget_oldest_step(capture);
    capture->pending = 0;
    for (uint32_t worker = 0; worker < log->workers; worker++)
        add_track(capture, log, worker);
    info->dropped_events += log->dropped;

    if (capture->full && info->steps) { // Part of a step would mislead, unless it is all that there is.
        info->dropped_events += capture->pending;
    } else {
        capture->entries[place_of(capture, info->events)].other.value = capture->pending;
        info->events += capture->pending;
        info->steps++;
        info->first_step = capture->entries[capture->oldest].step;
        info->last_step = log->number;
    }

    const double ms = (double)duration_of(log->run) * 1e-6;
    if (capture->def.budget_ms > 0 && ms > capture->def.budget_ms) {
        info->slow_step = log->number;
        info->slow_step_ms = ms;
    }
}

static void unpack_job(const Entry *entry, cairn_trace_event *event)
{
    event->phase = entry->job.phase;
    event->job = entry->job.number;
    event->after = entry->job.after;
    event->first_item = entry->job.first_item;
    event->items = entry->job.items;
    event->job_items = entry->job.all_items;
    event->island = entry->job.island;
    event->color = entry->color ? entry->color - 1U : CAIRN_NONE;
    event->stolen = entry->stolen;
}

static void unpack_other(const Entry *entry, cairn_trace_event *event)
{
    event->value = entry->other.value;
    event->items = entry->other.triangles;
    for (int side = 0; side < 2; side++) {
        event->user_data[side] = entry->other.user_data[side];
        event->shapes[side] = (cairn_shape_kind)entry->other.shapes[side];
    }
}

CapturedEvent capture_read(const Capture *capture, uint32_t index)
{
    const uint64_t origin = capture->entries[capture->oldest].start;
    const Entry *entry = &capture->entries[place_of(capture, index)];
    CapturedEvent read = {.event = {.name = entry->name,
                                    .phase = "",
                                    .step = entry->step,
                                    .start_ns = entry->start - origin,
                                    .end_ns = entry->end - origin,
                                    .kind = (cairn_trace_kind)entry->kind,
                                    .worker = entry->worker,
                                    .job = CAIRN_NONE,
                                    .after = CAIRN_NONE,
                                    .island = CAIRN_NONE,
                                    .color = CAIRN_NONE},
                          .arrow_worker = entry->has_arrow ? entry->arrow_worker : CAIRN_NONE,
                          .arrow_length = entry->arrow_length};
    if (entry->kind == CAIRN_TRACE_JOB)
        unpack_job(entry, &read.event);
    else if (entry->kind == CAIRN_TRACE_COUNTER || entry->kind == CAIRN_TRACE_PAIR)
        unpack_other(entry, &read.event);
    return read;
}
