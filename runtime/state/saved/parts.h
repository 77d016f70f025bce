// The parts of a saved world. All are read into a draft, which after a failure is fit only to be freed.
#pragma once

#include "runtime/state/saved/named_tables.h"
#include "runtime/state/shape_loan.h"
#include "runtime/state/tables.h"

// The lasting tables, with their count.
void write_lasting_tables(Writer *writer, const cairn_world *world, bool without_level);

// These two fill in the lasting fields of the world's records, and leave zeros in their caches. The shapes are read in
// between, since their handles need the world's tag.
cairn_status read_world_table(const Call *call, const SavedTables *tables, cairn_world *draft);
cairn_status read_lasting_tables(const Call *call, const SavedTables *tables, cairn_world *draft);
cairn_status attach_structure_shapes(const Call *call, cairn_world *draft); // called by read_lasting_tables()

// The caches have no names: only a library of the same revision can read them.
void write_caches(Writer *writer, const cairn_world *world);
cairn_status read_caches(const Call *call, Reader *reader, const SavedTables *tables, cairn_world *draft);

// The level comes after the lasting tables: from the file, or from the world that the draft is to replace. Its edits
// wait until the caches have been read, which end with those of the level, or until level_wake_edits().
cairn_status read_level(const Call *call, const SavedTables *tables, ShapeLoan *loan, cairn_world *draft);
void write_level_caches(Writer *writer, const Bodies *bodies);
cairn_status read_level_caches(const Call *call, Reader *reader, const SavedTables *tables, cairn_world *draft);

// In place of the caches, in this order. They check only what they would stumble over; the validator does the rest.
cairn_status rebuild_bodies(const Call *call, const SavedTables *tables, cairn_world *draft);
cairn_status rebuild_structures(const Call *call, cairn_world *draft);
cairn_status rebuild_joints(const Call *call, const SavedTables *tables, cairn_world *draft);
cairn_status rebuild_pairs(const Call *call, const SavedTables *tables, cairn_world *draft);

// Reads the shapes of a version 1 file, and turns the rest into lasting tables. Those are in `*memory`, which is from
// the draft's heap and is the caller's to release, even after a failure.
cairn_status migrate_version_1(const Call *call, Reader *reader, cairn_world *draft, Writer *memory);

static inline cairn_status open_table(const Call *call, const SavedTables *tables, const char *name,
                                      const Layout *layout, RowReader *rows)
{
    SavedTable table;
    TRY(find_table(call, tables, name, &table));
    return open_rows(call, &table, layout, rows);
}

// Fails the calling function, which has a `call`, with the row and the rule that it breaks.
#define REQUIRE_OF_ROW(condition, table, row, rule)                                                                    \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            return call_fail(call, CAIRN_ERROR_BAD_DATA, "row %u of \"%s\": %s", row, table, rule);                    \
    } while (0)
