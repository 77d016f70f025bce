// The caches of a saved world: every saved field that is not lasting, in the order of the field lists.
#include "physics/constraints/types.h"
#include "runtime/state/saved/parts.h"

#define MAX_CACHE_ROWS (1U << 30)

void write_caches(Writer *writer, const cairn_world *world)
{
    write_record(writer, &world_layout, ROLE_CACHE, world);
    for (const Table *table = state_tables; table < state_tables + state_table_count; table++) {
        write_u32(writer, table_count(table, world));
        for (uint32_t row = 0; row < table_count(table, world); row++)
            if (table_row_is_used(table, world, row))
                write_record(writer, table->layout, ROLE_CACHE, table_row(table, world, row));
    }
    const Joints *joints = &world->simulation.graph.joints;
    for (uint32_t id = 0; id < joints->slots.count; id++) {
        if (!joint_is_live(joints, id))
            continue;
        const JointView view = joint_view(joints, id);
        write_record(writer, joint_type(view.joint)->core, ROLE_CACHE, view.core);
        write_record(writer, joint_type(view.joint)->rig, ROLE_CACHE, view.rig);
    }
    write_level_caches(writer, &world->simulation.bodies);
}

// A count is believed only if the file has the bytes for it, or it repeats that of a table that is already there.
static bool is_plausible(Reader *reader, const cairn_world *draft, const Table *table, uint32_t count)
{
    if (table->saved_in)
        return count == table_count(table, draft);
    if (table->pages != UNPAGED && table != table_of_pages(table->pages))
        return count == table_count(table_of_pages(table->pages), draft);
    return count <= MAX_CACHE_ROWS && reader_holds(reader, count, record_bytes(table->layout, ROLE_CACHE));
}

static cairn_status read_cache_table(const Call *call, Reader *reader, cairn_world *draft, const Table *table)
{
    const uint32_t count = read_u32(reader);
    if (!is_plausible(reader, draft, table, count))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the cache \"%s\" cannot have %u rows", table->name, count);
    if (!table->saved_in && !table_fill_with_zeros(table, draft, count))
        return call_out_of_memory(call);
    for (uint32_t row = 0; row < count; row++)
        if (table_row_is_used(table, draft, row))
            read_record(reader, table->layout, ROLE_CACHE, table_row(table, draft, row));
    return CAIRN_OK;
}

cairn_status read_caches(const Call *call, Reader *reader, const SavedTables *tables, cairn_world *draft)
{
    read_record(reader, &world_layout, ROLE_CACHE, draft);
    for (const Table *table = state_tables; table < state_tables + state_table_count; table++)
        TRY(read_cache_table(call, reader, draft, table));
    Joints *joints = &draft->simulation.graph.joints;
    for (uint32_t id = 0; id < joints->slots.count; id++) {
        if (!joint_is_live(joints, id))
            continue;
        const JointRecords records = write_joint(joints, id);
        read_record(reader, joint_type(records.joint)->core, ROLE_CACHE, records.core);
        read_record(reader, joint_type(records.joint)->rig, ROLE_CACHE, records.rig);
    }
    TRY(read_level_caches(call, reader, tables, draft));
    if (reader->overrun || reader->left)
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the caches do not end where the file does");
    return CAIRN_OK;
}
