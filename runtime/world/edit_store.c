#include "runtime/world/edit_store.h"

#define SMALLEST_BLOCK 512 // bytes
#define MOST_RECORDS (1U << 30)

static uint32_t *bucket_of(const Edits *edits, uint32_t body, uint32_t key)
{
    const uint64_t hash = ((uint64_t)body << 32 | key) * 0x9E3779B97F4A7C15U;
    return &edits->buckets.items[(hash >> 32) * edits->buckets.count >> 32];
}

static bool has_name(const Edits *edits, uint32_t slot, uint32_t body, uint32_t key)
{
    return edits->records.items[slot].body == body && edits->records.items[slot].key == key;
}

uint32_t edits_find(const Edits *edits, uint32_t body, uint32_t key)
{
    uint32_t slot = edits->live ? *bucket_of(edits, body, key) : NONE;
    while (slot != NONE && (!has_name(edits, slot, body, key) || edits->links.items[slot].is_waiting))
        slot = edits->links.items[slot].next_in_bucket;
    return slot;
}

uint32_t edits_find_stamped(const Edits *edits, uint32_t body, uint32_t stamp, uint32_t key)
{
    uint32_t slot = edits->live ? *bucket_of(edits, body, key) : NONE;
    while (slot != NONE && (!has_name(edits, slot, body, key) || edits->records.items[slot].stamp != stamp))
        slot = edits->links.items[slot].next_in_bucket;
    return slot;
}

void edits_link(Edits *edits, uint32_t slot)
{
    uint32_t *bucket = bucket_of(edits, edits->records.items[slot].body, edits->records.items[slot].key);
    edits->links.items[slot].next_in_bucket = *bucket;
    *bucket = slot;
    edits->live++;
}

void edits_unlink(Edits *edits, uint32_t slot)
{
    uint32_t *from = bucket_of(edits, edits->records.items[slot].body, edits->records.items[slot].key);
    while (*from != slot)
        from = &edits->links.items[*from].next_in_bucket;
    *from = edits->links.items[slot].next_in_bucket;
    edits->live--;
    edits->lowest_free = min_u32(edits->lowest_free, slot);
}

// Every slot that there is room for has a link and a bucket, so a restore needs no more.
bool edits_index_all(Edits *edits, Heap *heap)
{
    const uint32_t capacity = edits->records.capacity;
    if (edits->buckets.count == capacity)
        return true;
    if (!ARRAY_RESERVE(heap, edits->journal, JOURNAL_LENGTH) ||
        !ARRAY_RESERVE(heap, edits->restored, 2 * (size_t)capacity) || !ARRAY_RESERVE(heap, edits->links, capacity) ||
        !ARRAY_RESERVE(heap, edits->buckets, capacity))
        return false;
    while (edits->links.count < capacity)
        ARRAY_PUSH(edits->links, (EditLink){0});
    edits->buckets.count = capacity;
    memset(edits->buckets.items, 0xFF, capacity * sizeof(uint32_t));
    edits->live = 0;
    for (uint32_t slot = 0; slot < edits->records.count; slot++)
        if (edits->records.items[slot].body != NONE)
            edits_link(edits, slot);
    return true;
}

void edits_begin_plan(Edits *edits)
{
    edits->promised = 0;
    edits->widest_source = 0;
    for (uint32_t i = 0; i < edits->shelves.count; i++)
        edits->shelves.items[i].promised = edits->shelves.items[i].expected = 0;
}

bool edits_promise_records(Edits *edits, Heap *heap, size_t count)
{
    edits->promised += count;
    const size_t wanted = edits->live + edits->promised;
    return wanted <= MOST_RECORDS && ARRAY_RESERVE(heap, edits->records, wanted) && edits_index_all(edits, heap);
}

// There are four sizes to each doubling.
static uint64_t shelf_bytes(uint32_t shelf)
{
    return (uint64_t)(SMALLEST_BLOCK / 4) * (4 + shelf % 4) << shelf / 4;
}

static uint32_t shelf_for(size_t bytes)
{
    uint32_t shelf = 0;
    while (shelf_bytes(shelf) < bytes)
        shelf++;
    return shelf;
}

bool edits_promise_block(Edits *edits, Heap *heap, size_t bytes)
{
    if (bytes > SIZE_MAX / 4)
        return false;
    const uint32_t index = shelf_for(bytes);
    if (!ARRAY_RESERVE(heap, edits->shelves, index + 1))
        return false;
    while (edits->shelves.count <= index)
        ARRAY_PUSH(edits->shelves, (Shelf){0});
    Shelf *shelf = &edits->shelves.items[index];
    if (shelf->promised == shelf->count + shelf->expected) {
        void *block = heap_allocate(heap, (size_t)shelf_bytes(index));
        if (!block)
            return false;
        edits_shelve_block(edits, block, bytes);
    }
    shelf->promised++;
    return true;
}

void edits_expect_block(Edits *edits, size_t bytes)
{
    edits->shelves.items[shelf_for(bytes)].expected++;
}

void *edits_take_block(Edits *edits, size_t bytes)
{
    Shelf *shelf = &edits->shelves.items[shelf_for(bytes)];
    ASSERT(shelf->count);
    void *block = shelf->first;
    memcpy(&shelf->first, block, sizeof block);
    shelf->count--;
    shelf->promised = min_u32(shelf->promised, shelf->count);
    return block;
}

void edits_shelve_block(Edits *edits, void *block, size_t bytes)
{
    Shelf *shelf = &edits->shelves.items[shelf_for(bytes)];
    memcpy(block, &shelf->first, sizeof block);
    shelf->first = block;
    shelf->count++;
}

uint32_t edits_add(Edits *edits, uint32_t body, uint32_t key)
{
    uint32_t slot = edits->live == edits->records.count ? edits->records.count : edits->lowest_free;
    while (slot < edits->records.count && edits->records.items[slot].body != NONE)
        slot++;
    ASSERT(slot < edits->records.capacity);
    edits->records.count = max_u32(edits->records.count, slot + 1);
    edits->lowest_free = slot + 1;
    Edit *edit = write_edit(edits, slot);
    *edit = (Edit){body, key, NONE, NONE, .words = {0}};
    if (key != EDIT_HEAD) {
        Edit *head = write_edit(edits, edits_find(edits, body, EDIT_HEAD));
        edit->next = head->next;
        edit->stamp = head->stamp;
        head->next = slot;
    }
    edits->links.items[slot].is_waiting = false;
    edits_link(edits, slot);
    return slot;
}

void edits_release(Edits *edits, Heap *heap)
{
    for (uint32_t slot = 0; slot < edits->links.count; slot++)
        if (edits->links.items[slot].copy)
            edits_shelve_block(edits, edits->links.items[slot].copy, (size_t)edits->links.items[slot].copy->bytes);
    for (uint32_t i = 0; i < edits->shelves.count; i++)
        while (edits->shelves.items[i].count)
            heap_release(heap, edits_take_block(edits, (size_t)shelf_bytes(i)), (size_t)shelf_bytes(i));
    ARRAY_RELEASE(heap, edits->records);
    ARRAY_RELEASE(heap, edits->pages.stamps);
    ARRAY_RELEASE(heap, edits->links);
    ARRAY_RELEASE(heap, edits->buckets);
    ARRAY_RELEASE(heap, edits->shelves);
    ARRAY_RELEASE(heap, edits->journal);
    ARRAY_RELEASE(heap, edits->restored);
    riders_release(&edits->riders, heap);
}
