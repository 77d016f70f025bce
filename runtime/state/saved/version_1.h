// The tables of a version 1 file, which were the private records of release 1.0. Nothing here follows today's stores.
#pragma once

#include "runtime/state/saved/named_tables.h"

// Those that the migration reads. The others were caches.
typedef enum OldTable {
    OLD_WORLD,
    OLD_POSES,
    OLD_MOTIONS,
    OLD_RESPONSES,
    OLD_LOADS,
    OLD_NODES,
    OLD_INFOS,
    OLD_MARKS,
    OLD_PAIRS,
    OLD_LINKS,
    OLD_MANIFOLDS, // has a row only for each link that is in use
    OLD_JOINTS,
    OLD_CORES,
    OLD_RIGS,
    OLD_ISLANDS,
    OLD_TARGETS,
    OLD_IGNORED,
    OLD_NOTICES,
    OLD_MOVES,
    OLD_EVENTS,
    OLD_HITS,
    OLD_TABLES
} OldTable;

typedef struct OldFile {
    SavedTable tables[OLD_TABLES];
    const char *flaw; // a field that was asked for, and is missing or malformed
} OldFile;

// One field of every row. It gives zeros if the field is flawed, and for a row that is not there.
typedef struct Column {
    const SavedTable *table;
    SavedField field;
} Column;

// Finds the tables, and reads the shapes that lie among them into the draft.
cairn_status open_old_file(const Call *call, Reader *reader, cairn_world *draft, OldFile *file);

// A field of any type that has at least `length` values.
Column old_column(OldFile *file, OldTable table, const char *name, uint32_t length);

// A reader of the row's values.
Reader old_values(const Column *column, uint32_t row);

// The first of them, which is an integer of any width.
uint64_t old_number(const Column *column, uint32_t row);
