// A world's shapes: their handles, and how many bodies and compounds use each. All zeros is an empty table.
#pragma once

#include "physics/shapes/geometry.h"

#include <cairn/shape.h>

// A compound's part as the caller gave it.
typedef struct PartRecord {
    cairn_shape shape;
    cairn_material material;
    cairn_filter filter;
} PartRecord;

typedef struct ShapeSlot {
    Geometry *geometry;  // null while the slot is free
    PartRecord *parts;   // of a compound
    uint64_t serial;     // tells this shape from every other that the table has held, even across a restore
    uint32_t generation; // odd while live
    uint32_t uses;
    uint32_t next_free; // as `first_free`
} ShapeSlot;

typedef struct ShapeTable {
    ARRAY(ShapeSlot) slots;
    uint64_t serials;    // given out so far
    uint32_t first_free; // a slot's index plus one; 0 if none is free
    uint32_t live;
} ShapeTable;

// Null for a handle that is null, stale or foreign.
static inline const Geometry *shape_table_find(const ShapeTable *table, uint32_t tag, cairn_shape shape)
{
    if (shape.index >= table->slots.count)
        return NULL;
    const ShapeSlot *slot = &table->slots.items[shape.index];
    return slot->generation + tag == shape.stamp ? slot->geometry : NULL;
}

static inline cairn_shape shape_table_handle(const ShapeTable *table, uint32_t tag, uint32_t index)
{
    return (cairn_shape){index, table->slots.items[index].generation + tag};
}

static inline void shape_table_retain(ShapeTable *table, uint32_t index)
{
    table->slots.items[index].uses++;
}

static inline void shape_table_release(ShapeTable *table, uint32_t index)
{
    table->slots.items[index].uses--;
}

// Makes room for one more shape; shape_table_add() then cannot fail.
bool shape_table_reserve(ShapeTable *table, Heap *heap);

// Takes over the geometry and, for a compound, its records; retains the parts. Returns the slot.
uint32_t shape_table_add(ShapeTable *table, Geometry *geometry, PartRecord *parts);

// Frees a shape that nothing uses, and releases its parts.
void shape_table_remove(ShapeTable *table, Heap *heap, uint32_t index);

void shape_table_free(ShapeTable *table, Heap *heap);
