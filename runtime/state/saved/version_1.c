#include "runtime/state/saved/version_1.h"

#include "runtime/state/saved_shapes.h"

#define TABLES_IN_FILE 29

static const char *const names[OLD_TABLES] = {
    [OLD_POSES] = "body poses",
    [OLD_MOTIONS] = "body motions",
    [OLD_RESPONSES] = "body responses",
    [OLD_LOADS] = "body loads",
    [OLD_NODES] = "body nodes",
    [OLD_INFOS] = "body infos",
    [OLD_MARKS] = "body marks",
    [OLD_PAIRS] = "pairs",
    [OLD_LINKS] = "contact links",
    [OLD_MANIFOLDS] = "manifolds",
    [OLD_JOINTS] = "joints",
    [OLD_CORES] = "joint cores",
    [OLD_RIGS] = "joint rigs",
    [OLD_ISLANDS] = "islands",
    [OLD_TARGETS] = "targets",
    [OLD_NOTICES] = "notices",
    [OLD_IGNORED] = "ignored pairs",
    [OLD_MOVES] = "moved bodies",
    [OLD_EVENTS] = "events",
    [OLD_HITS] = "hits",
};

Column old_column(OldFile *file, OldTable table, const char *name, uint32_t length)
{
    Column column = {.table = &file->tables[table]};
    if (find_field(&column.table->fields, name, &column.field) != 1 || column.field.length < length) {
        file->flaw = name;
        column.field = (SavedField){0};
    }
    return column;
}

Reader old_values(const Column *column, uint32_t row)
{
    const SavedTable *table = column->table;
    if (row >= table->count)
        return (Reader){(const unsigned char *)"", 0, true};
    return (Reader){table->rows + (size_t)row * table->fields.stride + column->field.offset,
                    (size_t)column->field.length * column->field.width, false};
}

uint64_t old_number(const Column *column, uint32_t row)
{
    Reader values = old_values(column, row);
    uint64_t number = 0;
    read_numbers(&values, &number, min_u32(column->field.width, sizeof number), 1);
    return number;
}

static uint32_t count_used_links(OldFile *file)
{
    const Column owner = old_column(file, OLD_LINKS, "b", 1);
    uint32_t count = 0;
    for (uint32_t row = 0; row < owner.table->count; row++)
        count += old_number(&owner, row) != NONE;
    return count;
}

static bool read_old_table(Reader *reader, OldFile *file)
{
    SavedTable table;
    if (!read_table_head(reader, &table))
        return false;
    if (name_is(table.name, names[OLD_MANIFOLDS]))
        table.count = count_used_links(file);
    for (int i = OLD_WORLD + 1; i < OLD_TABLES; i++)
        if (name_is(table.name, names[i]))
            file->tables[i] = table;
    return !read_slice(reader, (uint64_t)table.count * table.fields.stride).overrun;
}

static bool are_equally_long(const OldFile *file, OldTable first, OldTable last)
{
    for (OldTable table = first; table <= last; table++)
        if (file->tables[table].count != file->tables[first].count)
            return false;
    return true;
}

cairn_status open_old_file(const Call *call, Reader *reader, cairn_world *draft, OldFile *file)
{
    *file = (OldFile){.tables[OLD_WORLD].count = 1};
    SavedTable *world = &file->tables[OLD_WORLD];
    const bool listed = read_field_list(reader, &world->fields);
    world->rows = read_slice(reader, world->fields.stride).bytes;
    if (!listed || reader->overrun)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the world's record is malformed, or runs past the end");
    const Column tag = old_column(file, OLD_WORLD, "tag", 1);
    draft->tag = (uint32_t)old_number(&tag, 0);
    TRY(read_shapes(call, draft, NULL, reader));

    for (uint32_t i = 0; i < TABLES_IN_FILE; i++)
        if (!read_old_table(reader, file))
            return call_fail(call, CAIRN_ERROR_BAD_DATA, "table %u is malformed, or runs past the end", i);
    if (reader->left)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "there are bytes after the last table");
    if (!are_equally_long(file, OLD_POSES, OLD_MARKS) || !are_equally_long(file, OLD_JOINTS, OLD_RIGS))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the tables of the bodies or of the joints differ in length");
    return CAIRN_OK;
}
