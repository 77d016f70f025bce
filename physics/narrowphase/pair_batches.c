#include "physics/narrowphase/pair_batches.h"

#include "physics/base/sort.h"

uint64_t total_cost(const ListedPair *list, uint32_t count, const PairCost *costs)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += costs[listed_pair(list[i])];
    return total;
}

void batch_pairs(ListedPair *list, uint32_t count, const PairCost *costs, uint64_t total, PairBatches *batches)
{
    if (count) // else the list may be null
        sort_keys_by_high_half(list, list + count, count);
    const uint64_t enough = total / MOST_PAIR_BATCHES + SMALLEST_PAIR_BATCH;
    uint64_t of_batch = 0, of_island = 0; // the second counts only what is in this batch
    batches->count = batches->starts[0] = 0;
    for (uint32_t i = 0; i < count; i++) {
        const bool is_last = i + 1 == count;
        const bool ends_island = is_last || listed_island(list[i + 1]) != listed_island(list[i]);
        of_batch += costs[listed_pair(list[i])];
        of_island += costs[listed_pair(list[i])];
        const bool ends_batch = is_last || (ends_island ? of_batch : of_island) >= enough;
        batches->starts[batches->count + 1] = i + 1;
        batches->count += ends_batch;
        of_batch = ends_batch ? 0 : of_batch;
        of_island = ends_batch || ends_island ? 0 : of_island;
    }
}
