#include "runtime/record/arguments.h"

enum { COLUMN_ONE, COLUMN_ARRAY, COLUMN_POINTED }; // the values are those of a file

uint32_t list_columns(const Form *form, Column columns[MAX_COLUMNS])
{
    uint32_t count = 0;
    for (const Parameter *parameter = form->parameters; parameter->name; parameter++)
        columns[count++] = (Column){parameter->name, parameter->type, parameter->is_array, NULL, NONE};
    for (uint32_t owner = 0; owner < count; owner++)
        for (const Pointer *pointer = pointers; pointer < pointers + pointer_count; pointer++) {
            if (pointer->owner != columns[owner].type)
                continue;
            ASSERT(count < MAX_COLUMNS);
            columns[count++] = (Column){pointer->name, pointer->type, false, pointer, owner};
        }
    return count;
}

static uint64_t length_of(const Pointer *pointer, const char *owner)
{
    uint32_t length = 1;
    if (pointer->count_offset != NONE)
        memcpy(&length, owner + pointer->count_offset, sizeof length);
    return pointer->length ? pointer->length(owner) : length;
}

static uint32_t source_of(const Column *column, uint32_t owner)
{
    return column->pointer ? COLUMN_POINTED + owner : column->is_array ? COLUMN_ARRAY : COLUMN_ONE;
}

void write_form(Writer *writer, const Form *form)
{
    Column columns[MAX_COLUMNS];
    const uint32_t count = list_columns(form, columns);
    write_name(writer, form->name);
    for (const Column *column = columns; column < columns + count; column++) {
        write_name(writer, column->name);
        write_u8(writer, source_of(column, column->owner));
        write_u32(writer, lasting_field_count(&column->type->layout));
        write_fields(writer, &column->type->layout);
    }
}

// One column, which is reached by following pointers from a parameter.
typedef struct Walk {
    Writer *writer;
    const Column *columns;
    uint32_t target;
    bool only_lengths;
} Walk;

// The rows are some of those of column `from`.
static void write_reached(const Walk *walk, uint32_t from, const char *rows, uint32_t count)
{
    const Layout *layout = &walk->columns[from].type->layout;
    if (from == walk->target) {
        for (size_t i = 0; i < count; i++)
            write_record(walk->writer, layout, ROLE_LASTING, rows + i * layout->size);
        return;
    }
    uint32_t next = walk->target;
    while (walk->columns[next].owner != from)
        next = walk->columns[next].owner;
    const Pointer *pointer = walk->columns[next].pointer;
    for (size_t i = 0; i < count; i++) {
        const char *owner = rows + i * layout->size, *items;
        memcpy((void *)&items, owner + pointer->offset, sizeof items);
        const uint32_t length = items ? (uint32_t)length_of(pointer, owner) : 0;
        if (next == walk->target && walk->only_lengths)
            write_u32(walk->writer, items ? length : NONE);
        else
            write_reached(walk, next, items, length);
    }
}

void write_arguments(Writer *writer, const Form *form, const Invocation *invocation)
{
    Column columns[MAX_COLUMNS];
    const uint32_t column_count = list_columns(form, columns);
    write_u32(writer, (uint32_t)(form - forms));
    write_u32(writer, invocation->count);
    for (uint32_t target = 0; target < column_count; target++) {
        uint32_t root = target;
        while (columns[root].pointer)
            root = columns[root].owner;
        const void *given = invocation->values[root];
        const uint32_t count = !columns[root].is_array ? 1 : given ? invocation->count : 0;
        if (columns[target].is_array)
            write_u8(writer, given != NULL);
        if (columns[target].pointer)
            write_reached(&(Walk){writer, columns, target, true}, root, given, count);
        write_reached(&(Walk){writer, columns, target, false}, root, given, count);
    }
}

bool read_form(Reader content, SavedForm *saved)
{
    *saved = (SavedForm){.name = read_name(&content)};
    saved->form = find_form(saved->name);
    for (; content.left && saved->column_count < MAX_COLUMNS; saved->column_count++) {
        struct SavedColumn *column = &saved->columns[saved->column_count];
        column->name = read_name(&content);
        column->source = read_u8(&content);
        if (column->source >= COLUMN_POINTED + saved->column_count || !read_field_list(&content, &column->fields) ||
            !column->fields.stride)
            return false;
    }
    return !content.left && !content.overrun;
}

