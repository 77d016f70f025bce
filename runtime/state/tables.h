// Reaches a world's arrays through the list of its tables.
#pragma once

#include "runtime/state/fields.h"

#include <string.h>

static inline char *table_items(const Table *table, const cairn_world *world)
{
    char *items;
    memcpy(&items, (const char *)world + table->items, sizeof items);
    return items;
}

static inline void *table_row(const Table *table, const cairn_world *world, uint32_t row)
{
    return table_items(table, world) + (size_t)row * table->stride;
}

static inline uint32_t table_count(const Table *table, const cairn_world *world)
{
    return *(const uint32_t *)((const char *)world + table->count);
}

static inline uint32_t table_capacity(const Table *table, const cairn_world *world)
{
    return *(const uint32_t *)((const char *)world + table->capacity);
}

static inline void table_set_count(const Table *table, cairn_world *world, uint32_t count)
{
    *(uint32_t *)((char *)world + table->count) = count;
}

static inline bool table_is_of_bodies(const Table *table)
{
    return table->pages == PAGES_BODIES || table->pages == PAGES_TRAITS;
}

static inline bool table_is_of_manifolds(const Table *table)
{
    return table->items == offsetof(cairn_world, simulation.manifolds.items);
}

Pages *pages_of(cairn_world *world, PageKind kind);

// The first table with these pages.
const Table *table_of_pages(PageKind kind);

// Whether the row holds anything: a manifold does only while its contact is in use.
bool table_row_is_used(const Table *table, const cairn_world *world, uint32_t row);

// Gives an empty table `count` rows of zeros.
bool table_fill_with_zeros(const Table *table, cairn_world *world, uint32_t count);
