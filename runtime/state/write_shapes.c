#include "physics/shapes/shape_type.h"
#include "runtime/state/saved_shapes.h"

void write_shape_definition(Writer *writer, const Geometry *geometry)
{
    write_u32(writer, geometry->kind);
    if (shape_type(geometry)->write)
        shape_type(geometry)->write(geometry, writer);
}

void write_shape_slots(Writer *writer, const ShapeTable *table)
{
    write_u32(writer, table->slots.count);
    write_u32(writer, table->first_free);
    for (uint32_t i = 0; i < table->slots.count; i++) {
        write_u32(writer, table->slots.items[i].generation);
        write_u32(writer, table->slots.items[i].next_free);
    }
}

void write_shapes(Writer *writer, const ShapeTable *table)
{
    write_shape_slots(writer, table);
    // Compounds come last, after all their parts.
    write_u32(writer, table->live);
    for (int compounds = 0; compounds < 2; compounds++)
        for (uint32_t i = 0; i < table->slots.count; i++) {
            const ShapeSlot *slot = &table->slots.items[i];
            if (slot->geometry && geometry_has_parts(slot->geometry) == compounds) {
                write_u32(writer, i);
                write_shape_definition(writer, slot->geometry);
            }
        }
}
