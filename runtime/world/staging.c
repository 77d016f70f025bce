#include "runtime/world/staging.h"

#include "jobs/atomic.h"
#include "jobs/system.h"

#include <stddef.h>

void staging_lock(Staging *staging)
{
    while (!atomic_replace_ordered(&staging->lock, 0, 1))
        system_yield();
}

void staging_unlock(Staging *staging)
{
    atomic_store_release(&staging->lock, 0);
}

static void wait_for(const StagedRun *run)
{
    while (atomic_load_acquire(&run->is_writing))
        system_yield();
}

void staging_wait_for_all(const Staging *staging)
{
    for (uint32_t i = 0; i < staging->count; i++)
        wait_for(&staging->runs[i]);
}

static bool overlaps(const StagedRun *run, uint32_t first, uint32_t end)
{
    return run->first < end && first < run->end;
}

bool staging_take_rows(Staging *staging, uint32_t first, uint32_t end, uint64_t tile)
{
    bool was_staged = false;
    for (StagedRun *run = staging->runs; run < staging->runs + staging->count; run++) {
        if (!overlaps(run, first, end))
            continue;
        wait_for(run);
        was_staged = run->tile == tile && run->first == first && run->end == end;
        run->first = run->end = 0;
    }
    return was_staged;
}

static StagedRun *spare_run(Staging *staging)
{
    for (StagedRun *run = staging->runs; run < staging->runs + staging->count; run++)
        if (run->first == run->end)
            return run;
    return &staging->runs[staging->count < STAGED_RUNS ? staging->count++ : staging->turn++ % STAGED_RUNS];
}

StagedRun *staging_begin(Staging *staging, uint32_t first, uint32_t end, uint64_t tile)
{
    for (const StagedRun *run = staging->runs; run < staging->runs + staging->count; run++)
        if (overlaps(run, first, end) && atomic_load_acquire(&run->is_writing))
            return NULL;
    staging_take_rows(staging, first, end, 0);
    StagedRun *run = spare_run(staging);
    if (atomic_load_acquire(&run->is_writing))
        return NULL;
    *run = (StagedRun){tile, first, end, 1};
    return run;
}
