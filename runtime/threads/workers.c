// Joins a team to the threads that staff it, and keeps each of them in the library's floating-point mode meanwhile.
#include "runtime/threads/workers.h"

#include "jobs/pool.h"
#include "jobs/spin.h"
#include "jobs/team_host.h"
#include "physics/base/float_mode.h"
#include "runtime/trace/watch.h"

#include <stdlib.h>

#define HOST_PATIENCE_MICROSECONDS 50
#define OWN_POOL_CAPACITY TEAM_MAX_WORKERS

typedef enum TaskState { TASK_NONE, TASK_OFFERED, TASK_TAKEN, TASK_DONE } TaskState;

struct Workers {
    Team *team;
    uint32_t slots;
    cairn_scheduler host;
    Gate *gate;

    Pool *own_pool;
    uint32_t own_threads;
    Gate own_gate; // Their own pool stops before they are freed, so this one need not outlive it.

    Watch watch;

    uint32_t task_state;
    void (*task)(void *context);
    void *task_context;
};

static bool try_task(Workers *workers, bool as_guest)
{
    if (atomic_load_relaxed(&workers->task_state) != TASK_OFFERED ||
        !atomic_replace_ordered(&workers->task_state, TASK_OFFERED, TASK_TAKEN))
        return false;
    team_set_leader_is_guest(workers->team, as_guest);
    workers->task(workers->task_context);
    team_set_leader_is_guest(workers->team, false);
    atomic_store_release(&workers->task_state, TASK_DONE);
    return true;
}

static void help(Workers *workers, bool as_guest)
{
    const FloatMode host_mode = float_mode_enter();
    if (!try_task(workers, as_guest))
        team_help(workers->team);
    float_mode_leave(host_mode);
}

static void serve_guest(void *context)
{
    help(context, true);
}

static uint32_t ask_host(void *context, void (*work)(void *argument), void *argument, uint32_t count)
{
    const Workers *workers = context;
    if (!workers->host.request)
        return 0;
    const FloatMode mode = float_mode_read();
    const uint32_t taken = workers->host.request(workers->host.context, work, argument, count);
    if ((float_mode_read() ^ mode) & FLOAT_MODE_CONTROL) // The host ran code of its own here.
        float_mode_write(mode);
    return taken;
}

static cairn_status start_own_pool(Workers *workers, Heap *heap)
{
    const size_t size = pool_size(workers->own_threads, OWN_POOL_CAPACITY);
    void *memory = heap_allocate(heap, size);
    if (!memory)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    workers->own_pool = pool_start(memory, workers->own_threads, OWN_POOL_CAPACITY);
    if (!workers->own_pool) {
        heap_release(heap, memory, size);
        return CAIRN_ERROR_SYSTEM;
    }
    workers->host = (cairn_scheduler){pool_request, workers->own_pool, POOL_PATIENCE_MICROSECONDS, workers->slots};
    return CAIRN_OK;
}

static void plan_slots(Workers *workers, uint32_t threads, const cairn_scheduler *scheduler)
{
    workers->slots = threads;
    if (scheduler && scheduler->request) {
        // Not this thread's affinity: a host may pin each of its threads to a core of its own.
        workers->host = *scheduler;
        workers->slots = min_u32(threads, scheduler->concurrency ? scheduler->concurrency : system_machine_cores());
    } else if (threads > 1) {
        // Threads beyond the cores would only take turns. Even on one core, a step that was begun needs a thread.
        workers->slots =
            min_u32(threads, scheduler && scheduler->concurrency ? scheduler->concurrency : system_cores());
#ifndef SYSTEM_HAS_NO_THREADS
        workers->own_threads = workers->slots > 1 ? workers->slots - 1 : 1;
#endif
    }
}

