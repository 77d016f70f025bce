// Writes a saved world, as docs/saved-worlds.md lays it out.
#include "runtime/state/saved_file.h"
#include "runtime/state/saved_shapes.h"

static void write_fields(Writer *writer, const Layout *layout)
{
    write_u32(writer, saved_field_count(layout));
    for (const Field *field = layout->fields; field < layout->fields + layout->field_count; field++) {
        if (field->type == FIELD_UNSAVED)
            continue;
        write_name(writer, field->name);
        write_numbers(writer, (const uint8_t[]){(uint8_t)field->type, (uint8_t)field_length(field)}, 1, 2);
        if (field->inner)
            write_fields(writer, field->inner);
    }
}

static void write_table(Writer *writer, const Table *table, const cairn_world *world)
{
    write_name(writer, table->name);
    write_fields(writer, &table->layout);
    write_u32(writer, table_count(table, world));
    for (uint32_t row = 0; row < table_count(table, world); row++)
        if (table_row_is_used(table, world, row))
            write_record(writer, &table->layout, table_items(table, world) + (size_t)row * table->layout.size);
}

static void write_world(Writer *writer, const cairn_world *world, uint64_t size)
{
    write_numbers(writer, CAIRN_SAVE_MAGIC, 1, MAGIC_BYTES);
    write_u32(writer, CAIRN_SAVE_VERSION);
    write_numbers(writer, &size, sizeof size, 1);
    write_fields(writer, &world_layout);
    write_record(writer, &world_layout, world);
    write_shapes(writer, &world->shapes);
    for (uint32_t t = 0; t < state_table_count; t++)
        write_table(writer, &state_tables[t], world);
}

cairn_status cairn_world_save(const cairn_world *world, void *buffer, size_t capacity, size_t *size)
{
    BEGIN_CALL(world);
    Writer counter = {NULL, 0, CHECKSUM_BYTES};
    write_world(&counter, world, 0);
    TRY(check_buffer(&call, buffer, capacity, counter.size, size));
    Writer writer = {buffer, capacity, 0};
    write_world(&writer, world, counter.size);
    write_u32(&writer, checksum(buffer, *size - CHECKSUM_BYTES));
    return CAIRN_OK;
}
