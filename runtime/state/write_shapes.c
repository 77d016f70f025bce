#include "physics/shapes/shape_type.h"
#include "runtime/state/saved_shapes.h"

typedef struct Parent {
    const ShapeTable *table;
    uint32_t index;
} Parent;

static uint32_t slot_of_child(const void *context, uint32_t child)
{
    const Parent *parent = context;
    return shape_table_child(parent->table, parent->index, child);
}

void write_shape_definition(Writer *writer, const ShapeTable *table, uint32_t index)
{
    geometry_write(table->slots.items[index].geometry, writer, &(ChildNames){slot_of_child, &(Parent){table, index}});
}

// No checkpoint outlasts a load, so the slots that linger are written as free ones, ahead of the others.
void write_shape_slots(Writer *writer, const ShapeTable *table)
{
    write_u32(writer, table->slots.count);
    write_u32(writer, table->first_lingering ? table->first_lingering : table->first_free);
    for (uint32_t i = 0; i < table->slots.count; i++) {
        const ShapeSlot *slot = &table->slots.items[i];
        const uint32_t next_free = slot->died && !slot->next ? table->first_free : slot->next;
        write_u32(writer, slot->generation);
        write_u32(writer, shape_slot_is_live(slot) ? slot->implicit : next_free);
    }
}

void write_shapes(Writer *writer, const ShapeTable *table, const uint32_t *roles)
{
    write_shape_slots(writer, table);
    write_u32(writer, table->live);
    for (ShapeWalk walk = {0}; shape_table_walk(table, &walk);) {
        write_u32(writer, walk.index);
        if (!roles || roles[walk.index] == SHAPE_HELD) {
            write_shape_definition(writer, table, walk.index);
            continue;
        }
        write_u32(writer, roles[walk.index]);
        write_u64(writer, table->slots.items[walk.index].geometry->hash);
    }
}
