// The public face of the thread pool, for worlds that share one.
#include "jobs/pool.h"
#include "jobs/quota.h"
#include "jobs/system.h"
#include "physics/base/heap.h"
#include "physics/base/scalar.h"

#include <cairn/jobs.h>

#define POOL_CAPACITY 4096 // calls that can wait; a world that is refused steps with fewer helpers

struct cairn_pool {
    Pool *pool;
    size_t size;
    uint32_t cores;
};

uint32_t cairn_core_count(void)
{
    return min_u32(min_u32(system_cores_in_use(), quota_cores("")), CAIRN_MAX_THREADS);
}

cairn_status cairn_pool_create(uint32_t threads, cairn_pool **pool)
{
    if (!pool)
        return CAIRN_ERROR_NULL;
    *pool = NULL;
    if (threads > CAIRN_MAX_THREADS)
        return CAIRN_ERROR_OUT_OF_RANGE;
    Heap heap = heap_of_c_library();
    const size_t size = HEAP_ALIGNMENT + pool_size(threads, POOL_CAPACITY);
    cairn_pool *made = heap_allocate(&heap, size);
    if (!made)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    *made = (cairn_pool){pool_start((char *)made + HEAP_ALIGNMENT, threads, POOL_CAPACITY), size, system_cores()};
    if (!made->pool) {
        heap_release(&heap, made, size);
        return CAIRN_ERROR_SYSTEM;
    }
    *pool = made;
    return CAIRN_OK;
}

void cairn_pool_destroy(cairn_pool *pool)
{
    if (!pool)
        return;
    pool_stop(pool->pool);
    Heap heap = heap_of_c_library();
    heap.release(heap.context, pool, pool->size);
}

cairn_scheduler cairn_pool_scheduler(cairn_pool *pool)
{
    if (!pool)
        return (cairn_scheduler){0};
    return (cairn_scheduler){pool_request, pool->pool, POOL_PATIENCE_MICROSECONDS, pool->cores};
}
