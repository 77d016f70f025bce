#include "runtime/world/asset.h"

static void give_back(const cairn_asset *asset, Heap *heap, const void *memory, size_t size)
{
    if (!asset->allocator.release)
        heap_release(heap, (void *)memory, size);
    else if (memory)
        asset->allocator.release(asset->allocator.context, (void *)memory, size);
}

void asset_release(cairn_asset *asset, Heap *heap)
{
    // Ordered, so that every other thread's reads come before the memory is freed.
    if (atomic_subtract_ordered(&asset->references, 1) != 1)
        return;
    for (uint32_t i = 0; i < asset->child_count; i++)
        asset_release(asset->children[i], heap);
    give_back(asset, heap, asset->records, asset->record_count * sizeof *asset->records);
    if (asset->loan)
        loan_release(asset->loan);
    else
        give_back(asset, heap, asset->geometry, (size_t)asset->geometry->bytes);
    give_back(asset, heap, asset, asset_bytes(asset->child_count));
}

void assets_release(AssetArray *assets, Heap *heap)
{
    for (uint32_t i = 0; i < assets->count; i++)
        asset_release(assets->items[i], heap);
    heap_release(heap, (void *)assets->items, assets->capacity * sizeof(cairn_asset *));
}

void loan_release(Loan *loan)
{
    if (atomic_subtract_ordered(&loan->references, 1) != 1)
        return;
    const Loan last = *loan;
    last.allocator.release(last.allocator.context, loan, sizeof *loan);
    if (last.done)
        last.done(last.context);
}
