#include "runtime/record/recorder.h"

#include "runtime/record/keyframe.h"
#include "runtime/state/saved/file.h"
#include "runtime/state/saved_shapes.h"

#define MAX_BLOCK_BYTES 0x7FFFFFFFU

void recorder_fail(Recorder *recorder, cairn_status status, const char *cause)
{
    if (!is_running(recorder))
        return;
    recorder->info.state = CAIRN_RECORD_FAILED;
    recorder->failure = status;
    recorder->cause = cause;
}

bool recorder_got_memory(Recorder *recorder, bool got)
{
    if (!got)
        recorder_fail(recorder, CAIRN_ERROR_OUT_OF_MEMORY, "the allocator or the budget refused memory");
    return got;
}

// To fit all that was written, with room to spare. It keeps the first `kept` bytes.
static bool grow_block(Recorder *recorder, uint64_t kept)
{
    Writer *block = &recorder->block;
    Heap *heap = &recorder->world->heap;
    const size_t capacity = (size_t)(block->size + block->size / 2);
    unsigned char *bytes = block->size <= MAX_BLOCK_BYTES ? heap_allocate(heap, capacity) : NULL;
    if (!recorder_got_memory(recorder, bytes != NULL))
        return false;
    if (block->bytes)
        memcpy(bytes, block->bytes, (size_t)kept);
    heap_release(heap, block->bytes, block->capacity);
    *block = (Writer){bytes, capacity, kept};
    return true;
}

bool recorder_try_entry(Recorder *recorder, OpenEntry *entry)
{
    Writer *block = &recorder->block;
    if (!is_running(recorder))
        return false;
    if (entry->start && block->size <= block->capacity) {
        write_u32(&(Writer){block->bytes, block->capacity, entry->start + 1},
                  (uint32_t)(block->size - entry->start - ENTRY_HEAD_BYTES));
        return false;
    }
    if (entry->start && !grow_block(recorder, entry->start))
        return false;
    entry->start = block->size;
    write_u8(block, entry->kind);
    write_u32(block, 0);
    return true;
}

// Returns the size of the block, which stays whole until the next entry; or 0 if there is nothing to send.
static size_t take_block(Recorder *recorder)
{
    const size_t size = (size_t)recorder->block.size;
    recorder->block.size = BLOCK_HEAD_BYTES;
    if (!is_running(recorder) || size == BLOCK_HEAD_BYTES)
        return 0;
    seal_block(recorder->block.bytes, size);
    recorder->info.bytes += size;
    return size;
}

static void send(Recorder *recorder, const void *bytes, size_t size)
{
    if (!recorder->def.write(recorder->def.context, bytes, size))
        recorder_fail(recorder, CAIRN_ERROR_SYSTEM, "the write callback failed");
}

void recorder_flush(Recorder *recorder, double seconds)
{
    const size_t size = take_block(recorder);
    if (size && !recorder->box.ring)
        send(recorder, recorder->block.bytes, size);
    else if (size && !black_box_add(&recorder->box, &recorder->world->heap, recorder->block.bytes, size, seconds))
        recorder_fail(recorder, CAIRN_ERROR_TOO_SMALL, "keep_bytes does not hold the calls of one step");
}

void recorder_write_opening(Recorder *recorder)
{
    WRITE_ENTRY(recorder, ENTRY_REVISION)
        write_u64(&recorder->block, simulation_revision());
    for (const Form *form = forms; form < forms + form_count; form++)
        WRITE_ENTRY(recorder, ENTRY_FORM)
            write_form(&recorder->block, form);
    WRITE_ENTRY(recorder, ENTRY_QUERY_FIELDS) {
        write_u32(&recorder->block, lasting_field_count(&recorded_query_value.layout));
        write_fields(&recorder->block, &recorded_query_value.layout);
    }
    const size_t size = take_block(recorder), whole = RECORD_PREAMBLE_BYTES + size;
    unsigned char *bytes = size ? heap_allocate(&recorder->world->heap, whole) : NULL;
    if (!recorder_got_memory(recorder, bytes != NULL))
        return;
    recorder->opening = (Writer){bytes, whole, 0};
    write_numbers(&recorder->opening, CAIRN_RECORD_MAGIC, 1, RECORD_MAGIC_BYTES);
    write_u32(&recorder->opening, CAIRN_RECORD_VERSION);
    write_numbers(&recorder->opening, recorder->block.bytes, 1, size);
    recorder->info.bytes = whole;
    if (!recorder->box.ring)
        send(recorder, bytes, whole);
}

void recorder_write_name(Recorder *recorder, cairn_body body, const char *text)
{
    WRITE_ENTRY(recorder, ENTRY_NAME) {
        write_numbers(&recorder->block, &body, sizeof(uint32_t), 2);
        write_numbers(&recorder->block, text, 1, strlen(text) + 1);
    }
}

