// Turns what happens to a world into entries. A call that has no form is recorded by its result, as a keyframe, so
// nothing that changes a world is ever missing from its recording.
#include "runtime/record/recorder.h"

#define LEAST_ANSWERS 1024
#define FLUSH_BYTES (1U << 16) // of calls, that are sent on without waiting for a step

static bool is_step(const Invocation *invocation)
{
    return strcmp(invocation->name, "cairn_world_step") == 0 || strcmp(invocation->name, "cairn_world_begin_step") == 0;
}

static const Form *form_of(Recorder *recorder, const char *name)
{
    struct KnownForm *known = &recorder->known_forms[(uintptr_t)name / 16 % FORM_CACHE_SIZE];
    if (known->name != name)
        *known = (struct KnownForm){name, find_form((Name){name, (uint8_t)strlen(name)})};
    return known->form;
}

// Callbacks run where nothing may be allocated, so the room for their answers is a generous guess.
static void before_prepare(Listener *listener, const Invocation *invocation)
{
    Recorder *recorder = (Recorder *)listener;
    if (!is_running(recorder))
        return;
    cairn_world *world = recorder->world;
    const Form *form = recorder->form = invocation->values ? form_of(recorder, invocation->name) : NULL;
    recorder->characters = form && form->parameters[0].type == &character_value ? invocation->values[0] : NULL;

    Answers *answers = &recorder->answers;
    size_t room = LEAST_ANSWERS + 2 * (size_t)answers->offered;
    if (world->editor)
        room += 2 * (size_t)max_u32(world->simulation.graph.pairs.live, world->simulation.bodies.live);
    if (recorder->characters)
        room += 16 * (size_t)invocation->count;
    answers->offered = answers->list.count = 0;
    recorder_got_memory(recorder, ARRAY_RESERVE(&world->heap, answers->list, room));
}

static void before_apply(Listener *listener, const Invocation *invocation)
{
    Recorder *recorder = (Recorder *)listener;
    if (recorder->form) {
        WRITE_ENTRY(recorder, ENTRY_CALL) {
            write_u8(&recorder->block, recorder->world->editor ? HAS_EDITOR : 0);
            write_arguments(&recorder->block, recorder->form, invocation);
        }
    } else if (is_step(invocation)) {
        recorder->dt = *(const float *)invocation->values[0];
    }
}

static bool lacks_answers(const Recorder *recorder)
{
    return recorder->answers.offered > recorder->answers.list.capacity;
}

static void write_answers(Recorder *recorder)
{
    Answers *answers = &recorder->answers;
    if (!answers->offered)
        return;
    answers_settle(answers);
    WRITE_ENTRY(recorder, ENTRY_ANSWERS)
        write_numbers(&recorder->block, answers->list.items, 1, answers->list.count * sizeof(Answer));
}

// After the shapes that came with it. The slot is given, since a replay has none that linger.
static void write_new_shape(Recorder *recorder, uint32_t slot)
{
    const ShapeTable *shapes = &recorder->world->shapes;
    for (uint32_t i = 0; i < shapes->slots.items[slot].asset->child_count; i++)
        if (!recorder_has_shape(recorder, shape_table_child(shapes, slot, i)))
            write_new_shape(recorder, shape_table_child(shapes, slot, i));
    recorder_store_shape(recorder, slot);
    WRITE_ENTRY(recorder, ENTRY_NEW_SHAPE) {
        write_u32(&recorder->block, recorder->shape_ids.items[slot]);
        write_u32(&recorder->block, slot + 1);
        write_u8(&recorder->block, shapes->slots.items[slot].implicit);
    }
}

static void brought_shape(Listener *listener, uint32_t slot)
{
    Recorder *recorder = (Recorder *)listener;
    if (is_running(recorder) && !recorder_has_shape(recorder, slot))
        write_new_shape(recorder, slot);
}

