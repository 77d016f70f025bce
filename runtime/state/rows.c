#include "runtime/state/rows.h"

#include "physics/base/copy.h"

static void copy_rows(const Table *table, const cairn_world *world, CopyFunction *copy, char *to, const char *from,
                      uint32_t first, uint32_t end)
{
    const BitSet *unused =
        table_is_of_manifolds(table) ? &world->simulation.graph.constraints[FAMILY_CONTACT].free : NULL;
    const size_t stride = table->stride;
    while (first < end) {
        const uint32_t gap = unused ? min_u32(bit_set_next(unused, first), end) : end;
        copy(to + first * stride, from + first * stride, (gap - first) * stride);
        first = gap;
        while (unused && first < end && bit_set_has(unused, first))
            first++;
    }
}

void rows_save(const Table *table, const cairn_world *world, void *saved, uint32_t first, uint32_t count)
{
    copy_rows(table, world, copy_to_cold, saved, table_items(table, world), first, first + count);
}

void rows_restore(const Table *table, cairn_world *world, const void *saved, uint32_t first, uint32_t count)
{
    copy_rows(table, world, memcpy, table_items(table, world), saved, first, first + count);
}