void recorder_write_queries(Recorder *recorder)
{
    if (!recorder->queries || !is_running(recorder))
        return;
    QueryLog *log = &recorder->world->query_log;
    const uint32_t lost = query_log_take_lost(log);
    uint32_t count = 0;
    while (query_log_peek(log, count))
        count++;
    if (count || lost)
        WRITE_ENTRY(recorder, ENTRY_QUERIES) {
            write_u32(&recorder->block, lost);
            for (uint32_t i = 0; i < count; i++)
                write_record(&recorder->block, &recorded_query_value.layout, ROLE_LASTING, query_log_peek(log, i));
        }
    query_log_drop_oldest(log, count);
    recorder->info.lost_queries += lost;
}

// A shape has a block to itself, which a black box can keep for longer than the calls around it.
void recorder_store_shape(Recorder *recorder, uint32_t slot)
{
    cairn_world *world = recorder->world;
    recorder_flush(recorder, 0);
    const uint32_t slots = world->shapes.slots.count;
    if (!recorder_got_memory(recorder, ARRAY_RESERVE(&world->heap, recorder->shape_ids, slots) &&
                                           ARRAY_RESERVE(&world->heap, recorder->shape_generations, slots)))
        return;
    recorder->shape_ids.count = slots;
    while (recorder->shape_generations.count < slots)
        ARRAY_PUSH(recorder->shape_generations, 0);
    recorder->shape_generations.items[slot] = world->shapes.slots.items[slot].generation;
    const uint32_t id = recorder->shape_ids.items[slot] = recorder->next_shape_id++;
    WRITE_ENTRY(recorder, ENTRY_SHAPE) {
        write_u32(&recorder->block, id);
        write_shape_definition(&recorder->block, &world->shapes, slot);
    }
    const size_t size = recorder->box.ring ? take_block(recorder) : 0;
    if (size)
        recorder_got_memory(recorder,
                            black_box_keep_shape(&recorder->box, &world->heap, id, recorder->block.bytes, size));
}

bool recorder_has_shape(const Recorder *recorder, uint32_t slot)
{
    return slot < recorder->shape_generations.count &&
           recorder->shape_generations.items[slot] == recorder->world->shapes.slots.items[slot].generation;
}

static void account_for_shapes(Recorder *recorder, bool are_new)
{
    const ShapeTable *shapes = &recorder->world->shapes;
    if (are_new) // a load may leave fewer slots, and those beyond then start their generations again
        recorder->shape_generations.count = 0;
    for (uint32_t slot = 0; slot < shapes->slots.count && is_running(recorder); slot++) {
        const bool is_live = shape_slot_is_live(&shapes->slots.items[slot]);
        if (!is_live && slot < recorder->shape_generations.count)
            recorder->shape_generations.items[slot] = 0; // a black box may drop it, and a restore bring it back
        if (!is_live)
            continue;
        if (!recorder_has_shape(recorder, slot))
            recorder_store_shape(recorder, slot);
        else if (recorder->box.ring)
            black_box_use_shape(&recorder->box, recorder->shape_ids.items[slot]);
    }
}

void recorder_write_keyframe(Recorder *recorder, KeyframeKind kind, bool new_shapes)
{
    cairn_world *world = recorder->world;
    recorder_flush(recorder, 0);
    if (recorder->box.ring && is_running(recorder))
        recorder_got_memory(recorder, black_box_begin_segment(&recorder->box, &world->heap));
    account_for_shapes(recorder, new_shapes);
    WRITE_ENTRY(recorder, ENTRY_KEYFRAME)
        write_keyframe(&recorder->block, world, kind, recorder->shape_ids.items);
    for (uint32_t index = 0; index < recorder->names.count; index++) {
        const cairn_body body = {index, recorder->names.items[index].stamp};
        if (body_handle_is_live(world, body))
            recorder_write_name(recorder, body, recorder->names.items[index].text);
    }
    if (recorder->box.ring && recorder->block.size > recorder->box.capacity / 4)
        recorder_fail(recorder, CAIRN_ERROR_TOO_SMALL, "keep_bytes does not hold four keyframes");
    recorder_flush(recorder, 0);
    recorder->info.keyframes += is_running(recorder);
    recorder->steps_since_keyframe = 0;
}

bool recorder_hand_over(const Recorder *recorder, WriteBytes *write, void *context)
{
    unsigned char end[BLOCK_HEAD_BYTES + ENTRY_HEAD_BYTES] = {[BLOCK_HEAD_BYTES] = ENTRY_END};
    seal_block(end, sizeof end);
    return write(context, recorder->opening.bytes, recorder->opening.capacity) &&
           black_box_write(&recorder->box, write, context) && write(context, end, sizeof end);
}
