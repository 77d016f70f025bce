#include "runtime/world/query_log.h"

static cairn_recorded_query summary_of(const cairn_query *query, const cairn_hit *nearest, uint32_t count)
{
    cairn_recorded_query recorded = {.query = *query, .hit_count = count};
    if (nearest) {
        recorded.body = nearest->body;
        recorded.point = nearest->point;
        recorded.normal = nearest->normal;
        recorded.distance = nearest->distance;
    }
    return recorded;
}

// False if the ring is full.
static bool claim(QueryLog *log, uint64_t *number)
{
    for (;;) {
        const uint64_t taken = atomic_load_64_acquire(&log->taken); // pairs with query_log_drop_oldest()
        *number = atomic_load_64_relaxed(&log->added);
        if (*number - taken >= log->capacity)
            return false;
        if (atomic_replace_64_ordered(&log->added, *number, *number + 1))
            return true;
    }
}

void query_log_append(QueryLog *log, const cairn_query *query, const cairn_hit *nearest, uint32_t count)
{
    atomic_add_ordered(&log->visitors, 1);
    fence_store_load(); // Announce the visit before reading `is_open`; pairs with the fence in query_log_close().
    if (atomic_load_acquire(&log->is_open)) {
        uint64_t number;
        if (claim(log, &number)) {
            LoggedQuery *logged = &log->ring[number % log->capacity];
            logged->recorded = summary_of(query, nearest, count);
            atomic_store_64_release(&logged->number, number + 1);
        } else {
            atomic_add_relaxed(&log->lost, 1);
        }
    }
    atomic_subtract_ordered(&log->visitors, 1);
}

void query_log_open(QueryLog *log, LoggedQuery *ring, uint32_t capacity)
{
    log->ring = ring;
    log->capacity = capacity;
    log->added = log->taken = log->lost = 0;
    atomic_store_release(&log->is_open, 1);
}

void query_log_close(QueryLog *log)
{
    atomic_store_relaxed(&log->is_open, 0);
    fence_store_load(); // Pairs with the fence in query_log_append().
    while (atomic_load_acquire(&log->visitors))
        spin_pause();
}

const cairn_recorded_query *query_log_peek(const QueryLog *log, uint32_t place)
{
    const uint64_t number = atomic_load_64_relaxed(&log->taken) + place;
    const LoggedQuery *logged = &log->ring[number % log->capacity];
    return atomic_load_64_acquire(&logged->number) == number + 1 ? &logged->recorded : NULL;
}

void query_log_drop_oldest(QueryLog *log, uint32_t count)
{
    atomic_store_64_release(&log->taken, atomic_load_64_relaxed(&log->taken) + count);
}

uint32_t query_log_take_lost(QueryLog *log)
{
    const uint32_t lost = atomic_load_relaxed(&log->lost);
    atomic_subtract_ordered(&log->lost, lost);
    return lost;
}