static cairn_status assemble(Workers *workers, Heap *heap)
{
    // A host may make a call after the world and its allocator are gone, so its gate comes from the C library.
    const bool hosted = workers->host.request != NULL;
    workers->gate = hosted ? malloc(sizeof(Gate)) : &workers->own_gate;
    if (!workers->gate)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    *workers->gate = (Gate){
        .holders = 1, .request = ask_host, .serve = serve_guest, .context = workers, .release = hosted ? free : NULL};

    const cairn_status status = workers->own_threads ? start_own_pool(workers, heap) : CAIRN_OK;
    if (status != CAIRN_OK)
        return status;

    void *memory = heap_allocate(heap, team_size(workers->slots));
    if (!memory)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    const uint64_t patience =
        workers->host.spin_microseconds ? workers->host.spin_microseconds : HOST_PATIENCE_MICROSECONDS;
    workers->team = team_init(memory, workers->slots, workers->gate, patience * 1000);
    return CAIRN_OK;
}

cairn_status workers_create(Heap *heap, uint32_t threads, const cairn_scheduler *scheduler, Workers **workers)
{
    *workers = NULL;
    if (threads < 1 || threads > TEAM_MAX_WORKERS)
        return CAIRN_ERROR_OUT_OF_RANGE;
    Workers *made = heap_allocate(heap, sizeof *made);
    if (!made)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    *made = (Workers){0};
    plan_slots(made, threads, scheduler);
    made->watch.slots = made->slots;
    const cairn_status status = assemble(made, heap);
    if (status == CAIRN_OK)
        *workers = made;
    else
        workers_destroy(made, heap);
    return status;
}

void workers_destroy(Workers *workers, Heap *heap)
{
    if (!workers)
        return;
    if (workers->gate)
        gate_close(workers->gate);
    if (workers->own_pool)
        pool_stop(workers->own_pool);
    watch_stop_trace(&workers->watch, heap);
    watch_stop_profile(&workers->watch, heap);
    heap_release(heap, workers->own_pool, pool_size(workers->own_threads, OWN_POOL_CAPACITY));
    heap_release(heap, workers->team, team_size(workers->slots));
    heap_release(heap, workers, sizeof *workers);
}

void workers_run(Workers *workers, uint32_t limit, void (*lead)(void *context, Team *team), void *context)
{
    const FloatMode host_mode = float_mode_enter();
    team_lead(workers->team, limit, watch_begin_step(&workers->watch), lead, context);
    watch_end_step(&workers->watch);
    float_mode_leave(host_mode);
}

void workers_run_unwatched(Workers *workers, uint32_t limit, void (*lead)(void *context, Team *team), void *context)
{
    const FloatMode host_mode = float_mode_enter();
    team_lead(workers->team, limit, NULL, lead, context);
    float_mode_leave(host_mode);
}

void workers_describe_step(Workers *workers, uint64_t number, bool serial)
{
    workers->watch.step = workers->watch.replayed_step ? workers->watch.replayed_step : number;
    workers->watch.world_step = number;
    workers->watch.step_is_serial = serial;
}

Watch *workers_watch(Workers *workers)
{
    return &workers->watch;
}

void workers_count(Workers *workers, const char *name, uint64_t value)
{
    team_count(workers->team, name, value);
}

void workers_begin_task(Workers *workers, void (*run)(void *context), void *context)
{
    workers->task = run;
    workers->task_context = context;
    atomic_store_release(&workers->task_state, TASK_OFFERED);
    // A call that is already out may have looked just too early, so ask for another, unless the host is sitting on
    // many.
    if (gate_calls_out(workers->gate) <= 2 * workers->slots)
        gate_invite(workers->gate, 1);
}

bool workers_task_is_done(const Workers *workers)
{
    const uint32_t state = atomic_load_acquire(&workers->task_state);
    return state == TASK_DONE || state == TASK_NONE;
}

void workers_help(Workers *workers)
{
    help(workers, false);
}

bool workers_finish_task(Workers *workers)
{
    for (Spin spin = {0}; !workers_task_is_done(workers); spin_once(&spin))
        workers_help(workers);
    return atomic_replace_ordered(&workers->task_state, TASK_DONE, TASK_NONE);
}
