// What a world's state consists of: tables of records, and what is in no table.
#pragma once

#include "physics/base/layout.h"
#include "runtime/world/world.h"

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
    PAGES_EDITS,
    PAGES_STRUCTURES,
    PAGES_CHUNKS,
    PAGES_BONDS,
    PAGES_PIECES,
    PAGE_KINDS
} PageKind;

// An array of the world's. Tables with one kind of pages are columns of one another, and equally long.
typedef struct Table {
    const char *name;
    const Layout *layout;
    uint32_t stride;
    uint32_t items, count, capacity; // offsets in the world
    PageKind pages;                  // UNPAGED for a list that is short, or all in use
    const char *saved_in;            // the lasting table of a saved world that has its rows; null for a cache
} Table;

#define UNPAGED PAGE_KINDS
#define MAX_TABLES 48

extern const Layout world_layout; // what is in no table
extern const Table state_tables[];
extern const uint32_t state_table_count;

// One of the records in BodyRows.
typedef struct RowPart {
    const Layout *layout;
    size_t offset;
} RowPart;

#define ROW_PARTS 5
extern const RowPart row_parts[ROW_PARTS];
