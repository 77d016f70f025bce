#include "runtime/api/shape_reader.h"
#include "runtime/state/saved_shapes.h"

#include <stdio.h>

static cairn_status read_shape(const Call *call, cairn_world *world, Reader *reader)
{
    ShapeTable *table = &world->shapes;
    const uint32_t index = read_u32(reader);
    ShapeSlot *slot = index < table->slots.count ? &table->slots.items[index] : NULL;
    if (!slot || slot->geometry || slot->generation % 2 == 0)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "shape %u has no slot of its own", index);
    Reader ahead = *reader;
    const uint32_t kind = read_u32(&ahead);
    if (kind >= GEOMETRY_KIND_COUNT)
        return call_fail(call, CAIRN_ERROR_UNSUPPORTED, "shape %u is of kind %u, which this library does not have",
                         index, kind);
    const bool implicit = slot->next;
    if (!shape_table_reserve(table, &world->heap, 0, implicit))
        return call_out_of_memory(call);
    // The shape is made in its old slot by offering that as the only free one.
    slot->generation--;
    table->first_free = index + 1;

    ShapeReader in = {.reader = reader, .heap = &world->heap, .world = world};
    const cairn_status status = read_shape_definition(&in);
    if (in.starved || status == CAIRN_ERROR_OUT_OF_MEMORY)
        return call_out_of_memory(call);
    if (reader->overrun)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "shape %u runs past the end", index);
    if (status == CAIRN_OK && implicit)
        shape_table_make_implicit(table, index);
    if (status == CAIRN_OK)
        return CAIRN_OK;
    char cause[ERROR_SIZE];
    snprintf(cause, sizeof cause, "%s", cairn_world_error(world));
    return call_fail(call, CAIRN_ERROR_BAD_DATA, "shape %u: %s", index, cause);
}

cairn_status read_shapes(const Call *call, cairn_world *world, Reader *reader)
{
    ShapeTable *table = &world->shapes;
    const uint32_t slots = read_u32(reader), first_free = read_u32(reader);
    if (!reader_holds(reader, slots, 2 * sizeof(uint32_t)))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the %u slots of shapes run past the end", slots);
    if (!ARRAY_RESERVE(&world->heap, table->slots, slots))
        return call_out_of_memory(call);
    for (uint32_t i = 0; i < slots; i++) {
        const uint32_t generation = read_u32(reader), next_free = read_u32(reader);
        ARRAY_PUSH(table->slots, ((ShapeSlot){.generation = generation, .next = next_free}));
    }
    for (uint32_t left = read_u32(reader); left; left--)
        TRY(read_shape(call, world, reader));
    table->first_free = first_free;
    return CAIRN_OK;
}
