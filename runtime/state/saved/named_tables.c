#include "runtime/state/saved/named_tables.h"

#define MAX_DEPTH 4 // of records within records
#define MAX_ROW_BYTES (1U << 20)
#define MAX_ROWS (1U << 30)
#define MEMORY_PER_BYTE 16 // the most that one record in memory may exceed a row in the file

uint32_t lasting_field_count(const Layout *layout)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < layout->field_count; i++)
        count += layout->fields[i].role == ROLE_LASTING;
    return count;
}

void write_field_head(Writer *writer, const char *name, FieldType type, uint32_t length)
{
    ASSERT(length <= UINT8_MAX);
    write_name(writer, name);
    write_numbers(writer, (const uint8_t[]){(uint8_t)type, (uint8_t)length}, 1, 2);
}

void write_fields(Writer *writer, const Layout *layout)
{
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        if (field->role != ROLE_LASTING)
            continue;
        write_field_head(writer, field->name, field->type, field_length(field));
        if (field->inner) {
            write_u32(writer, lasting_field_count(field->inner));
            write_fields(writer, field->inner);
        }
    }
}

Writer leave_room_for_count(Writer *writer)
{
    const Writer place = *writer;
    write_u32(writer, 0);
    return place;
}

static bool read_list_within(Reader *reader, uint32_t depth, FieldList *list);

// `field` holds the one before it, or zeros.
static bool read_field(Reader *reader, uint32_t depth, SavedField *field)
{
    uint8_t form[2];
    field->offset += field->length * field->width;
    field->name = read_name(reader);
    read_numbers(reader, form, 1, 2);
    if (form[0] < FIELD_BOOL || form[0] > FIELD_RECORDS)
        return false;
    field->type = (FieldType)form[0];
    field->length = form[1];
    if (field->type == FIELD_RECORDS && !read_list_within(reader, depth + 1, &field->inner))
        return false;
    field->width = field->type == FIELD_RECORDS ? field->inner.stride : field_type_width(field->type);
    return field->offset + field->length * field->width <= MAX_ROW_BYTES;
}

static bool read_list_within(Reader *reader, uint32_t depth, FieldList *list)
{
    Reader start = *reader;
    SavedField field = {0};
    for (uint32_t left = read_u32(reader); left; left--)
        if (depth == MAX_DEPTH || !read_field(reader, depth, &field))
            return false;
    *list = (FieldList){read_slice(&start, start.left - reader->left), field.offset + field.length * field.width};
    return !reader->overrun;
}

bool read_field_list(Reader *reader, FieldList *list)
{
    return read_list_within(reader, 0, list);
}

bool read_table_head(Reader *reader, SavedTable *table)
{
    *table = (SavedTable){.name = read_name(reader)};
    if (!read_field_list(reader, &table->fields))
        return false;
    table->count = read_u32(reader);
    table->rows = reader->bytes;
    return !reader->overrun && table->count <= MAX_ROWS && (table->fields.stride || !table->count);
}

bool read_table(Reader *reader, SavedTable *table)
{
    return read_table_head(reader, table) && !read_slice(reader, (uint64_t)table->count * table->fields.stride).overrun;
}

cairn_status read_tables(const Call *call, Reader *reader, SavedTables *tables)
{
    tables->count = read_u32(reader);
    tables->bytes = *reader;
    SavedTable table;
    for (uint32_t i = 0; i < tables->count; i++)
        if (!read_table(reader, &table))
            return call_fail(call, CAIRN_ERROR_BAD_DATA, "table %u (\"%.*s\") is malformed, or runs past the end", i,
                             table.name.length, table.name.text);
    return CAIRN_OK;
}

cairn_status find_table(const Call *call, const SavedTables *tables, const char *name, SavedTable *table)
{
    *table = (SavedTable){.name = {name, (uint8_t)strlen(name)}};
    Reader reader = tables->bytes;
    SavedTable next;
    for (uint32_t i = 0; i < tables->count && read_table(&reader, &next); i++) {
        if (!name_is(next.name, name))
            continue;
        if (table->rows)
            return call_fail(call, CAIRN_ERROR_BAD_DATA, "there are two tables \"%s\"", name);
        *table = next;
    }
    return CAIRN_OK;
}

