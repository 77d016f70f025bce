// The arguments of a call, as a recording holds them: a column of rows for each parameter, and one for each pointer in
// those rows.
#pragma once

#include "runtime/record/format.h"
#include "runtime/record/forms.h"
#include "runtime/state/saved/named_tables.h"

typedef struct Column {
    const char *name;
    const ValueType *type;
    bool is_array;          // of a parameter
    const Pointer *pointer; // null for a parameter
    uint32_t owner;         // the earlier column whose rows have the pointer
} Column;

// The parameters come first, in their order. Returns the count.
uint32_t list_columns(const Form *form, Column columns[MAX_COLUMNS]);

// As an ENTRY_FORM and an ENTRY_CALL have them.
void write_form(Writer *writer, const Form *form);
void write_arguments(Writer *writer, const Form *form, const Invocation *invocation);

// A form, as the recording has it.
typedef struct SavedForm {
    Name name;
    const Form *form; // null if this release has none of the name
    uint32_t column_count;
    struct SavedColumn {
        Name name;
        uint32_t source; // COLUMN_ONE, COLUMN_ARRAY, or COLUMN_POINTED plus its owner
        FieldList fields;
    } columns[MAX_COLUMNS];
} SavedForm;

// Where the rows of one call lie in the recording.
typedef struct SavedArguments {
    uint32_t count; // of each array that was given
    struct SavedRows {
        SavedTable table; // its rows are null for an array that was not given
        Reader lengths;   // of a pointer: a u32 for each of its owner's rows, NONE for null
    } columns[MAX_COLUMNS];
} SavedArguments;

// These two take the content of an entry, and are false if it is malformed. The second starts after the form's place.
bool read_form(Reader content, SavedForm *saved);
bool find_arguments(Reader content, const SavedForm *saved, SavedArguments *found);

typedef ARRAY(unsigned char) ByteArray;

// Fills in the `values`, `counts` and `count` of the arguments, which then lie in `memory`.
cairn_status read_arguments(const Call *call, Heap *heap, const SavedForm *saved, const SavedArguments *found,
                            ByteArray memory[MAX_COLUMNS], Arguments *arguments);
