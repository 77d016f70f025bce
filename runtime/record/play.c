// Plays a recording's entries, through the same public functions that the game called.
#include "jobs/system.h"
#include "runtime/api/shape_reader.h"
#include "runtime/record/keyframe.h"
#include "runtime/record/replay.h"

#include <stdio.h>

cairn_status replay_read_call(const Call *call, cairn_replay *replay, Reader content, RecordedCall *recorded)
{
    const uint32_t flags = read_u8(&content);
    const SavedForm *saved = &replay->recording.forms.items[read_u32(&content)];
    SavedArguments found;
    find_arguments(content, saved, &found);
    recorded->form = saved->form;
    recorded->flags = flags;
    return read_arguments(call, &replay->heap, saved, &found, replay->values, &recorded->arguments);
}

static void note_difference(cairn_replay *replay)
{
    const uint32_t step = replay->step + 1;
    replay->adrift = true;
    if (!replay->first_different_step || step < replay->first_different_step)
        replay->first_different_step = step;
}

// Gives the message of a public function that has failed the step's number.
static cairn_status pass_on(const Call *call, const cairn_replay *replay, cairn_status status)
{
    char cause[ERROR_SIZE];
    (void)snprintf(cause, sizeof cause, "%s", cairn_world_error(replay->world));
    return call_fail(call, status == CAIRN_ERROR_OUT_OF_MEMORY ? status : CAIRN_ERROR_BAD_DATA, "step %u: %s",
                     replay->step + 1, cause);
}

// The recorded answers stand in for the game's callbacks, until dismiss_editor().
static cairn_status take_answers(const Call *call, cairn_replay *replay, Reader following, uint32_t flags)
{
    Answers *answers = &replay->answers;
    Reader content = answers_in(following);
    answers->list.count = 0;
    if (!ARRAY_RESERVE(&replay->heap, answers->list, content.left / sizeof(Answer)))
        return replay_out_of_memory(call);
    answers->list.count = (uint32_t)(content.left / sizeof(Answer));
    answers->by_bodies = replay->other_simulation || replay->adrift;
    read_numbers(&content, answers->list.items, 1, content.left);
    replay->world->editor = flags & HAS_EDITOR ? answers_edit : NULL;
    replay->world->editor_context = answers;
    return CAIRN_OK;
}

static void dismiss_editor(cairn_replay *replay)
{
    replay->world->editor = NULL;
    replay->world->editor_context = NULL;
}

// Only calls that succeeded are recorded. One is refused here if the world has gone another way, in which a joint has
// broken, say.
static cairn_status play_call(const Call *call, cairn_replay *replay, Reader content, Reader following)
{
    RecordedCall recorded;
    TRY(replay_read_call(call, replay, content, &recorded));
    Arguments *in = &recorded.arguments;
    size_t room = (size_t)replay->world->simulation.bodies.live + replay->world->simulation.bodies.level.live + 1;
    for (uint32_t i = 0; i < MAX_COLUMNS; i++)
        room += in->counts[i];
    if (!ARRAY_RESERVE(&replay->heap, replay->askers, in->counts[0]) ||
        !ARRAY_RESERVE(&replay->heap, replay->hits, room))
        return replay_out_of_memory(call);
    for (uint32_t i = 0; i < in->counts[0]; i++)
        replay->askers.items[i] = (Asker){&replay->answers, i};
    in->world = replay->world;
    in->askers = replay->askers.items;
    in->hits = replay->hits.items;
    in->hit_room = replay->hits.capacity;

    TRY(take_answers(call, replay, following, recorded.flags));
    const cairn_status status = recorded.form->play(in);
    dismiss_editor(replay);
    if (status == CAIRN_ERROR_OUT_OF_MEMORY)
        return pass_on(call, replay, status);
    if (status != CAIRN_OK)
        note_difference(replay);
    return CAIRN_OK;
}

