#include "tests/state/saved_files.h"

#include <stdio.h>
#include <stdlib.h>

#define LARGEST_FIXTURE (1 << 17)

Bytes read_fixture(const char *name, const char *extension)
{
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, GOLDEN_DIR "/%s.%s", name, extension);
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    Bytes file = {calloc(LARGEST_FIXTURE + 1, 1), 0};
    file.size = fread(file.data, 1, LARGEST_FIXTURE, stream);
    fclose(stream);
    return file;
}

cairn_world *world_from(Bytes file)
{
    cairn_world *world = new_world(cairn_world_defaults());
    assert_ok(world, cairn_world_load(world, file.data, file.size));
    free(file.data);
    return world;
}

void reseal(Bytes file)
{
    write_u64(&(Writer){file.data, file.size, PREAMBLE_BYTES - sizeof(uint64_t)}, file.size);
    write_u32(&(Writer){file.data, file.size, file.size - CHECKSUM_BYTES},
              checksum(file.data, file.size - CHECKSUM_BYTES));
}

static uint64_t lasting_size(Bytes file)
{
    return read_u64(&(Reader){file.data + PREAMBLE_BYTES, sizeof(uint64_t), false});
}

unsigned char *caches_of(Bytes file)
{
    return file.data + HEADER_BYTES + lasting_size(file);
}

Bytes save_as_other_revision(cairn_world *world)
{
    const Bytes file = save_world(world);
    unsigned char *caches = caches_of(file), *records = caches + sizeof(uint64_t) + sizeof(uint32_t);
    caches[0] ^= 1;
    memset(records, 0xA5, (size_t)(file.data + file.size - records));
    reseal(file);
    return file;
}

SavedTable table_in(Bytes file, const char *name)
{
    Reader reader = {file.data + HEADER_BYTES, file.size - HEADER_BYTES, false};
    SavedTable table = {0};
    for (uint32_t left = read_u32(&reader); left && !name_is(table.name, name); left--)
        assert_true(read_table(&reader, &table));
    assert_true(name_is(table.name, name));
    return table;
}

static SavedField field_in(const SavedTable *table, const char *name)
{
    SavedField field;
    assert_int_equal(find_field(&table->fields, name, &field), 1);
    return field;
}

unsigned char *value_in(Bytes file, const char *table, const char *field, uint32_t row)
{
    const SavedTable saved = table_in(file, table);
    assert_true(row < saved.count);
    return (unsigned char *)saved.rows + (size_t)row * saved.fields.stride + field_in(&saved, field).offset;
}

void splice(Bytes *file, const void *at, size_t cut, const void *with, size_t size)
{
    const size_t before = (size_t)((const unsigned char *)at - file->data), after = file->size - before - cut;
    Writer writer = {malloc(before + size + after), before + size + after, 0};
    write_numbers(&writer, file->data, 1, before);
    write_numbers(&writer, with, 1, size);
    write_numbers(&writer, file->data + before + cut, 1, after);
    write_u64(&(Writer){writer.bytes, writer.capacity, PREAMBLE_BYTES}, lasting_size(*file) + size - cut);
    free(file->data);
    *file = (Bytes){writer.bytes, writer.capacity};
    reseal(*file);
}

// Offsets outlast a splice that lies after them.
static size_t offset_in(Bytes file, const void *at)
{
    return (size_t)((const unsigned char *)at - file.data);
}

static void change_count(Bytes file, size_t offset, uint32_t change)
{
    const uint32_t count = read_u32(&(Reader){file.data + offset, sizeof count, false});
    write_u32(&(Writer){file.data, file.size, offset}, count + change);
    reseal(file);
}

void remove_field(Bytes *file, const char *table, const char *field)
{
    const SavedTable saved = table_in(*file, table);
    const SavedField gone = field_in(&saved, field);
    const size_t list = offset_in(*file, saved.fields.bytes.bytes), head = offset_in(*file, gone.name.text) - 1,
                 values = offset_in(*file, saved.rows) + gone.offset;
    for (size_t row = saved.count; row--;)
        splice(file, file->data + values + row * saved.fields.stride, (size_t)gone.length * gone.width, NULL, 0);
    splice(file, file->data + head, 3 + gone.name.length + (gone.type == FIELD_RECORDS ? gone.inner.bytes.left : 0),
           NULL, 0);
    change_count(*file, list, UINT32_MAX);
}

void add_field(Bytes *file, const char *table, const char *field)
{
    const SavedTable saved = table_in(*file, table);
    const size_t list = offset_in(*file, saved.fields.bytes.bytes), rows = offset_in(*file, saved.rows);
    for (size_t row = saved.count; row--;)
        splice(file, file->data + rows + row * saved.fields.stride, 0, &(uint32_t){NONE}, sizeof(uint32_t));
    unsigned char head[64];
    Writer writer = {head, sizeof head, 0};
    write_field_head(&writer, field, FIELD_U32, 1);
    splice(file, file->data + list + sizeof(uint32_t), 0, head, (size_t)writer.size);
    change_count(*file, list, 1);
}

void add_table(Bytes *file, const char *table)
{
    unsigned char bytes[64];
    Writer writer = {bytes, sizeof bytes, 0};
    write_name(&writer, table);
    write_u32(&writer, 1);
    write_field_head(&writer, "value", FIELD_U32, 1);
    write_u32(&writer, 1);
    write_u32(&writer, NONE);
    splice(file, file->data + HEADER_BYTES + sizeof(uint32_t), 0, bytes, (size_t)writer.size);
    change_count(*file, HEADER_BYTES, 1);
}

void assert_refused(cairn_world *world, const void *data, size_t size, cairn_status status, const char *words)
{
    const uint64_t digest = digest_of(world);
    assert_int_equal(cairn_world_load(world, data, size), status);
    if (!strstr(cairn_world_error(world), words))
        fail_msg("\"%s\" does not say \"%s\"", cairn_world_error(world), words);
    assert_int_equal(digest_of(world), digest);
}
