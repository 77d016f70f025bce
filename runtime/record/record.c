// The public functions that start, annotate and stop a recording.
#include "runtime/record/recorder.h"

#define MAX_KEEP_SECONDS 1e6f
#define MAX_QUERIES 1000000U
#define MIN_KEEP_BYTES 1024

static Recorder *recorder_of(const cairn_world *world)
{
    return (Recorder *)world->listener;
}

cairn_record_def cairn_record_defaults(void)
{
    return (cairn_record_def){.keyframe_steps = 600, .keep_bytes = 64U << 20};
}

static cairn_status check_def(const Call *call, const cairn_record_def *def)
{
    TRY(check_pointer(call, "def", def));
    TRY(check_number(call, "keep_seconds", def->keep_seconds, 0, MAX_KEEP_SECONDS));
    TRY(check_number(call, "spike_ms", def->spike_ms, 0, 1e9f));
    const bool is_box = def->keep_seconds > 0, has_trigger = def->spike_ms > 0 || def->on_frozen;
    if (!def->keyframe_steps)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "keyframe_steps is 0, and must be at least 1");
    if (def->max_queries > MAX_QUERIES)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "max_queries is %u, and must be at most %u", def->max_queries,
                         MAX_QUERIES);
    if (is_box && def->keep_bytes < MIN_KEEP_BYTES)
        return call_fail(call, CAIRN_ERROR_TOO_SMALL, "keep_bytes does not hold four keyframes");
    if (has_trigger && !is_box)
        return call_fail(call, CAIRN_ERROR_INVALID, "spike_ms and on_frozen are for a black box: set keep_seconds");
    if (!def->write && (has_trigger || !is_box))
        return call_fail(call, CAIRN_ERROR_NULL, "write is null");
    if (call->world->listener)
        return call_fail(call, CAIRN_ERROR_INVALID, "the world has a recording; call cairn_record_stop first");
    return CAIRN_OK;
}

static void release(Listener *listener)
{
    Recorder *recorder = (Recorder *)listener;
    Heap *heap = &recorder->world->heap;
    recorder->world->listener = NULL;
    query_log_close(&recorder->world->query_log);
    heap_release(heap, recorder->queries, recorder->queries ? recorder->def.max_queries * sizeof(LoggedQuery) : 0);
    heap_release(heap, recorder->block.bytes, recorder->block.capacity);
    heap_release(heap, recorder->opening.bytes, recorder->opening.capacity);
    black_box_release(&recorder->box, heap);
    ARRAY_RELEASE(heap, recorder->shape_ids);
    ARRAY_RELEASE(heap, recorder->shape_generations);
    ARRAY_RELEASE(heap, recorder->names);
    ARRAY_RELEASE(heap, recorder->answers.list);
    heap_release(heap, recorder, sizeof *recorder);
}

// Frees the recorder, and reports its failure if it had one.
static cairn_status dismiss(const Call *call, Recorder *recorder)
{
    const cairn_status status = recorder->failure;
    if (status != CAIRN_OK)
        call_fail(call, status, "%s, after %.0f steps", recorder->cause, (double)recorder->info.steps);
    release(&recorder->listener);
    return status;
}

static void log_queries(Recorder *recorder)
{
    const size_t size = recorder->def.max_queries * sizeof(LoggedQuery);
    recorder->queries = heap_allocate(&recorder->world->heap, size);
    if (recorder_got_memory(recorder, recorder->queries != NULL))
        query_log_open(&recorder->world->query_log, memset(recorder->queries, 0, size), recorder->def.max_queries);
}

