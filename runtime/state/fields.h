// What a world's state consists of: tables of records, and each record's fields. Checkpoints, saved worlds and the
// validator all work from these lists, and a test fails if a record has bytes that its list leaves out.
#pragma once

#include "runtime/world/world.h"

#include <string.h>

// The values are those of a saved world.
typedef enum FieldType {
    FIELD_UNSAVED,
    FIELD_BOOL,
    FIELD_U8,
    FIELD_U16,
    FIELD_U32,
    FIELD_U64,
    FIELD_F32,
    FIELD_F64,
    FIELD_RECORDS
} FieldType;

// One number or record, or several in a row. What is unsaved is a pointer, scratch or padding, or follows from the
// rest.
typedef struct Field {
    const char *name;
    uint32_t offset, size;
    FieldType type;
    const struct Layout *inner; // of FIELD_RECORDS
} Field;

typedef struct Layout {
    const Field *fields;
    uint32_t field_count, size;
} Layout;

// Which Pages of the stores a table's records are on.
typedef enum PageKind {
    PAGES_BODIES,
    PAGES_TRAITS,
    PAGES_PAIRS,
    PAGES_PAIR_NODES,
    PAGES_CONTACTS,
    PAGES_JOINT_CONSTRAINTS,
    PAGES_JOINTS,
    PAGES_ISLANDS,
    PAGE_KINDS
} PageKind;

Pages *pages_of(Simulation *simulation, PageKind kind);

// An array of the world's. Tables with one kind of pages are columns of one another, and equally long.
typedef struct Table {
    const char *name;
    Layout layout;
    uint32_t items, count, capacity; // offsets in the world
    PageKind pages;                  // UNPAGED for a list that is short, or all in use
} Table;

#define UNPAGED PAGE_KINDS
#define MAX_TABLES 32

extern const Layout world_layout; // what is in no table
extern const Table state_tables[];
extern const uint32_t state_table_count;

static inline uint32_t field_width(const Field *field)
{
    static const uint8_t widths[] = {1, 1, 1, 2, 4, 8, 4, 8};
    return field->inner ? field->inner->size : widths[field->type];
}

static inline uint32_t field_length(const Field *field)
{
    return field->size / field_width(field);
}

static inline char *table_items(const Table *table, const cairn_world *world)
{
    char *items;
    memcpy(&items, (const char *)world + table->items, sizeof items);
    return items;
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

// The first table with these pages.
const Table *table_of_pages(PageKind kind);

// Whether the row holds anything: a manifold does only while its link is in use.
bool table_row_is_used(const Table *table, const cairn_world *world, uint32_t row);
