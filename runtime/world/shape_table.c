#include "runtime/world/shape_table.h"

#include "physics/shapes/compound.h"

static uint32_t part_count(const ShapeSlot *slot)
{
    return slot->parts ? as_compound(slot->geometry)->part_count : 0;
}

static void free_contents(ShapeSlot *slot, Heap *heap)
{
    heap_release(heap, slot->parts, part_count(slot) * sizeof *slot->parts);
    geometry_free(heap, slot->geometry);
}

bool shape_table_reserve(ShapeTable *table, Heap *heap)
{
    return table->first_free || ARRAY_RESERVE(heap, table->slots, (size_t)table->slots.count + 1);
}

uint32_t shape_table_add(ShapeTable *table, Geometry *geometry, PartRecord *parts)
{
    if (!table->first_free) {
        ARRAY_PUSH(table->slots, (ShapeSlot){0});
        table->first_free = table->slots.count;
    }
    const uint32_t index = table->first_free - 1;
    ShapeSlot *slot = &table->slots.items[index];
    table->first_free = slot->next_free;
    table->live++;
    *slot = (ShapeSlot){
        .geometry = geometry, .parts = parts, .serial = ++table->serials, .generation = slot->generation + 1};
    for (uint32_t i = 0; i < part_count(slot); i++)
        shape_table_retain(table, parts[i].shape.index);
    return index;
}

void shape_table_remove(ShapeTable *table, Heap *heap, uint32_t index)
{
    ShapeSlot *slot = &table->slots.items[index];
    for (uint32_t i = 0; i < part_count(slot); i++)
        shape_table_release(table, slot->parts[i].shape.index);
    free_contents(slot, heap);
    *slot = (ShapeSlot){.generation = slot->generation + 1, .next_free = table->first_free};
    table->first_free = index + 1;
    table->live--;
}

void shape_table_free(ShapeTable *table, Heap *heap)
{
    for (uint32_t i = 0; i < table->slots.count; i++)
        if (table->slots.items[i].geometry)
            free_contents(&table->slots.items[i], heap);
    ARRAY_RELEASE(heap, table->slots);
    *table = (ShapeTable){0};
}
