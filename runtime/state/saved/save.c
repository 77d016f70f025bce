// Writes a saved world, as docs/saved-worlds.md lays it out.
#include "runtime/state/saved/file.h"
#include "runtime/state/saved/parts.h"
#include "runtime/state/saved_shapes.h"

// `roles` is null unless the level is left out.
static void write_lasting_part(Writer *writer, const cairn_world *world, const uint32_t *roles)
{
    write_lasting_tables(writer, world, roles != NULL);
    write_shapes(writer, &world->shapes, roles);
}

static void write_cache_part(Writer *writer, const cairn_world *world, uint32_t lasting_checksum)
{
    write_u64(writer, simulation_revision());
    write_u32(writer, lasting_checksum);
    write_caches(writer, world);
}

static cairn_status save(const Call *call, const uint32_t *roles, void *buffer, size_t capacity, size_t *size)
{
    const cairn_world *world = call->world;
    Writer lasting = {0}, caches = {0};
    write_lasting_part(&lasting, world, roles);
    write_cache_part(&caches, world, 0);
    TRY(check_buffer(call, buffer, capacity, HEADER_BYTES + lasting.size + caches.size + CHECKSUM_BYTES, size));

    Writer writer = {buffer, capacity, 0};
    write_numbers(&writer, CAIRN_SAVE_MAGIC, 1, MAGIC_BYTES);
    write_u32(&writer, CAIRN_SAVE_VERSION);
    write_u64(&writer, *size);
    write_u64(&writer, lasting.size);
    write_lasting_part(&writer, world, roles);
    write_cache_part(&writer, world, checksum(writer.bytes + HEADER_BYTES, (size_t)lasting.size));
    write_u32(&writer, checksum(writer.bytes, *size - CHECKSUM_BYTES));
    return CAIRN_OK;
}

cairn_status cairn_world_save(const cairn_world *world, void *buffer, size_t capacity, size_t *size)
{
    BEGIN_CALL(world);
    return save(&call, NULL, buffer, capacity, size);
}

cairn_status cairn_world_save_without_level(cairn_world *world, void *buffer, size_t capacity, size_t *size)
{
    BEGIN_CALL(world);
    const size_t bytes = 2 * ((size_t)world->shapes.slots.count + 1) * sizeof(uint32_t);
    uint32_t *roles = heap_allocate(&world->heap, bytes);
    if (!roles)
        return call_out_of_memory(&call);
    find_shape_roles(world, memset(roles, 0, bytes));
    const cairn_status status = save(&call, roles, buffer, capacity, size);
    heap_release(&world->heap, roles, bytes);
    return status;
}
