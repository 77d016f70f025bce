#include "runtime/record/keyframe.h"

#include "runtime/state/saved/file.h"
#include "runtime/state/saved/parts.h"
#include "runtime/state/saved_shapes.h"

#include <stdio.h>

void write_keyframe(Writer *writer, const cairn_world *world, KeyframeKind kind, const uint32_t *shape_ids)
{
    const ShapeTable *shapes = &world->shapes;
    write_u8(writer, kind);
    write_u64(writer, world->steps);
    write_u32(writer, CAIRN_SAVE_VERSION);
    Writer size = leave_room_for_count(writer);
    const uint64_t start = writer->size;
    write_lasting_tables(writer, world, false);
    write_shape_slots(writer, shapes);
    write_u32(&size, (uint32_t)(writer->size - start));

    write_u32(writer, shapes->live);
    for (ShapeWalk walk = {0}; shape_table_walk(shapes, &walk);)
        write_numbers(writer, (const uint32_t[]){walk.index, shape_ids[walk.index]}, sizeof(uint32_t), 2);
    write_caches(writer, world);
}

// Leaves the caches in `*content`. False if the keyframe is malformed. No shape is in it twice, so it cannot come to
// more than the recording does.
static bool write_lasting_part(Writer *writer, const Recording *recording, Reader *content)
{
    const Reader tables = read_slice(content, read_u32(content));
    write_numbers(writer, tables.bytes, 1, tables.left);
    const uint32_t count = read_u32(content);
    write_u32(writer, count);
    for (uint32_t i = 0; i < count; i++) {
        write_u32(writer, read_u32(content));
        const Reader *shape = recording_shape(recording, read_u32(content));
        if (!shape || content->overrun || writer->size > recording->size + HEADER_BYTES)
            return false;
        write_numbers(writer, shape->bytes, 1, shape->left);
    }
    return !content->overrun;
}

static void write_saved_world(Writer *file, const Recording *recording, Reader content, uint32_t version,
                              size_t lasting_size)
{
    write_numbers(file, CAIRN_SAVE_MAGIC, 1, MAGIC_BYTES);
    write_u32(file, version);
    write_u64(file, file->capacity);
    write_u64(file, lasting_size);
    write_lasting_part(file, recording, &content);
    write_u64(file, recording->revision);
    write_u32(file, checksum(file->bytes + HEADER_BYTES, lasting_size));
    write_numbers(file, content.bytes, 1, content.left);
    write_u32(file, checksum(file->bytes, file->capacity - CHECKSUM_BYTES));
}

cairn_status load_keyframe(const Call *call, cairn_world *world, Heap *heap, const Recording *recording,
                           const Keyframe *keyframe)
{
    Reader content = keyframe->content;
    const uint32_t version = read_u32(&content);
    Reader caches = content;
    Writer lasting = {0};
    if (!write_lasting_part(&lasting, recording, &caches))
        return call_fail(call, CAIRN_ERROR_BAD_DATA, "the keyframe after step %u is malformed", keyframe->step);
    const size_t cache_head = sizeof(uint64_t) + CHECKSUM_BYTES;
    const size_t size = HEADER_BYTES + (size_t)lasting.size + cache_head + caches.left + CHECKSUM_BYTES;
    Writer file = {heap_allocate(heap, size), size, 0};
    if (!file.bytes)
        return replay_out_of_memory(call);
    write_saved_world(&file, recording, content, version, (size_t)lasting.size);
    const cairn_status status = cairn_world_load(world, file.bytes, size);
    heap_release(heap, file.bytes, size);
    if (status == CAIRN_OK)
        return CAIRN_OK;
    char cause[ERROR_SIZE];
    (void)snprintf(cause, sizeof cause, "%s", cairn_world_error(world));
    return call_fail(call, status, "the keyframe after step %u: %s", keyframe->step, cause);
}
