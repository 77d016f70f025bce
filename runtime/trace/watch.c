// The memory of traces and profiles, and handing each step to them.
#include "runtime/trace/watch.h"

#include "jobs/system.h"

#include <string.h>

static size_t fit(uint64_t bytes)
{
    return bytes < SIZE_MAX ? (size_t)bytes : SIZE_MAX; // which the heap refuses
}

static size_t buffers_size(uint32_t slots, uint32_t capacity)
{
    return fit(slots * (sizeof(RecordBuffer) + sizeof(PairLog) + (uint64_t)capacity * sizeof(Record)) +
               (uint64_t)capacity * sizeof(JobTally));
}

static size_t capture_size(const cairn_trace_def *def)
{
    return fit(sizeof(Capture) + (uint64_t)def->max_events * sizeof(Entry));
}

static void release_buffers(Watch *watch, Heap *heap)
{
    if (watch->buffers)
        heap_release(heap, watch->buffers, buffers_size(watch->slots, watch->buffers[0].capacity));
    watch->buffers = NULL;
}

static bool size_buffers(Watch *watch, Heap *heap, uint32_t capacity)
{
    if (watch->buffers && watch->buffers[0].capacity == capacity)
        return true;
    RecordBuffer *buffers = heap_allocate(heap, buffers_size(watch->slots, capacity));
    if (!buffers)
        return false;
    release_buffers(watch, heap);
    memset(buffers, 0, buffers_size(watch->slots, capacity)); // Page faults now, and not in the steps that it times.
    watch->pair_logs = (PairLog *)&buffers[watch->slots];
    Record *records = (Record *)&watch->pair_logs[watch->slots];
    for (uint32_t slot = 0; slot < watch->slots; slot++, records += capacity)
        buffers[slot] = (RecordBuffer){.records = records, .capacity = capacity};
    watch->buffers = buffers;
    watch->tallies = (JobTally *)records;
    return true;
}

static uint32_t at_least_default(uint32_t capacity)
{
    return capacity > DEFAULT_WORKER_EVENTS ? capacity : DEFAULT_WORKER_EVENTS;
}

bool watch_start_trace(Watch *watch, Heap *heap, const cairn_trace_def *def)
{
    Capture *capture = heap_allocate(heap, capture_size(def));
    const uint32_t capacity = watch->profiler ? at_least_default(def->max_worker_events) : def->max_worker_events;
    if (!capture || !size_buffers(watch, heap, capacity)) {
        heap_release(heap, capture, capture_size(def));
        return false;
    }
    if (watch->capture)
        heap_release(heap, watch->capture, capture_size(&watch->capture->def));
    watch->capture = memset(capture, 0, capture_size(def));
    capture->def = *def;
    return true;
}

bool watch_start_profile(Watch *watch, Heap *heap)
{
    if (!watch->profiler) {
        Profiler *profiler = heap_allocate(heap, sizeof *profiler);
        if (!profiler ||
            !size_buffers(watch, heap, at_least_default(watch->buffers ? watch->buffers[0].capacity : 0))) {
            heap_release(heap, profiler, sizeof *profiler);
            return false;
        }
        watch->profiler = profiler;
    }
    memset(watch->profiler, 0, sizeof *watch->profiler);
    return true;
}

void watch_stop_trace(Watch *watch, Heap *heap)
{
    if (watch->capture)
        heap_release(heap, watch->capture, capture_size(&watch->capture->def));
    watch->capture = NULL;
    if (!watch->profiler)
        release_buffers(watch, heap);
}

void watch_stop_profile(Watch *watch, Heap *heap)
{
    heap_release(heap, watch->profiler, sizeof *watch->profiler);
    watch->profiler = NULL;
    if (!watch->capture)
        release_buffers(watch, heap);
}

static bool is_tracing(const Watch *watch)
{
    return watch->capture && capture_wants(watch->capture, watch->step);
}

const Observer *watch_begin_step(Watch *watch)
{
    Observer *observer = &watch->observer;
    observer->buffers = watch->profiler || is_tracing(watch) ? watch->buffers : NULL;
    observer->samples_costs = watch->profiler && !watch->step_is_serial;
    observer->is_brief = !watch->profiler;
    for (uint32_t slot = 0; observer->buffers && slot < watch->slots; slot++) {
        PairLog *log = &watch->pair_logs[slot];
        log->clock = system_now;
        log->count = log->least_ns = log->timed_classes = 0;
        log->wanted = watch->profiler ? 0 : CAIRN_PROFILE_PAIRS; // a profile adds pairs up over many steps
    }
    return observer->buffers || observer->begin_zone ? observer : NULL;
}

void watch_end_step(Watch *watch)
{
    if (!watch->observer.buffers)
        return;
    StepLog log = {.number = watch->step,
                   .serial = watch->step_is_serial,
                   .buffers = watch->buffers,
                   .slots = watch->slots,
                   .jobs = watch->tallies,
                   .pair_logs = watch->pair_logs,
                   .pair_namer = watch->pair_namer};
    step_log_tally(&log);
    if (is_tracing(watch))
        capture_add_step(watch->capture, &log);
    if (watch->profiler)
        profiler_add_step(watch->profiler, &log);
}
