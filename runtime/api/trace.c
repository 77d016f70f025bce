// The checked calls of <cairn/trace.h>.
#include "runtime/api/checks.h"
#include "runtime/trace/watch.h"

#include <float.h>

cairn_trace_def cairn_trace_defaults(void)
{
    return (cairn_trace_def){.last_step = UINT64_MAX, .max_events = 500000, .max_worker_events = DEFAULT_WORKER_EVENTS};
}

cairn_status cairn_trace_start(cairn_world *world, const cairn_trace_def *def)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "def", def));
    TRY(check_number(&call, "budget_ms", def->budget_ms, 0, FLT_MAX));
    if (def->first_step > def->last_step)
        return call_fail(&call, CAIRN_ERROR_INVALID, "first_step is after last_step");
    if (def->max_events == 0)
        return call_fail(&call, CAIRN_ERROR_OUT_OF_RANGE, "max_events is 0");
    if (def->max_worker_events < MIN_WORKER_EVENTS)
        return call_fail(&call, CAIRN_ERROR_OUT_OF_RANGE, "max_worker_events is below %d", MIN_WORKER_EVENTS);
    return watch_start_trace(workers_watch(world->workers), &world->heap, def) ? CAIRN_OK : call_out_of_memory(&call);
}

static Capture *capture_of(const cairn_world *world)
{
    return workers_watch(world->workers)->capture;
}

static cairn_status check_tracing(const Call *call)
{
    return capture_of(call->world) ? CAIRN_OK : call_fail(call, CAIRN_ERROR_INVALID, "no trace was started");
}

cairn_status cairn_trace_clear(cairn_world *world)
{
    BEGIN_CALL(world);
    TRY(check_tracing(&call));
    capture_clear(capture_of(world));
    return CAIRN_OK;
}

cairn_status cairn_trace_stop(cairn_world *world)
{
    BEGIN_CALL(world);
    watch_stop_trace(workers_watch(world->workers), &world->heap);
    return CAIRN_OK;
}

cairn_status cairn_trace_get_info(const cairn_world *world, cairn_trace_info *info)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "info", info));
    TRY(check_tracing(&call));
    *info = capture_of(world)->info;
    return CAIRN_OK;
}

cairn_status cairn_trace_get_events(const cairn_world *world, cairn_trace_event *events, uint32_t capacity,
                                    uint32_t *count)
{
    BEGIN_CALL(world);
    TRY(check_tracing(&call));
    const Capture *capture = capture_of(world);
    TRY(check_list(&call, events, capacity, capture->info.events, count));
    for (uint32_t i = 0; i < capture->info.events; i++)
        events[i] = capture_read(capture, i).event;
    return CAIRN_OK;
}

cairn_status cairn_trace_write_json(const cairn_world *world, cairn_trace_detail detail,
                                    bool (*write)(void *context, const void *bytes, size_t size), void *context)
{
    BEGIN_CALL(world);
    if (!write)
        return call_fail(&call, CAIRN_ERROR_NULL, "write is null");
    if (detail != CAIRN_TRACE_FULL && detail != CAIRN_TRACE_NAMES_ONLY)
        return call_fail(&call, CAIRN_ERROR_OUT_OF_RANGE, "detail is not a cairn_trace_detail");
    TRY(check_tracing(&call));
    if (!capture_write_json(capture_of(world), detail, write, context))
        return call_fail(&call, CAIRN_ERROR_SYSTEM, "a write failed");
    return CAIRN_OK;
}

cairn_status cairn_profile_start(cairn_world *world)
{
    BEGIN_CALL(world);
    return watch_start_profile(workers_watch(world->workers), &world->heap) ? CAIRN_OK : call_out_of_memory(&call);
}

cairn_status cairn_profile_stop(cairn_world *world)
{
    BEGIN_CALL(world);
    watch_stop_profile(workers_watch(world->workers), &world->heap);
    return CAIRN_OK;
}

cairn_status cairn_profile_get(const cairn_world *world, cairn_profile *profile)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "profile", profile));
    const Profiler *profiler = workers_watch(world->workers)->profiler;
    if (!profiler)
        return call_fail(&call, CAIRN_ERROR_INVALID, "no profile was started");
    profiler_report(profiler, profile);
    return CAIRN_OK;
}

cairn_status cairn_world_set_zone_hooks(cairn_world *world, const cairn_zone_hooks *hooks)
{
    BEGIN_CALL(world);
    if (hooks && (!hooks->begin || !hooks->end))
        return call_fail(&call, CAIRN_ERROR_NULL, "hooks.%s is null", hooks->begin ? "end" : "begin");
    const cairn_zone_hooks chosen = hooks ? *hooks : (cairn_zone_hooks){0};
    Observer *observer = &workers_watch(world->workers)->observer;
    observer->begin_zone = chosen.begin;
    observer->end_zone = chosen.end;
    observer->zone_context = chosen.context;
    return CAIRN_OK;
}
