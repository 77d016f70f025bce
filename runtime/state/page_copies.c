#include "runtime/state/page_copies.h"

#include "physics/base/copy.h"

#define BODIES_PER_WORKER 1024 // that are awake: copying for fewer takes no longer than waking a thread
#define PAGES_PER_BLOCK 64

// An array in the world, and its place in the checkpoint.
typedef struct Column {
    char *to;
    const char *from;
    size_t stride;
    const BitSet *unused; // rows to pass over, or null
} Column;

// All that has one kind of page.
typedef struct Columns {
    Column stamps, tables[MAX_TABLES];
    uint32_t count;
} Columns;

static Column column_of(const Transfer *transfer, void *items, uint64_t offset, size_t stride)
{
    return transfer->to_checkpoint ? (Column){(char *)transfer->to_checkpoint + offset, items, stride, NULL}
                                   : (Column){items, (const char *)transfer->from_checkpoint + offset, stride, NULL};
}

static Column column_of_table(const Transfer *transfer, uint32_t t)
{
    const Table *table = &state_tables[t];
    Column column = column_of(transfer, table_items(table, transfer->world), transfer->map->tables[t], table->stride);
    if (table_is_of_manifolds(table))
        column.unused = &transfer->world->simulation.graph.constraints[FAMILY_CONTACT].free;
    return column;
}

static void list_columns(const Transfer *transfer, PageKind kind, Columns *columns)
{
    columns->stamps = column_of(transfer, pages_of(transfer->world, kind)->stamps.items, transfer->map->stamps[kind],
                                sizeof(uint64_t));
    columns->count = 0;
    for (uint32_t t = 0; t < state_table_count; t++)
        if (state_tables[t].pages == kind)
            columns->tables[columns->count++] = column_of_table(transfer, t);
}

// Takes the lowest run of ones out of a word that is not zero, and returns the place of its first.
ALWAYS_INLINE uint32_t take_run(uint64_t *word, uint32_t *length)
{
    const uint32_t first = lowest_bit_64(*word);
    const uint64_t carried = *word + ((uint64_t)1 << first);
    *length = (carried ? lowest_bit_64(carried) : WORD_BITS) - first;
    *word &= carried;
    return first;
}

ALWAYS_INLINE void queue_rows(CopyQueue *queue, const Column *column, uint32_t first, uint32_t count)
{
    copy_queue_add(queue, column->to + first * column->stride, column->from + first * column->stride,
                   count * column->stride);
}

static void queue_used_rows(CopyQueue *queue, const Column *column, uint32_t first, uint32_t end)
{
    for (uint32_t count; first < end; first += count) {
        count = min_u32(end - first, WORD_BITS - first % WORD_BITS);
        uint64_t used = ~column->unused->words.items[first / WORD_BITS] >> first % WORD_BITS;
        for (used &= UINT64_MAX >> (WORD_BITS - count); used;)
            queue_rows(queue, column, first + take_bit(&used), 1);
    }
}

// `pages` has a bit for each page from `first_page` on, and `records` is where the tables end.
static void queue_pages(CopyQueue *queue, const Columns *columns, uint32_t first_page, uint64_t pages, uint32_t records)
{
    for (const Column *column = columns->tables; column < columns->tables + columns->count; column++)
        for (uint64_t left = pages; left;) {
            uint32_t length;
            const uint32_t first = (first_page + take_run(&left, &length)) * PAGE_RECORDS;
            const uint32_t end = min_u32(first + length * PAGE_RECORDS, records);
            if (column->unused)
                queue_used_rows(queue, column, first, end);
            else
                queue_rows(queue, column, first, end - first);
        }
    const size_t stamp = first_page * sizeof(uint64_t);
    memcpy(columns->stamps.to + stamp, columns->stamps.from + stamp,
           min_u32(WORD_BITS, divide_up(records, PAGE_RECORDS) - first_page) * sizeof(uint64_t));
}

void copy_unpaged_tables(const Transfer *transfer, const CheckpointHeader *header)
{
    for (uint32_t t = 0; t < state_table_count; t++) {
        if (state_tables[t].pages != UNPAGED || !header->counts[t])
            continue;
        const Column column = column_of_table(transfer, t);
        memcpy(column.to, column.from, header->counts[t] * column.stride);
    }
}

void copy_pages(const Transfer *transfer, PageKind kind, uint32_t first, uint32_t count)
{
    CopyQueue queue;
    Columns columns;
    copy_queue_open(&queue, transfer->to_checkpoint);
    list_columns(transfer, kind, &columns);
    queue_pages(&queue, &columns, first / PAGE_RECORDS, UINT64_MAX >> (WORD_BITS - divide_up(count, PAGE_RECORDS)),
                first + count);
    copy_queue_finish(&queue);
}

// Its items are the pages of one kind after another.
typedef struct PageJob {
    const Transfer *transfer;
    const PageDiff *diffs;
    uint32_t starts[PAGE_KINDS + 1];
    Meanwhile meanwhile;
} PageJob;

static void queue_different_pages(CopyQueue *queue, const Transfer *transfer, PageKind kind, PageDiff diff)
{
    Columns columns;
    list_columns(transfer, kind, &columns);
    for (uint32_t page = diff.next; page < divide_up(diff.records, PAGE_RECORDS); page += WORD_BITS) {
        const uint64_t pages = page_diff_word(&diff, page);
        if (pages)
            queue_pages(queue, &columns, page, pages, diff.records);
    }
}

static void copy_range(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const PageJob *job = context;
    CopyQueue queue;
    copy_queue_open(&queue, job->transfer->to_checkpoint);
    for (PageKind kind = 0; kind < PAGE_KINDS; kind++) {
        const uint32_t start = job->starts[kind], from = max_u32(begin, start),
                       to = min_u32(end, job->starts[kind + 1]);
        if (from >= to)
            continue;
        PageDiff diff = job->diffs[kind];
        diff.next = from - start;
        diff.records = min_u32(diff.records, (to - start) * PAGE_RECORDS);
        queue_different_pages(&queue, job->transfer, kind, diff);
    }
    copy_queue_finish(&queue);
}

static void lead_copy(void *context, Team *team)
{
    const PageJob *job = context;
    const uint32_t ticket = team_fork(team, &(Job){"copy pages", copy_range, context, job->starts[PAGE_KINDS],
                                                   PAGES_PER_BLOCK, JOB_NO_ID, JOB_NO_ID});
    if (job->meanwhile.run)
        job->meanwhile.run(job->meanwhile.context);
    team_wait(team, ticket);
}

void copy_different_pages(const Transfer *transfer, const PageDiff diffs[PAGE_KINDS], Meanwhile meanwhile)
{
    cairn_world *world = transfer->world;
    PageJob job = {.transfer = transfer, .diffs = diffs, .meanwhile = meanwhile};
    for (PageKind kind = 0; kind < PAGE_KINDS; kind++)
        job.starts[kind + 1] = job.starts[kind] + divide_up(diffs[kind].records, PAGE_RECORDS);
    const uint32_t workers =
        min_u32(world_workers(world), world->simulation.graph.islands.awake_bodies / BODIES_PER_WORKER);
    workers_run_unwatched(world->workers, workers, lead_copy, &job);
}