uint32_t find_field(const FieldList *list, const char *name, SavedField *field)
{
    Reader reader = list->bytes;
    SavedField next = {0};
    uint32_t found = 0;
    for (uint32_t left = read_u32(&reader); left && read_field(&reader, 0, &next); left--)
        if (name_is(next.name, name) && !found++)
            *field = next;
    return found;
}

// Fields that follow each other on both sides make one copy. False if there is no room.
static bool add_copy(RowReader *rows, struct Copy copy)
{
    struct Copy *last = rows->copy_count ? &rows->copies[rows->copy_count - 1] : NULL;
    if (last && !last->is_bool && !copy.is_bool && last->from + last->size == copy.from &&
        last->to + last->size == copy.to)
        last->size += copy.size;
    else if (rows->copy_count < MAX_COPIES)
        rows->copies[rows->copy_count++] = copy;
    else
        return false;
    return true;
}

// `from` and `to` are where the record starts in the row and in memory.
static cairn_status match_fields(const Call *call, RowReader *rows, const FieldList *list, const Layout *layout,
                                 uint32_t from, uint32_t to)
{
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        if (field->role != ROLE_LASTING)
            continue;
        SavedField saved;
        const uint32_t found = find_field(list, field->name, &saved);
        if (!found) {
            rows->missing = field->name;
            continue;
        }
        if (found > 1 || saved.type != field->type || saved.length != field_length(field))
            return call_fail(call, CAIRN_ERROR_BAD_DATA,
                             "the field \"%s\" of \"%.*s\" has the wrong type or length, or is there twice",
                             field->name, rows->table.name.length, rows->table.name.text);
        for (uint32_t i = 0; field->inner && i < saved.length; i++)
            TRY(match_fields(call, rows, &saved.inner, field->inner, from + saved.offset + i * saved.width,
                             to + field->offset + i * field->inner->size));
        const struct Copy copy = {from + saved.offset, to + field->offset, field->size, field->type == FIELD_BOOL};
        if (!field->inner && !add_copy(rows, copy))
            return call_fail(call, CAIRN_ERROR_BAD_DATA, "the fields of \"%.*s\" are too scattered",
                             rows->table.name.length, rows->table.name.text);
    }
    return CAIRN_OK;
}

cairn_status open_rows(const Call *call, const SavedTable *table, const Layout *layout, RowReader *rows)
{
    rows->table = *table;
    rows->layout = layout;
    rows->copy_count = 0;
    rows->missing = NULL;
    return match_fields(call, rows, &table->fields, layout, 0, 0);
}

void copy_row(const RowReader *rows, uint32_t row, void *record)
{
    const unsigned char *bytes = rows->table.rows + (size_t)row * rows->table.fields.stride;
    for (const struct Copy *copy = rows->copies; copy < rows->copies + rows->copy_count; copy++) {
        unsigned char *value = memcpy((char *)record + copy->to, bytes + copy->from, copy->size);
        if (copy->is_bool)
            *value = *value != 0;
    }
}

cairn_status read_row(const Call *call, const RowReader *rows, uint32_t row, void *record)
{
    const SavedTable *table = &rows->table;
    if (row >= table->count)
        return CAIRN_OK;
    copy_row(rows, row, record);
    const Field *field = find_non_finite(rows->layout, ROLE_LASTING, record);
    return field ? call_fail(call, CAIRN_ERROR_BAD_DATA, "row %u of \"%.*s\": %s is not finite", row,
                             table->name.length, table->name.text, field->name)
                 : CAIRN_OK;
}

cairn_status check_row_size(const Call *call, const SavedTable *table, size_t size)
{
    if (table->count && (size_t)table->fields.stride * MEMORY_PER_BYTE < size)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the table \"%.*s\" lacks most of its fields", table->name.length,
                         table->name.text);
    return CAIRN_OK;
}
