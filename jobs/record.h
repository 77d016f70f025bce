// What a team notes about one run, in a buffer for each worker. A worker writes only while it holds unfinished work, so
// once the run is over the leader may read every buffer. A full buffer counts what it drops.
#pragma once

#include "jobs/atomic.h"

#include <stddef.h>

typedef enum RecordKind {
    RECORD_RUN,    // the whole run; the leader's first record
    RECORD_PHASE,  // from one team_phase() to the next
    RECORD_JOB,    // a job as the leader posted it, and how long the leader stayed with it
    RECORD_JOIN,   // the leader in team_wait() for `job`
    RECORD_PIECE,  // items of `job` that one worker did in one go
    RECORD_ISLAND, // one of the largest team_note_island() of the next piece; it has no times
    RECORD_AWAY,   // no thread was in this worker's slot
    RECORD_COUNT   // a counter, whose value is in `end`
} RecordKind;

typedef enum JobStyle { STYLE_RUN, STYLE_FORK, STYLE_STAGE } JobStyle;

typedef struct Record {
    uint64_t start, end; // ns
    const char *name;
    uint32_t job;          // numbered from 0 in each run, in the order of posting
    uint32_t first, count; // items
    uint32_t island, color;
    uint32_t grain;        // of a job
    uint32_t island_items; // of a piece: the sum of all its notes
    uint8_t kind, style;
    bool stolen;
} Record;

// How many parts a range can be cut into. A grain of 0 leaves it whole.
static inline uint32_t blocks_of(uint32_t count, uint32_t grain)
{
    return grain ? count / grain + (count % grain != 0) : count != 0;
}

typedef struct RecordBuffer {
    _Alignas(CACHE_LINE) Record *records;
    uint32_t count, capacity;
    uint64_t dropped;
    uint32_t notes, noted_items;            // of the piece that is running
    uint32_t largest_island, largest_items; // likewise; the second is 0 while it has noted none
} RecordBuffer;

// Records that are fetched before they are written. The leader has read them since, and a store that misses the cache
// holds up the next hand-over.
#define RECORDS_AHEAD 4

// Null if the buffer is full.
static inline Record *record_add(RecordBuffer *buffer, const Record *record)
{
    if (buffer->count == buffer->capacity) {
        buffer->dropped++;
        return NULL;
    }
    if (buffer->capacity - buffer->count > RECORDS_AHEAD)
        fetch_to_own(&buffer->records[buffer->count + RECORDS_AHEAD]);
    buffer->records[buffer->count] = *record;
    return &buffer->records[buffer->count++];
}

// Who watches a run: the team's own records, a host's profiler, or both.
typedef struct Observer {
    RecordBuffer *buffers; // one for each slot, or null
    bool samples_costs;    // cut jobs up even on one thread, to learn how their cost is spread over their items
    bool is_brief;         // join pieces that follow on from each other, and name only one island for each
    uint64_t (*begin_zone)(void *context, const char *name); // or null
    void (*end_zone)(void *context, uint64_t token);
    void *zone_context;
} Observer;
