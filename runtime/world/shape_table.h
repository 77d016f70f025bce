// A world's shapes: their handles, and how many bodies and other shapes use each. All zeros is an empty table.
//
// A slot is free, live, or lingering: destroyed, but kept for a retained checkpoint that may need it back. Whatever a
// live shape is made of is live too. The children of a caller's asset have implicit slots, one for each content hash,
// which are destroyed with their last parent.
#pragma once

#include "runtime/world/asset.h"

// Lists name a slot by its index plus one, and end with 0.
typedef struct ShapeSlot {
    const Geometry *geometry; // the asset's; null while the slot is free
    cairn_asset *asset;
    uint32_t *children;  // the slots of the asset's, if the world has built it; or else they are implicit
    uint64_t born, died; // by the table's clock; `died` is 0 unless it lingers
    uint32_t generation; // odd while live
    uint32_t uses;
    uint32_t next, previous; // among the free slots, which have only `next`, or among those that linger
    uint32_t next_in_bucket;
    bool implicit;
} ShapeSlot;

typedef struct ShapeTable {
    ARRAY(ShapeSlot) slots;
    IndexArray buckets; // of the implicit slots, by content hash
    KeyArray retained;  // the clock of each checkpoint that the caller has retained
    uint64_t clock;     // ticks when a shape is made or destroyed; a restore does not turn it back
    uint64_t freed;     // shapes so far
    uint32_t first_free, first_lingering;
    uint32_t live, lingering, implicit;
} ShapeTable;

static inline bool shape_slot_is_live(const ShapeSlot *slot)
{
    return slot->geometry && !slot->died;
}

// Null for a handle that is null, stale or foreign.
static inline const Geometry *shape_table_find(const ShapeTable *table, uint32_t tag, cairn_shape shape)
{
    if (shape.index >= table->slots.count)
        return NULL;
    const ShapeSlot *slot = &table->slots.items[shape.index];
    return slot->generation + tag == shape.stamp && !slot->died ? slot->geometry : NULL;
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

// The slot of one of the asset's children.
uint32_t shape_table_child(const ShapeTable *table, uint32_t index, uint32_t child);

// Makes room for `count` more shapes, of which so many may be implicit. Adding them then cannot fail.
bool shape_table_reserve(ShapeTable *table, Heap *heap, uint64_t count, uint64_t implicit);

// Takes over a reference to the asset, and the array of its children's slots, which is null if it has none or they are
// implicit. Returns the slot.
uint32_t shape_table_add(ShapeTable *table, cairn_asset *asset, uint32_t *children);

// Has the next shape take this slot, which may be one past the last if there is room. False unless it is free.
bool shape_table_offer(ShapeTable *table, uint32_t index);

// Makes a live shape implicit, unless an equal one is already.
void shape_table_make_implicit(ShapeTable *table, uint32_t index);

static inline bool shape_table_reserve_asset(ShapeTable *table, Heap *heap, const cairn_asset *asset, bool implicit)
{
    return shape_table_reserve(table, heap, asset->family, asset->family - !implicit);
}

// Gives a slot to a caller's asset, and to all that it is made of. An implicit one takes that of an equal, if any.
uint32_t shape_table_add_asset(ShapeTable *table, cairn_asset *asset, bool implicit);

// Destroys a live shape that nothing uses.
void shape_table_remove(ShapeTable *table, Heap *heap, uint32_t index);

// The same, if it is implicit and nothing uses it.
void shape_table_drop_unused(ShapeTable *table, Heap *heap, uint32_t index);

// Gives up a use, and with the last one an implicit shape.
void shape_table_let_go(ShapeTable *table, Heap *heap, uint32_t index);

// After a restore: lingering shapes that are in use again come back to life, with their old handles.
void shape_table_revive(ShapeTable *table);

// Frees the lingering shapes that no retained checkpoint can need.
void shape_table_sweep(ShapeTable *table, Heap *heap);

// A walk over the live slots in which each comes after all that it is made of. It starts as zeros.
typedef struct ShapeWalk {
    uint32_t index, depth;
    uint32_t next, visited;
} ShapeWalk;

// Sets `walk->index`; false at the end.
bool shape_table_walk(const ShapeTable *table, ShapeWalk *walk);

void shape_table_free(ShapeTable *table, Heap *heap);