static void after_apply(Listener *listener, const Invocation *invocation)
{
    Recorder *recorder = (Recorder *)listener;
    if (!is_running(recorder) || (!recorder->form && is_step(invocation)))
        return;
    recorder->changed_since_step = true;
    if (recorder->form)
        write_answers(recorder);
    else if (invocation->made)
        write_new_shape(recorder, invocation->made->index);
    else if (strcmp(invocation->name, "cairn_world_restore") == 0)
        recorder_write_keyframe(recorder, KEYFRAME_RESTORE, false);
    else
        recorder_write_keyframe(recorder, KEYFRAME_JUMP, strcmp(invocation->name, "cairn_world_load") == 0);

    if (recorder->block.size > FLUSH_BYTES)
        recorder_flush(recorder, 0);
    if (lacks_answers(recorder) || black_box_wants_keyframe(&recorder->box))
        recorder_write_keyframe(recorder, KEYFRAME_JUMP, false);
}

static bool froze_a_body(const cairn_world *world)
{
    for (uint32_t i = 0; i < world->events.count; i++)
        if (world->events.items[i].kind == CAIRN_EVENT_FROZEN)
            return true;
    return false;
}

static void check_triggers(Recorder *recorder, float ms)
{
    const cairn_record_def *def = &recorder->def;
    const bool frozen = def->on_frozen && froze_a_body(recorder->world);
    if (!is_running(recorder) || !(frozen || (def->spike_ms > 0 && ms > def->spike_ms)))
        return;
    if (recorder_hand_over(recorder, def->write, def->context))
        recorder->info.state = frozen ? CAIRN_RECORD_FROZEN : CAIRN_RECORD_SPIKE;
    else
        recorder_fail(recorder, CAIRN_ERROR_SYSTEM, "the write callback failed");
}

static void after_step(Listener *listener, cairn_status status)
{
    Recorder *recorder = (Recorder *)listener;
    if (!is_running(recorder))
        return;
    recorder->changed_since_step = status != CAIRN_OK;
    if (status != CAIRN_OK) { // it has done some of its work, which the next one builds on
        recorder_write_keyframe(recorder, KEYFRAME_JUMP, false);
        return;
    }
    const cairn_world *world = recorder->world;
    const float ms = (float)listener->step_ns * 1e-6f;
    const uint64_t hash = hash_of_step(world);
    recorder_write_queries(recorder);
    WRITE_ENTRY(recorder, ENTRY_STEP) {
        write_u8(&recorder->block, (world->editor ? HAS_EDITOR : 0) | (lacks_answers(recorder) ? LACKS_ANSWERS : 0));
        write_floats(&recorder->block, (const float[]){recorder->dt, ms}, 2);
        write_u64(&recorder->block, hash);
    }
    write_answers(recorder);
    recorder_flush(recorder, recorder->dt);
    recorder->info.steps += is_running(recorder);

    if (lacks_answers(recorder))
        recorder_write_keyframe(recorder, KEYFRAME_CORRECTION, false);
    else if (++recorder->steps_since_keyframe == recorder->def.keyframe_steps ||
             black_box_wants_keyframe(&recorder->box))
        recorder_write_keyframe(recorder, KEYFRAME_REGULAR, false);
    check_triggers(recorder, ms);
}

static void edited(Listener *listener, const cairn_contact_edit *asked, const cairn_contact_edit *answered)
{
    Recorder *recorder = (Recorder *)listener;
    if (is_running(recorder))
        answers_add_edit(&recorder->answers, asked, answered);
}

static void refused(Listener *listener, const cairn_character *character, uint32_t body)
{
    Recorder *recorder = (Recorder *)listener;
    if (is_running(recorder) && recorder->characters)
        answers_add_refusal(&recorder->answers, (uint32_t)(character - recorder->characters), body);
}

void recorder_listen(Recorder *recorder)
{
    recorder->listener = (Listener){.before_prepare = before_prepare,
                                    .before_apply = before_apply,
                                    .after_apply = after_apply,
                                    .brought_shape = brought_shape,
                                    .after_step = after_step,
                                    .edited = edited,
                                    .refused = refused};
}