static cairn_status make_shape(const Call *call, cairn_replay *replay, Reader content)
{
    Reader definition = *recording_shape(&replay->recording, read_u32(&content));
    cairn_world *world = replay->world;
    const uint32_t slot = read_u32(&content) - 1;
    const bool implicit = read_u8(&content);
    if (!shape_table_reserve(&world->shapes, &world->heap, world->shapes.slots.count - world->shapes.live + 1,
                             implicit))
        return call_out_of_memory(call);
    // The slot is taken only if the world has gone another way, and kept a shape that the game destroyed.
    const bool has_slot = shape_table_offer(&world->shapes, slot);
    ShapeReader in = {.reader = &definition, .heap = &world->heap, .world = world};
    const cairn_status status = read_shape_definition(&in);
    if (in.starved)
        return call_out_of_memory(call);
    if (status == CAIRN_OK && has_slot && implicit)
        shape_table_make_implicit(&world->shapes, slot);
    return status == CAIRN_OK ? CAIRN_OK : pass_on(call, replay, status);
}

static cairn_status go_to_keyframe(const Call *call, cairn_replay *replay, const Keyframe *keyframe)
{
    TRY(load_keyframe(call, replay->world, &replay->heap, &replay->recording, keyframe));
    replay->rest = keyframe->rest;
    replay->step = keyframe->step;
    replay->adrift = false;
    return CAIRN_OK;
}

static cairn_status play_jump(const Call *call, cairn_replay *replay, Reader content)
{
    if (!is_jump(read_u8(&content)))
        return CAIRN_OK;
    read_u64(&content);
    return go_to_keyframe(call, replay, &(Keyframe){replay->step, KEYFRAME_JUMP, content, replay->rest});
}

cairn_status replay_make_calls(const Call *call, cairn_replay *replay)
{
    while (replay->step < replay->recording.steps.count) {
        Reader following = replay->rest;
        const RecordEntry entry = read_entry(&following);
        if (entry.kind == ENTRY_STEP)
            break;
        if (entry.kind == ENTRY_CALL)
            TRY(play_call(call, replay, entry.content, following));
        else if (entry.kind == ENTRY_NEW_SHAPE)
            TRY(make_shape(call, replay, entry.content));
        else if (entry.kind == ENTRY_KEYFRAME)
            TRY(play_jump(call, replay, entry.content));
        replay->rest = following;
    }
    return CAIRN_OK;
}

cairn_status replay_take_step(const Call *call, cairn_replay *replay)
{
    TRY(replay_make_calls(call, replay));
    const RecordedStep *step = &replay->recording.steps.items[replay->step];
    TRY(take_answers(call, replay, step->rest, step->flags));
    Watch *watch = workers_watch(replay->world->workers);
    watch->replayed_step = replay->step + 1;
    const uint64_t start = system_now();
    const cairn_status status = cairn_world_step(replay->world, step->figures.dt);
    replay->step_ms = (float)(system_now() - start) * 1e-6f;
    watch->replayed_step = 0;
    dismiss_editor(replay);
    if (status != CAIRN_OK)
        return pass_on(call, replay, status);
    if (!(step->flags & LACKS_ANSWERS) && hash_of_step(replay->world) != step->hash)
        note_difference(replay);
    replay->rest = step->rest;
    replay->step++;

    const Keyframe *keyframe = recording_keyframe_for(&replay->recording, replay->step);
    const bool is_needed = replay->adrift || replay->other_simulation || keyframe->kind == KEYFRAME_CORRECTION;
    return keyframe->step == replay->step && is_needed ? go_to_keyframe(call, replay, keyframe) : CAIRN_OK;
}

cairn_status replay_seek(const Call *call, cairn_replay *replay, uint32_t step)
{
    TRY(go_to_keyframe(call, replay, recording_keyframe_for(&replay->recording, step)));
    while (replay->step < step)
        TRY(replay_take_step(call, replay));
    return CAIRN_OK;
}
