// Shares out the copying of pages. One core cannot draw all of the memory's bandwidth.
#include "physics/base/copy.h"
#include "runtime/state/checkpoint.h"

#define RECORDS_PER_WORKER 1024 // and as many awake bodies: copying fewer takes no longer than waking a thread
#define PAGES_PER_BLOCK 32

typedef struct PageCopy {
    PageKind kind;
    PageDiff diff;
    PageCopier *copy;
    const void *context;
} PageCopy;

static void copy_range(void *context, uint32_t first_page, uint32_t end_page, uint32_t worker)
{
    (void)worker;
    const PageCopy *job = context;
    PageDiff diff = job->diff;
    diff.next = first_page;
    diff.records = min_u32(diff.records, end_page * PAGE_RECORDS);
    for (uint32_t first, count; page_diff_next(&diff, UINT32_MAX, &first, &count);)
        job->copy(job->context, job->kind, first, count);
    finish_cold_copies();
}

static void lead_copy(void *context, Team *team)
{
    const uint32_t pages = divide_up(((const PageCopy *)context)->diff.records, PAGE_RECORDS);
    team_run(team, &(Job){"copy pages", copy_range, context, pages, PAGES_PER_BLOCK, JOB_NO_ID, JOB_NO_ID});
}

void copy_different_pages(cairn_world *world, PageKind kind, PageDiff diff, PageCopier *copy, const void *context)
{
    PageCopy job = {kind, diff, copy, context};
    const uint32_t load = min_u32(diff.records, world->simulation.graph.islands.awake_bodies);
    const uint32_t workers = min_u32(world_workers(world), load / RECORDS_PER_WORKER);
    if (workers > 1)
        workers_run_unwatched(world->workers, workers, lead_copy, &job);
    else
        copy_range(&job, 0, divide_up(diff.records, PAGE_RECORDS), 0);
}