static uint64_t sum_of_lengths(Reader lengths)
{
    uint64_t sum = 0;
    while (lengths.left) {
        const uint32_t length = read_u32(&lengths);
        sum += length == NONE ? 0 : length;
    }
    return sum;
}

bool find_arguments(Reader content, const SavedForm *saved, SavedArguments *found)
{
    found->count = read_u32(&content);
    for (uint32_t i = 0; i < saved->column_count; i++) {
        const struct SavedColumn *column = &saved->columns[i];
        const bool is_given = column->source != COLUMN_ARRAY || read_u8(&content);
        uint64_t count = column->source == COLUMN_ONE ? 1 : is_given ? found->count : 0;
        Reader lengths = {0};
        if (column->source >= COLUMN_POINTED) {
            const uint64_t owners = found->columns[column->source - COLUMN_POINTED].table.count;
            lengths = read_slice(&content, owners * sizeof(uint32_t));
            count = sum_of_lengths(lengths);
        }
        if (count > content.left)
            return false;
        const SavedTable table = {column->name, column->fields, (uint32_t)count, is_given ? content.bytes : NULL};
        found->columns[i] = (struct SavedRows){table, lengths};
        read_slice(&content, count * column->fields.stride);
    }
    return !content.left && !content.overrun;
}

// Fields are matched by name. Those that the recording lacks get their defaults.
static cairn_status read_values(const Call *call, Heap *heap, const SavedTable *table, const ValueType *type,
                                ByteArray *values)
{
    const size_t size = type->layout.size;
    TRY(check_row_size(call, table, size));
    if (!ARRAY_RESERVE(heap, *values, table->count * size + 1)) // an empty array is not a null one
        return replay_out_of_memory(call);
    RowReader rows;
    TRY(open_rows(call, table, &type->layout, &rows));
    for (uint32_t row = 0; row < table->count; row++) {
        void *value = memset(values->items + row * size, 0, size);
        if (rows.missing && type->set_defaults)
            type->set_defaults(value);
        copy_row(&rows, row, value);
    }
    return CAIRN_OK;
}

// False if an owner states another length than its items have.
static bool set_pointers(const Pointer *pointer, Reader lengths, char *owner, const char *items)
{
    for (; lengths.left; owner += pointer->owner->layout.size) {
        const uint32_t length = read_u32(&lengths);
        if (length == NONE)
            continue;
        if (length != length_of(pointer, owner))
            return false;
        memcpy(owner + pointer->offset, (const void *)&items, sizeof items);
        items += (size_t)length * pointer->type->layout.size;
    }
    return true;
}

static uint32_t find_column(const SavedForm *saved, const char *name, uint32_t source)
{
    for (uint32_t i = 0; i < saved->column_count; i++)
        if (saved->columns[i].source == source && name_is(saved->columns[i].name, name))
            return i;
    return NONE;
}

// A pointer that the recording lacks stays null.
cairn_status read_arguments(const Call *call, Heap *heap, const SavedForm *saved, const SavedArguments *found,
                            ByteArray memory[MAX_COLUMNS], Arguments *arguments)
{
    Column columns[MAX_COLUMNS];
    uint32_t places[MAX_COLUMNS]; // among the saved columns
    const uint32_t column_count = list_columns(saved->form, columns);
    *arguments = (Arguments){.count = found->count};
    for (uint32_t i = 0; i < column_count; i++) {
        const Column *column = &columns[i];
        const uint32_t owner = column->pointer ? places[column->owner] : 0;
        places[i] = owner == NONE ? NONE : find_column(saved, column->name, source_of(column, owner));
        if (places[i] == NONE && !column->pointer)
            return call_fail(call, CAIRN_ERROR_BAD_DATA, "the recording's form of %s lacks its \"%s\"",
                             saved->form->name, column->name);
        if (places[i] == NONE || !found->columns[places[i]].table.rows)
            continue;
        const struct SavedRows *rows = &found->columns[places[i]];
        TRY(read_values(call, heap, &rows->table, column->type, &memory[i]));
        arguments->values[i] = memory[i].items;
        arguments->counts[i] = rows->table.count;
        if (column->pointer &&
            !set_pointers(column->pointer, rows->lengths, arguments->values[column->owner], arguments->values[i]))
            return call_fail(call, CAIRN_ERROR_BAD_DATA, "a call of %s has the wrong number of \"%s\"",
                             saved->form->name, column->name);
    }
    return CAIRN_OK;
}
