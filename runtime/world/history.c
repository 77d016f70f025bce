#include "runtime/world/history.h"

bool history_reserve(Pages *pages, Heap *heap, uint32_t records)
{
    const uint32_t count = divide_up(records, PAGE_RECORDS);
    if (!ARRAY_RESERVE(heap, pages->stamps, count))
        return false;
    while (pages->stamps.count < count)
        ARRAY_PUSH(pages->stamps, 0);
    return true;
}

void history_stamp(History *history, Pages *pages, uint32_t records)
{
    uint64_t *stamps = pages->stamps.items;
    const uint64_t stamp = ++history->last_stamp;
    for (uint32_t page = 0; page < divide_up(records, PAGE_RECORDS); page++)
        stamps[page] |= stamp & -(uint64_t)!stamps[page]; // a branch would be unpredictable
}
