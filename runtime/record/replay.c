// The public functions of a replay.
#include "runtime/record/replay.h"

#include "runtime/state/saved/file.h"

cairn_status cairn_replay_open(cairn_world *world, const void *data, size_t size, cairn_replay **replay)
{
    if (replay)
        *replay = NULL;
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "data", data));
    TRY(check_pointer(&call, "replay", replay));
    Heap heap = {.allocate = world->heap.allocate, .release = world->heap.release, .context = world->heap.context};
    cairn_replay *made = heap_allocate(&heap, sizeof *made);
    if (!made)
        return replay_out_of_memory(&call);
    *made = (cairn_replay){.heap = heap, .world = world};

    cairn_status status = recording_read(&call, &made->heap, data, size, &made->recording);
    made->other_simulation = made->recording.revision != simulation_revision();
    if (status == CAIRN_OK)
        status = replay_seek(&call, made, 0);
    if (status == CAIRN_OK)
        *replay = made;
    else
        cairn_replay_destroy(made);
    return status;
}

void cairn_replay_destroy(cairn_replay *replay)
{
    if (!replay)
        return;
    Heap heap = replay->heap;
    recording_release(&replay->recording, &heap);
    for (uint32_t i = 0; i < MAX_COLUMNS; i++)
        ARRAY_RELEASE(&heap, replay->values[i]);
    ARRAY_RELEASE(&heap, replay->answers.list);
    ARRAY_RELEASE(&heap, replay->askers);
    ARRAY_RELEASE(&heap, replay->hits);
    heap_release(&heap, replay, sizeof *replay);
}

static cairn_status check_step(const Call *call, const cairn_replay *replay, uint32_t step, uint32_t first)
{
    const uint32_t last = replay->recording.steps.count;
    return step >= first && step <= last
               ? CAIRN_OK
               : call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "there is no step %u in a recording of %u", step, last);
}

cairn_status cairn_replay_step(cairn_replay *replay)
{
    BEGIN_REPLAY_CALL(replay);
    TRY(check_step(&call, replay, replay->step + 1, 1));
    return replay_take_step(&call, replay);
}

cairn_status cairn_replay_make_calls(cairn_replay *replay)
{
    BEGIN_REPLAY_CALL(replay);
    return replay_make_calls(&call, replay);
}

cairn_status cairn_replay_seek(cairn_replay *replay, uint32_t step)
{
    BEGIN_REPLAY_CALL(replay);
    TRY(check_step(&call, replay, step, 0));
    return replay_seek(&call, replay, step);
}

cairn_status cairn_replay_get_info(const cairn_replay *replay, cairn_replay_info *info)
{
    BEGIN_REPLAY_CALL(replay);
    TRY(check_pointer(&call, "info", info));
    const Recording *recording = &replay->recording;
    *info = (cairn_replay_info){.steps = recording->steps.count,
                                .keyframes = recording->keyframes.count,
                                .steps_before = recording->steps_before,
                                .markers = recording->markers.items,
                                .marker_count = recording->markers.count,
                                .cut_short = !recording->has_end,
                                .other_simulation = replay->other_simulation,
                                .step = replay->step,
                                .first_different_step = replay->first_different_step,
                                .step_ms = replay->step_ms};
    return CAIRN_OK;
}

cairn_status cairn_replay_get_step(const cairn_replay *replay, uint32_t step, cairn_recorded_step *recorded)
{
    BEGIN_REPLAY_CALL(replay);
    TRY(check_step(&call, replay, step, 1));
    TRY(check_pointer(&call, "recorded", recorded));
    *recorded = replay->recording.steps.items[step - 1].figures;
    recorded->seek_steps = step - recording_keyframe_for(&replay->recording, step)->step;
    return CAIRN_OK;
}

const char *cairn_replay_get_body_name(const cairn_replay *replay, cairn_body body)
{
    for (uint32_t i = replay ? replay->recording.names.count : 0; i--;) {
        const RecordedName *name = &replay->recording.names.items[i];
        if (name->body.index == body.index && name->body.stamp == body.stamp)
            return name->text;
    }
    return "";
}
