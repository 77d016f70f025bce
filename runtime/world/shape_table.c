#include "runtime/world/shape_table.h"

#include <string.h>

static uint32_t *bucket_of(const ShapeTable *table, const Geometry *geometry)
{
    return &table->buckets.items[(geometry->hash >> 32) * table->buckets.count >> 32];
}

// The implicit slot, live or lingering, whose shape is equal to this; or NONE.
static uint32_t find_equal(const ShapeTable *table, const Geometry *geometry)
{
    uint32_t link = *bucket_of(table, geometry);
    while (link && table->slots.items[link - 1].geometry->hash != geometry->hash)
        link = table->slots.items[link - 1].next_in_bucket;
    return link - 1;
}

static void enter_bucket(ShapeTable *table, uint32_t index)
{
    uint32_t *bucket = bucket_of(table, table->slots.items[index].geometry);
    table->slots.items[index].next_in_bucket = *bucket;
    *bucket = index + 1;
}

static void leave_bucket(ShapeTable *table, uint32_t index)
{
    uint32_t *link = bucket_of(table, table->slots.items[index].geometry);
    while (*link != index + 1)
        link = &table->slots.items[*link - 1].next_in_bucket;
    *link = table->slots.items[index].next_in_bucket;
}

uint32_t shape_table_child(const ShapeTable *table, uint32_t index, uint32_t child)
{
    const ShapeSlot *slot = &table->slots.items[index];
    return slot->children ? slot->children[child] : find_equal(table, slot->asset->children[child]->geometry);
}

static bool reserve_buckets(ShapeTable *table, Heap *heap, size_t wanted)
{
    if (wanted <= table->buckets.count)
        return true;
    if (!ARRAY_RESERVE(heap, table->buckets, wanted))
        return false;
    table->buckets.count = table->buckets.capacity;
    memset(table->buckets.items, 0, table->buckets.count * sizeof *table->buckets.items);
    for (uint32_t i = 0; table->implicit && i < table->slots.count; i++)
        if (table->slots.items[i].implicit)
            enter_bucket(table, i);
    return true;
}

bool shape_table_reserve(ShapeTable *table, Heap *heap, uint64_t count, uint64_t implicit)
{
    const uint64_t slots = count + table->live + table->lingering;
    return ARRAY_RESERVE(heap, table->slots, slots < UINT32_MAX ? (size_t)slots : SIZE_MAX) &&
           reserve_buckets(table, heap, (size_t)implicit + table->implicit);
}

static void retain_children(ShapeTable *table, uint32_t index)
{
    for (uint32_t i = 0; i < table->slots.items[index].asset->child_count; i++)
        shape_table_retain(table, shape_table_child(table, index, i));
}

uint32_t shape_table_add(ShapeTable *table, cairn_asset *asset, uint32_t *children)
{
    if (!table->first_free)
        shape_table_offer(table, table->slots.count);
    const uint32_t index = table->first_free - 1;
    ShapeSlot *slot = &table->slots.items[index];
    table->first_free = slot->next;
    table->live++;
    *slot = (ShapeSlot){
        .geometry = asset->geometry, .asset = asset, .born = ++table->clock, .generation = slot->generation + 1};
    slot->children = children;
    retain_children(table, index);
    return index;
}

bool shape_table_offer(ShapeTable *table, uint32_t index)
{
    if (index == table->slots.count) {
        ARRAY_PUSH(table->slots, (ShapeSlot){0});
    } else {
        uint32_t *link = &table->first_free;
        while (*link && *link != index + 1)
            link = &table->slots.items[*link - 1].next;
        if (!*link)
            return false;
        *link = table->slots.items[index].next;
    }
    table->slots.items[index].next = table->first_free;
    table->first_free = index + 1;
    return true;
}

void shape_table_make_implicit(ShapeTable *table, uint32_t index)
{
    if (find_equal(table, table->slots.items[index].geometry) != NONE)
        return;
    table->slots.items[index].implicit = true;
    table->implicit++;
    enter_bucket(table, index);
}

static void stop_lingering(ShapeTable *table, ShapeSlot *slot)
{
    *(slot->previous ? &table->slots.items[slot->previous - 1].next : &table->first_lingering) = slot->next;
    if (slot->next)
        table->slots.items[slot->next - 1].previous = slot->previous;
    slot->next = slot->previous = 0;
    slot->died = 0;
    table->lingering--;
}

