// The queries that the game has run, on their way to a recording. Any thread may add one at any time, even during a
// step. The thread that has the world to itself takes them out, and waits for nobody until it closes the log.
#pragma once

#include "jobs/atomic.h"

#include <cairn/record.h>

typedef struct LoggedQuery {
    cairn_recorded_query recorded;
    uint64_t number; // atomic; 1 + its place among all queries, once `recorded` is whole
} LoggedQuery;

typedef struct QueryLog {
    LoggedQuery *ring;
    uint32_t capacity;
    uint32_t is_open, visitors, lost; // atomic; `visitors` counts the threads that are adding a query
    uint64_t added, taken;            // atomic
} QueryLog;

void query_log_append(QueryLog *log, const cairn_query *query, const cairn_hit *nearest, uint32_t count);

// With the arguments of a query that has been answered.
static inline void query_log_add(const QueryLog *log, const cairn_query *query, const cairn_hit *hits,
                                 uint32_t capacity, uint32_t count)
{
    if (atomic_load_relaxed(&log->is_open))
        query_log_append((QueryLog *)log, query, capacity && count ? hits : NULL, count);
}

// The ring is the caller's, and starts as zeros. Once the log is closed, no thread touches it.
void query_log_open(QueryLog *log, LoggedQuery *ring, uint32_t capacity);
void query_log_close(QueryLog *log);

// The query that is so many places after the oldest, or null if it is not there yet.
const cairn_recorded_query *query_log_peek(const QueryLog *log, uint32_t place);
void query_log_drop_oldest(QueryLog *log, uint32_t count);

// How many found the ring full, since the last call.
uint32_t query_log_take_lost(QueryLog *log);
