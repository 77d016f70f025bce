// Tables that describe themselves: a name, a list of fields, a count and the rows. A reader finds what it knows by
// name, and passes over the rest.
#pragma once

#include "physics/base/layout.h"
#include "runtime/api/checks.h"

// Writing. The fields are the lasting ones, and their count comes first.
uint32_t lasting_field_count(const Layout *layout);
void write_field_head(Writer *writer, const char *name, FieldType type, uint32_t length);
void write_fields(Writer *writer, const Layout *layout);

// For a count that is known only later: returns a writer for the place that it leaves.
Writer leave_room_for_count(Writer *writer);

// A field list in a file, which has been checked.
typedef struct FieldList {
    Reader bytes;    // from its count on
    uint32_t stride; // bytes of a record
} FieldList;

typedef struct SavedField {
    Name name;
    FieldType type;
    uint32_t length;
    uint32_t offset, width; // bytes: its place in the record, and the size of one value
    FieldList inner;        // of FIELD_RECORDS
} SavedField;

typedef struct SavedTable {
    Name name;
    FieldList fields;
    uint32_t count;
    const unsigned char *rows;
} SavedTable;

// The tables of a file, all of which have been checked.
typedef struct SavedTables {
    Reader bytes;
    uint32_t count;
} SavedTables;

// These are false for what is cut off or malformed. A table's head ends with its count of rows.
bool read_field_list(Reader *reader, FieldList *list);
bool read_table_head(Reader *reader, SavedTable *table);
bool read_table(Reader *reader, SavedTable *table);

// A count, then that many tables.
cairn_status read_tables(const Call *call, Reader *reader, SavedTables *tables);

// One that is not there has no rows.
cairn_status find_table(const Call *call, const SavedTables *tables, const char *name, SavedTable *table);

// Returns how many fields have the name.
uint32_t find_field(const FieldList *list, const char *name, SavedField *field);

#define MAX_COPIES 256

// How the rows of a table go into records of one layout.
typedef struct RowReader {
    SavedTable table;
    const Layout *layout;
    struct Copy {
        uint32_t from, to, size;
        bool is_bool;
    } copies[MAX_COPIES];
    uint32_t copy_count;
    const char *missing; // one of the layout's lasting fields that the table lacks, or null
} RowReader;

// Fails if a field has another type or length than the layout's of that name.
cairn_status open_rows(const Call *call, const SavedTable *table, const Layout *layout, RowReader *rows);

// Fields that the table lacks keep their values, and so do all for a row beyond its end. Fails if one is not finite.
cairn_status read_row(const Call *call, const RowReader *rows, uint32_t row, void *record);

// The same for a row that is there, whatever its values.
void copy_row(const RowReader *rows, uint32_t row, void *record);

// Fails unless the file pays for `size` bytes of memory for each of the table's rows, with a fair share of its own.
cairn_status check_row_size(const Call *call, const SavedTable *table, size_t size);
