// Checkpoints that the caller retains. The world knows each by the time on its shapes' clock, and by nothing else.
#include "runtime/api/command.h"
#include "runtime/state/checkpoint.h"

typedef struct Retention {
    const void *bytes;
    size_t size;
    uint64_t clock;
    uint32_t place; // among the retained
} Retention;

static cairn_status read_clock(const Call *call, Retention *retention)
{
    OpenCheckpoint checkpoint = {.bytes = retention->bytes};
    TRY(checkpoint_open(call, &checkpoint, retention->size));
    retention->clock = checkpoint.header.shape_clock;
    return CAIRN_OK;
}

static cairn_status make_room(const Call *call, cairn_world *world, void *retention)
{
    TRY(read_clock(call, retention));
    KeyArray *retained = &world->shapes.retained;
    return ARRAY_RESERVE(&world->heap, *retained, (size_t)retained->count + 1) ? CAIRN_OK : call_out_of_memory(call);
}

static void retain(cairn_world *world, void *retention)
{
    ARRAY_PUSH(world->shapes.retained, ((const Retention *)retention)->clock);
}

cairn_status cairn_world_retain_checkpoint(cairn_world *world, const void *checkpoint, size_t size)
{
    static const Command command = {
        .prepare = make_room, .apply = retain, .keeps_progress = true, .is_unrecorded = true};
    return submit(world, __func__, &command, &(Retention){.bytes = checkpoint, .size = size});
}

static cairn_status find_retained(const Call *call, cairn_world *world, void *arguments)
{
    Retention *retention = arguments;
    TRY(read_clock(call, retention));
    for (retention->place = 0; retention->place < world->shapes.retained.count; retention->place++)
        if (world->shapes.retained.items[retention->place] == retention->clock)
            return CAIRN_OK;
    return call_fail(call, CAIRN_ERROR_INVALID, "the checkpoint is not retained");
}

static void release(cairn_world *world, void *retention)
{
    KeyArray *retained = &world->shapes.retained;
    retained->count--;
    retained->items[((const Retention *)retention)->place] = retained->items[retained->count];
    shape_table_sweep(&world->shapes, &world->heap);
}

cairn_status cairn_world_release_checkpoint(cairn_world *world, const void *checkpoint, size_t size)
{
    static const Command command = {
        .prepare = find_retained, .apply = release, .keeps_progress = true, .is_unrecorded = true};
    return submit(world, __func__, &command, &(Retention){.bytes = checkpoint, .size = size});
}
