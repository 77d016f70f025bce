// Which records of a store have changed, so that a checkpoint need not copy what sleeps. Records are grouped into
// pages, and each page has a stamp that names its contents.
//
// A store's records are const. Its `write_` accessors clear the stamp of a record's page and hand the record out.
// The hottest loops of a step use its `_in_play` accessors instead, which mark nothing, because all that is in play
// counts as changed: awake islands with their bodies and joints, and active pairs with their contacts. Those are marked
// when they leave play. A world that keeps no stamps pays one comparison for each write.
#pragma once

#include "physics/base/heap.h"
#include "physics/base/shared_words.h"

#include <string.h>

#define PAGE_RECORDS 8

typedef struct Pages {
    KeyArray stamps; // 0 once the page has changed
} Pages;

// NONE is allowed, and marks nothing.
static inline void pages_mark(Pages *pages, uint32_t record)
{
    if (record / PAGE_RECORDS < pages->stamps.count)
        shared_store(&pages->stamps.items[record / PAGE_RECORDS], 0);
}

static inline void pages_mark_run(Pages *pages, uint32_t first, uint32_t count)
{
    const uint32_t begin = first / PAGE_RECORDS,
                   end = min_u32(divide_up(first + count, PAGE_RECORDS), pages->stamps.count);
    if (begin < end)
        memset(pages->stamps.items + begin, 0, (end - begin) * sizeof(uint64_t));
}

static inline void pages_mark_all(Pages *pages)
{
    pages_mark_run(pages, 0, pages->stamps.count * PAGE_RECORDS);
}

static inline bool pages_are_kept(const Pages *pages)
{
    return pages->stamps.count != 0;
}
