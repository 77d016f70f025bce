#include "runtime/api/shape_reader.h"
#include "runtime/state/saved_shapes.h"

#include <stdio.h>

// One that only the other world's level had leaves its slot free, at the head of `*first_free`.
static cairn_status borrow_shape(const Call *call, ShapeLoan *loan, Reader *reader, uint32_t index,
                                 uint32_t *first_free)
{
    ShapeTable *table = &loan->borrower->shapes;
    ShapeSlot *slot = &table->slots.items[index];
    const bool is_needed = read_u32(reader) == SHAPE_NEEDED, implicit = slot->next;
    const uint64_t hash = read_u64(reader);
    if (!shape_loan_open(loan))
        return call_out_of_memory(call);
    const uint32_t own = shape_loan_find(loan, hash);
    if (own == NONE && is_needed)
        return call_fail(call, CAIRN_ERROR_MISSING,
                         "shape %u is the level's, and this world has none with its content hash, %08x%08x", index,
                         (unsigned)(hash >> 32), (unsigned)hash);
    if (own == NONE) {
        *slot = (ShapeSlot){.generation = slot->generation + 1, .next = *first_free};
        *first_free = index + 1;
        return CAIRN_OK;
    }
    if (!shape_loan_has_children(loan, own))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "shape %u comes before its parts", index);
    slot->generation--;
    table->first_free = index + 1;
    if (shape_loan_copy(loan, own) == NONE)
        return call_out_of_memory(call);
    if (implicit)
        shape_table_make_implicit(table, index);
    return CAIRN_OK;
}

static cairn_status read_shape(const Call *call, cairn_world *world, ShapeLoan *loan, Reader *reader,
                               uint32_t *first_free)
{
    ShapeTable *table = &world->shapes;
    const uint32_t index = read_u32(reader);
    ShapeSlot *slot = index < table->slots.count ? &table->slots.items[index] : NULL;
    if (!slot || slot->geometry || slot->generation % 2 == 0)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "shape %u has no slot of its own", index);
    Reader ahead = *reader;
    const uint32_t kind = read_u32(&ahead);
    if (loan && (kind == SHAPE_OF_LEVEL || kind == SHAPE_NEEDED))
        return borrow_shape(call, loan, reader, index, first_free);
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

cairn_status read_shapes(const Call *call, cairn_world *world, ShapeLoan *loan, Reader *reader)
{
    ShapeTable *table = &world->shapes;
    const uint32_t slots = read_u32(reader);
    uint32_t first_free = read_u32(reader);
    if (!reader_holds(reader, slots, 2 * sizeof(uint32_t)))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the %u slots of shapes run past the end", slots);
    if (!ARRAY_RESERVE(&world->heap, table->slots, slots))
        return call_out_of_memory(call);
    for (uint32_t i = 0; i < slots; i++) {
        const uint32_t generation = read_u32(reader), next_free = read_u32(reader);
        ARRAY_PUSH(table->slots, ((ShapeSlot){.generation = generation, .next = next_free}));
    }
    for (uint32_t left = read_u32(reader); left; left--)
        TRY(read_shape(call, world, loan, reader, &first_free));
    table->first_free = first_free;
    return CAIRN_OK;
}
