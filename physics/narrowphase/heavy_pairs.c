#include "physics/narrowphase/heavy_pairs.h"

void choose_heavy_pairs(HeavyPairs *heavy, const Graph *graph, const Bodies *bodies, const ListedPair *list,
                        uint32_t count, const PairCost *costs, uint64_t total, uint32_t workers)
{
    const uint64_t fair_share = total / workers > SMALLEST_SLICE ? total / workers : SMALLEST_SLICE;
    heavy->count = 0;
    for (uint32_t i = 0; i < count && workers > 1; i++) {
        const uint32_t id = listed_pair(list[i]);
        if (2 * (uint64_t)costs[id] < 3 * fair_share)
            continue;
        const Pair *pair = &graph->pairs.slots.items[id];
        const uint32_t parts =
            max_u32(parts_of(bodies->poses[pair->a].geometry), parts_of(bodies->poses[pair->b].geometry));
        const uint32_t wanted = (uint32_t)((costs[id] + fair_share / 2) / fair_share);
        const uint32_t of = min_u32(min_u32(wanted, parts), min_u32(MOST_SLICES, MOST_HEAVY_SLICES - heavy->count));
        for (uint32_t index = 0; index < of && of > 1 && pair->flags & PAIR_SOLID; index++) {
            heavy->slices[heavy->count] = (Slice){.index = index, .of = of};
            heavy->pairs[heavy->count++] = id;
        }
    }
}

void give_slices_room(HeavyPairs *heavy, char *room, size_t bytes)
{
    const size_t each = bytes / heavy->count / HEAP_ALIGNMENT * HEAP_ALIGNMENT;
    for (uint32_t i = 0; i < heavy->count; i++) {
        heavy->slices[i].room = room + i * each;
        heavy->slices[i].room_bytes = each;
    }
}

size_t most_bytes_of_a_slice(const HeavyPairs *heavy)
{
    size_t most = 0;
    for (const Slice *slice = heavy->slices; slice < heavy->slices + heavy->count; slice++)
        most = slice->used_bytes > most ? slice->used_bytes : most;
    return most;
}