cairn_status cairn_record_start(cairn_world *world, const cairn_record_def *def)
{
    BEGIN_CALL(world);
    TRY(check_def(&call, def));
    Recorder *recorder = heap_allocate(&world->heap, sizeof *recorder);
    if (!recorder)
        return call_out_of_memory(&call);
    *recorder =
        (Recorder){.world = world, .def = *def, .info.state = CAIRN_RECORD_RUNNING, .block.size = BLOCK_HEAD_BYTES};
    recorder_listen(recorder);
    recorder->listener.release = release;
    if (def->keep_seconds > 0) {
        recorder->box = (BlackBox){.ring = heap_allocate(&world->heap, def->keep_bytes),
                                   .capacity = def->keep_bytes,
                                   .keep_seconds = def->keep_seconds};
        recorder_got_memory(recorder, recorder->box.ring != NULL);
    }
    if (def->max_queries)
        log_queries(recorder);
    recorder_write_opening(recorder);
    recorder_write_keyframe(recorder, KEYFRAME_REGULAR, true);
    if (!is_running(recorder))
        return dismiss(&call, recorder);
    world->listener = &recorder->listener;
    return CAIRN_OK;
}

// The last keyframe lets cairn_replay_compare() name a body, however late two recordings part.
cairn_status cairn_record_stop(cairn_world *world)
{
    BEGIN_CALL(world);
    Recorder *recorder = recorder_of(world);
    if (!recorder)
        return CAIRN_OK;
    if (!recorder->box.ring) {
        if (recorder->steps_since_keyframe && !recorder->changed_since_step)
            recorder_write_keyframe(recorder, KEYFRAME_REGULAR, false);
        recorder_write_queries(recorder);
        WRITE_ENTRY(recorder, ENTRY_END) {
        }
        recorder_flush(recorder, 0);
    }
    return dismiss(&call, recorder);
}

static cairn_status check_text(const Call *call, const char *text)
{
    TRY(check_pointer(call, "text", text));
    return strlen(text) <= CAIRN_MAX_RECORDED_TEXT
               ? CAIRN_OK
               : call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "text is longer than %d bytes", CAIRN_MAX_RECORDED_TEXT);
}

cairn_status cairn_record_mark(cairn_world *world, const char *text)
{
    BEGIN_CALL(world);
    TRY(check_text(&call, text));
    Recorder *recorder = recorder_of(world);
    if (recorder)
        WRITE_ENTRY(recorder, ENTRY_MARKER)
            write_numbers(&recorder->block, text, 1, strlen(text) + 1);
    return CAIRN_OK;
}

static void remember_name(Recorder *recorder, cairn_body body, const char *text)
{
    if (!recorder_got_memory(recorder, ARRAY_RESERVE(&recorder->world->heap, recorder->names, body.index + 1)))
        return;
    while (recorder->names.count <= body.index)
        ARRAY_PUSH(recorder->names, (BodyName){0});
    BodyName *name = &recorder->names.items[body.index];
    name->stamp = body.stamp;
    memcpy(name->text, text, strlen(text) + 1);
}

cairn_status cairn_record_name_body(cairn_world *world, cairn_body body, const char *text)
{
    BEGIN_CALL(world);
    TRY(check_body(&call, "body", body));
    TRY(check_text(&call, text));
    Recorder *recorder = recorder_of(world);
    if (!is_running(recorder))
        return CAIRN_OK;
    recorder_write_name(recorder, body, text);
    if (recorder->box.ring)
        remember_name(recorder, body, text);
    return CAIRN_OK;
}

cairn_status cairn_record_write_black_box(cairn_world *world,
                                          bool (*write)(void *context, const void *bytes, size_t size), void *context)
{
    BEGIN_CALL(world);
    if (!write)
        return call_fail(&call, CAIRN_ERROR_NULL, "write is null");
    Recorder *recorder = recorder_of(world);
    if (!recorder || !recorder->box.ring)
        return call_fail(&call, CAIRN_ERROR_INVALID, "the world has no black box");
    recorder_write_queries(recorder);
    recorder_flush(recorder, 0);
    return recorder_hand_over(recorder, write, context)
               ? CAIRN_OK
               : call_fail(&call, CAIRN_ERROR_SYSTEM, "the write callback failed");
}

cairn_status cairn_record_get_info(const cairn_world *world, cairn_record_info *info)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "info", info));
    *info = world->listener ? recorder_of(world)->info : (cairn_record_info){0};
    return CAIRN_OK;
}
