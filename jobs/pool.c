// The pool's threads, and its queue of calls: Dmitry Vyukov's bounded queue for many producers and consumers.
#include "jobs/pool.h"

#include "jobs/parking.h"
#include "jobs/spin.h"

#define LINGER 100000 // ns before a thread parks: enough to catch a step that follows at once

typedef struct Call {
    uint32_t turn; // equals the position that may write it, or one more than the position that may read it
    void (*work)(void *argument);
    void *argument;
} Call;

struct Pool {
    _Alignas(CACHE_LINE) uint32_t head;
    uint32_t tail;
    uint32_t stopping;
    uint32_t capacity, thread_count;
    Call *calls;
    Parking parking;
    Thread threads[];
};

static bool put_call(Pool *pool, void (*work)(void *argument), void *argument)
{
    for (;;) {
        const uint32_t tail = atomic_load_relaxed(&pool->tail);
        Call *call = &pool->calls[tail & (pool->capacity - 1)];
        const int32_t ahead = (int32_t)(atomic_load_acquire(&call->turn) - tail);
        if (ahead < 0)
            return false;
        if (ahead == 0 && atomic_replace_ordered(&pool->tail, tail, tail + 1)) {
            call->work = work;
            call->argument = argument;
            atomic_store_release(&call->turn, tail + 1);
            return true;
        }
    }
}

static bool make_call(Pool *pool)
{
    for (;;) {
        const uint32_t head = atomic_load_relaxed(&pool->head);
        Call *call = &pool->calls[head & (pool->capacity - 1)];
        const int32_t ahead = (int32_t)(atomic_load_acquire(&call->turn) - (head + 1));
        if (ahead < 0)
            return false;
        if (ahead == 0 && atomic_replace_ordered(&pool->head, head, head + 1)) {
            void (*work)(void *argument) = call->work;
            void *argument = call->argument;
            atomic_store_release(&call->turn, head + pool->capacity);
            work(argument);
            return true;
        }
    }
}

static void serve(void *context)
{
    Pool *pool = context;
    Spin spin = {.waited = LINGER};
    for (;;) {
        const uint32_t ticket = parking_ticket(&pool->parking); // before looking, or a wake-up could be lost
        const bool stopping = atomic_load_acquire(&pool->stopping);
        if (make_call(pool))
            spin = (Spin){0};
        else if (stopping)
            return;
        else if (spin.waited < LINGER)
            spin_once(&spin);
        else
            parking_wait(&pool->parking, ticket);
    }
}

size_t pool_size(uint32_t threads, uint32_t capacity)
{
    return sizeof(Pool) + threads * sizeof(Thread) + capacity * sizeof(Call);
}

Pool *pool_start(void *memory, uint32_t threads, uint32_t capacity)
{
    Pool *pool = memory;
    *pool = (Pool){.capacity = capacity, .calls = (Call *)&pool->threads[threads]};
    for (uint32_t i = 0; i < capacity; i++)
        pool->calls[i].turn = i;
    parking_init(&pool->parking);
    for (; pool->thread_count < threads; pool->thread_count++) {
        if (!thread_start(&pool->threads[pool->thread_count], serve, pool)) {
            pool_stop(pool);
            return NULL;
        }
    }
    return pool;
}

void pool_stop(Pool *pool)
{
    atomic_store_release(&pool->stopping, true);
    parking_wake_all(&pool->parking);
    for (uint32_t i = 0; i < pool->thread_count; i++)
        thread_join(&pool->threads[i]);
    parking_destroy(&pool->parking);
}

uint32_t pool_request(void *context, void (*work)(void *argument), void *argument, uint32_t count)
{
    Pool *pool = context;
    uint32_t taken = 0;
    while (taken < count && taken < pool->thread_count && put_call(pool, work, argument))
        taken++;
    if (taken)
        parking_wake_all(&pool->parking);
    return taken;
}