// It gets the handle that it had, or else the one that a new shape would get in its slot.
static void revive(ShapeTable *table, uint32_t index, bool old_handle)
{
    ShapeSlot *slot = &table->slots.items[index];
    if (!slot->died)
        return;
    stop_lingering(table, slot);
    slot->generation = old_handle ? slot->generation - 1 : slot->generation + 1;
    table->live++;
    for (uint32_t i = 0; i < slot->asset->child_count; i++)
        revive(table, shape_table_child(table, index, i), old_handle);
    retain_children(table, index);
}

uint32_t shape_table_add_asset(ShapeTable *table, cairn_asset *asset, bool implicit)
{
    const uint32_t equal = implicit ? find_equal(table, asset->geometry) : NONE;
    if (equal != NONE) {
        revive(table, equal, false);
        return equal;
    }
    for (uint32_t i = 0; i < asset->child_count; i++)
        shape_table_add_asset(table, asset->children[i], true);
    const uint32_t index = shape_table_add(table, asset_retain(asset), NULL);
    if (implicit)
        shape_table_make_implicit(table, index);
    return index;
}

static void release_contents(ShapeSlot *slot, Heap *heap)
{
    heap_release(heap, slot->children, slot->asset->child_count * sizeof *slot->children);
    asset_release(slot->asset, heap);
}

// A shape's children were born before it and die after it, so they linger for as long as it does.
static void free_if_unneeded(ShapeTable *table, Heap *heap, uint32_t index)
{
    ShapeSlot *slot = &table->slots.items[index];
    for (uint32_t i = 0; i < table->retained.count; i++)
        if (slot->born <= table->retained.items[i] && table->retained.items[i] < slot->died)
            return;
    stop_lingering(table, slot);
    if (slot->implicit)
        leave_bucket(table, index);
    table->implicit -= slot->implicit;
    release_contents(slot, heap);
    *slot = (ShapeSlot){.generation = slot->generation, .next = table->first_free};
    table->first_free = index + 1;
    table->freed++;
}

void shape_table_remove(ShapeTable *table, Heap *heap, uint32_t index)
{
    ShapeSlot *slot = &table->slots.items[index];
    slot->generation++;
    slot->died = ++table->clock;
    slot->next = table->first_lingering;
    if (slot->next)
        table->slots.items[slot->next - 1].previous = index + 1;
    table->first_lingering = index + 1;
    table->live--;
    table->lingering++;
    for (uint32_t i = 0; i < slot->asset->child_count; i++)
        shape_table_let_go(table, heap, shape_table_child(table, index, i));
    free_if_unneeded(table, heap, index);
}

void shape_table_drop_unused(ShapeTable *table, Heap *heap, uint32_t index)
{
    const ShapeSlot *slot = &table->slots.items[index];
    if (slot->implicit && !slot->uses && !slot->died)
        shape_table_remove(table, heap, index);
}

void shape_table_let_go(ShapeTable *table, Heap *heap, uint32_t index)
{
    shape_table_release(table, index);
    shape_table_drop_unused(table, heap, index);
}

void shape_table_revive(ShapeTable *table)
{
    // Children died after their parents, so they are nearer the head, and reviving them leaves the rest in place.
    for (uint32_t link = table->first_lingering, next; link; link = next) {
        next = table->slots.items[link - 1].next;
        if (table->slots.items[link - 1].uses)
            revive(table, link - 1, true);
    }
}

void shape_table_sweep(ShapeTable *table, Heap *heap)
{
    for (uint32_t link = table->first_lingering, next; link; link = next) {
        next = table->slots.items[link - 1].next;
        free_if_unneeded(table, heap, link - 1);
    }
}

bool shape_table_walk(const ShapeTable *table, ShapeWalk *walk)
{
    while (walk->visited < table->live) {
        if (walk->next == table->slots.count) {
            walk->next = 0;
            walk->depth++;
        }
        walk->index = walk->next++;
        const ShapeSlot *slot = &table->slots.items[walk->index];
        if (shape_slot_is_live(slot) && slot->asset->depth == walk->depth) {
            walk->visited++;
            return true;
        }
    }
    return false;
}

void shape_table_free(ShapeTable *table, Heap *heap)
{
    for (uint32_t i = 0; i < table->slots.count; i++)
        if (table->slots.items[i].geometry)
            release_contents(&table->slots.items[i], heap);
    ARRAY_RELEASE(heap, table->slots);
    ARRAY_RELEASE(heap, table->buckets);
    ARRAY_RELEASE(heap, table->retained);
    *table = (ShapeTable){0};
}
