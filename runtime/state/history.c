#include "runtime/state/history.h"

#include "physics/base/pages.h"

// With more than one record in this many in play nearly every page is, and finding the others would not pay.
#define CROWDED 3

static void touch_all(Space *space, PageKind kind)
{
    if (space->stamps[kind].count)
        memset(space->stamps[kind].items, 0, space->stamps[kind].count * sizeof(uint64_t));
}

void history_touch_bodies_in_play(Space *space)
{
    for (uint32_t i = 0; i < space->awake_islands.count; i++)
        touch(space, PAGES_ISLANDS, space->awake_islands.items[i]);
    for (uint32_t i = 0; i < space->noted.count; i++)
        touch_body(space, space->noted.items[i]);
    for (uint32_t i = 0; i < space->targets.count; i++)
        touch_body(space, space->targets.items[i].body);
    if (space->awake_bodies > space->bodies.slots / CROWDED) {
        touch_all(space, PAGES_BODIES);
        touch_all(space, PAGES_JOINTS);
        return;
    }
    for (uint32_t i = 0; i < space->awake_islands.count; i++) {
        const Island *island = &space->islands.items[space->awake_islands.items[i]];
        for (uint32_t body = island->first_body; body != NONE; body = space->bodies.nodes[body].next)
            touch_moving_body(space, body);
    }
}

void history_touch_all_in_play(Space *space)
{
    history_touch_bodies_in_play(space);
    const BitSet *active = &space->active_pairs;
    if (space->active_pair_count <= space->live_pairs / CROWDED) {
        for (uint32_t id = bit_set_next(active, 0); id != NONE; id = bit_set_next(active, id + 1))
            touch_pair(space, id);
        return;
    }
    touch_all(space, PAGES_CONTACTS);
    for (uint32_t id = 0; id < space->pairs.count; id += PAGE_RECORDS)
        if (active->words.items[id / WORD_BITS] >> id % WORD_BITS & ((1U << PAGE_RECORDS) - 1))
            touch(space, PAGES_PAIRS, id);
}

bool history_reserve(Space *space, Heap *heap, PageKind kind, uint32_t records)
{
    KeyArray *stamps = &space->stamps[kind];
    const uint32_t pages = divide_up(records, PAGE_RECORDS);
    if (!ARRAY_RESERVE(heap, *stamps, pages))
        return false;
    while (stamps->count < pages)
        ARRAY_PUSH(*stamps, 0);
    return true;
}

void history_stamp(History *history, Space *space, PageKind kind, uint32_t records)
{
    uint64_t *stamps = space->stamps[kind].items;
    const uint64_t stamp = ++history->last_stamp;
    for (uint32_t page = 0; page < divide_up(records, PAGE_RECORDS); page++)
        stamps[page] = stamps[page] ? stamps[page] : stamp;
}
