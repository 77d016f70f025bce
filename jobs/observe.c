// Telling a run's observer what happens: records in the workers' buffers, and zones for the host's profiler.
#include "jobs/team_state.h"

#define NOTES_PER_PIECE 4 // a piece may hold thousands of islands, and only the largest are of interest

static Span begin_span(const Observer *observer, const char *name, uint64_t start)
{
    const uint64_t zone = observer->begin_zone ? observer->begin_zone(observer->zone_context, name) : 0;
    return (Span){name, observer->buffers && !start ? system_now() : start, zone};
}

static void end_zone(const Observer *observer, const Span *span)
{
    if (observer->begin_zone)
        observer->end_zone(observer->zone_context, span->zone);
}

static inline Record *add_to_leader(Team *team, const Record *record)
{
    return record_add(&team->observer->buffers[0], record);
}

Span observe_run_begin(Team *team)
{
    const Observer *observer = team->observer;
    const Span run = begin_span(observer, "step", 0);
    team->phase.name = NULL;
    if (observer->buffers) {
        for (uint32_t worker = 0; worker < team->slot_count; worker++) {
            observer->buffers[worker].count = 0;
            observer->buffers[worker].dropped = 0;
        }
        add_to_leader(team,
                      &(Record){.kind = RECORD_RUN, .name = run.name, .start = run.start, .count = team->workers});
    }
    return run;
}

// Returns the time, if it read it.
static uint64_t end_phase(Team *team)
{
    if (!team->phase.name)
        return 0;
    observe_end(team->phase_record);
    end_zone(team->observer, &team->phase);
    return team->phase_record ? team->phase_record->end : 0;
}

void observe_phase(Team *team, const char *name)
{
    team->phase = begin_span(team->observer, name, end_phase(team));
    const Record phase = {.kind = RECORD_PHASE, .name = name, .start = team->phase.start};
    team->phase_record = team->observer->buffers ? add_to_leader(team, &phase) : NULL;
}

// A helper cannot write once its last piece is done, so the leader notes where it went after that.
static void record_last_absence(Team *team, uint32_t worker, uint64_t now)
{
    const WorkerSlot *slot = &team->slots[worker];
    RecordBuffer *buffer = &team->observer->buffers[worker];
    const uint64_t left_at = atomic_load_64_relaxed(&slot->left_at);
    const uint64_t arrived_at = atomic_load_64_relaxed(&slot->arrived_at);
    if (buffer->count && left_at < buffer->records[buffer->count - 1].end)
        return;
    const bool present = atomic_load_relaxed(&slot->taken);
    if (!present || arrived_at)
        record_add(buffer, &(Record){.kind = RECORD_AWAY, .start = left_at, .end = present ? arrived_at : now});
}

void observe_run_end(Team *team, const Span *run)
{
    end_phase(team);
    if (team->observer->buffers) {
        Record *whole = &team->observer->buffers[0].records[0];
        observe_end(whole);
        for (uint32_t worker = 1; worker < team->workers; worker++)
            record_last_absence(team, worker, whole->end);
    }
    end_zone(team->observer, run);
}

Record *observe_job(Team *team, const Job *job, JobStyle style)
{
    if (!team->observer->buffers)
        return NULL;
    return add_to_leader(team, &(Record){.kind = RECORD_JOB,
                                         .style = (uint8_t)style,
                                         .start = system_now(),
                                         .name = job->name,
                                         .job = team->next_ticket,
                                         .count = job->count,
                                         .grain = job->grain,
                                         .island = job->island,
                                         .color = job->color});
}

Record *observe_join(Team *team, uint32_t ticket)
{
    if (!team->observer->buffers)
        return NULL;
    const uint64_t now = system_now();
    return add_to_leader(team, &(Record){.kind = RECORD_JOIN, .start = now, .end = now, .job = ticket});
}

Span observe_piece_begin(Team *team, uint32_t worker, const Job *job, uint64_t start)
{
    WorkerSlot *slot = &team->slots[worker];
    const uint64_t arrived_at = atomic_load_64_relaxed(&slot->arrived_at);
    if (arrived_at && team->observer->buffers) {
        const uint64_t left_at = atomic_load_64_relaxed(&slot->left_at);
        record_add(&team->observer->buffers[worker],
                   &(Record){.kind = RECORD_AWAY, .start = left_at, .end = arrived_at});
        atomic_store_64_relaxed(&slot->arrived_at, 0);
    }
    return begin_span(team->observer, job->name, start);
}

// Lengthens the worker's last record, if the piece goes on from it in time and in items.
static bool join_to_last(RecordBuffer *buffer, const Record *piece)
{
    Record *last = buffer->count ? &buffer->records[buffer->count - 1] : NULL;
    if (!last || last->kind != RECORD_PIECE || last->job != piece->job || last->end != piece->start ||
        last->first + last->count != piece->first || last->island != piece->island || piece->stolen)
        return false;
    last->end = piece->end;
    last->count += piece->count;
    return true;
}

uint64_t observe_piece_end(Team *team, uint32_t worker, const Span *span, const Job *job, uint32_t ticket,
                           uint32_t begin, uint32_t end, bool stolen)
{
    const Observer *observer = team->observer;
    const uint64_t now = observer->buffers ? system_now() : 0;
    if (observer->buffers) {
        RecordBuffer *buffer = &observer->buffers[worker];
        const Record piece = {.kind = RECORD_PIECE,
                              .start = span->start,
                              .end = now,
                              .name = job->name,
                              .job = ticket,
                              .first = begin,
                              .count = end - begin,
                              .island = buffer->largest_items ? buffer->largest_island : job->island,
                              .color = job->color,
                              .island_items = buffer->noted_items,
                              .stolen = stolen};
        // A host's profiler has seen the pieces one by one, and the records match its zones.
        if (!observer->is_brief || observer->begin_zone || !join_to_last(buffer, &piece))
            record_add(buffer, &piece);
        buffer->notes = buffer->noted_items = buffer->largest_items = 0;
    }
    end_zone(observer, span);
    return now;
}

static void keep_among_largest(RecordBuffer *buffer, uint32_t island, uint32_t items)
{
    const Record note = {.kind = RECORD_ISLAND, .island = island, .count = items};
    buffer->noted_items += items;
    if (buffer->notes < NOTES_PER_PIECE) {
        buffer->notes += record_add(buffer, &note) != NULL;
        return;
    }
    Record *notes = &buffer->records[buffer->count - NOTES_PER_PIECE], *smallest = notes;
    for (uint32_t i = 1; i < NOTES_PER_PIECE; i++)
        if (notes[i].count < smallest->count)
            smallest = &notes[i];
    if (smallest->count < items)
        *smallest = note;
}

bool team_note_island(Team *team, uint32_t worker, uint32_t island, uint32_t items)
{
    if (!team->observer || !team->observer->buffers)
        return false;
    RecordBuffer *buffer = &team->observer->buffers[worker];
    if (!team->observer->is_brief) {
        keep_among_largest(buffer, island, items);
        return true;
    }
    buffer->largest_island = items > buffer->largest_items ? island : buffer->largest_island;
    buffer->largest_items = items > buffer->largest_items ? items : buffer->largest_items;
    return false;
}

void team_count(Team *team, const char *name, uint64_t value)
{
    if (team->observer && team->observer->buffers)
        add_to_leader(team, &(Record){.kind = RECORD_COUNT, .name = name, .end = value});
}
