// Joins a team to the threads that staff it, and keeps each of them in the library's floating-point mode meanwhile.
#include "runtime/threads/workers.h"

#include "jobs/pool.h"
#include "jobs/spin.h"
#include "jobs/team_host.h"
#include "physics/base/float_mode.h"
#include "runtime/trace/watch.h"

#include <stdlib.h>

#define HOST_PATIENCE_MICROSECONDS 50
#define OWN_POOL_CAPACITY TEAM_MAX_SEATS

typedef enum ErrandState { ERRAND_NONE, ERRAND_OFFERED, ERRAND_TAKEN, ERRAND_DONE } ErrandState;

struct Crew {
    Team *team;
    uint32_t seats;
    cairn_scheduler host;
    Gate *gate;

    Pool *own_pool;
    uint32_t own_threads;
    Gate own_gate; // The crew's pool stops before the crew is freed, so this one need not outlive it.

    Watch watch;

    uint32_t errand_state;
    void (*errand)(void *context);
    void *errand_context;
};

static bool try_errand(Crew *crew, bool as_guest)
{
    if (atomic_load_relaxed(&crew->errand_state) != ERRAND_OFFERED ||
        !atomic_replace_ordered(&crew->errand_state, ERRAND_OFFERED, ERRAND_TAKEN))
        return false;
    team_set_leader_is_guest(crew->team, as_guest);
    crew->errand(crew->errand_context);
    team_set_leader_is_guest(crew->team, false);
    atomic_store_release(&crew->errand_state, ERRAND_DONE);
    return true;
}

static void help(Crew *crew, bool as_guest)
{
    const FloatMode host_mode = float_mode_enter();
    if (!try_errand(crew, as_guest))
        team_help(crew->team);
    float_mode_leave(host_mode);
}

static void serve_guest(void *context)
{
    help(context, true);
}

static uint32_t ask_host(void *context, void (*work)(void *argument), void *argument, uint32_t count)
{
    const Crew *crew = context;
    if (!crew->host.request)
        return 0;
    const FloatMode mode = float_mode_read();
    const uint32_t taken = crew->host.request(crew->host.context, work, argument, count);
    if ((float_mode_read() ^ mode) & FLOAT_MODE_CONTROL) // The host ran code of its own here.
        float_mode_write(mode);
    return taken;
}

static cairn_status start_own_pool(Crew *crew, Heap *heap)
{
    const size_t size = pool_size(crew->own_threads, OWN_POOL_CAPACITY);
    void *memory = heap_allocate(heap, size);
    if (!memory)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    crew->own_pool = pool_start(memory, crew->own_threads, OWN_POOL_CAPACITY);
    if (!crew->own_pool) {
        heap_release(heap, memory, size);
        return CAIRN_ERROR_SYSTEM;
    }
    crew->host = (cairn_scheduler){pool_request, crew->own_pool, POOL_PATIENCE_MICROSECONDS, crew->seats};
    return CAIRN_OK;
}

static void plan_seats(Crew *crew, uint32_t threads, const cairn_scheduler *scheduler)
{
    crew->seats = threads;
    if (scheduler && scheduler->request) {
        // Not this thread's affinity: a host may pin each of its threads to a core of its own.
        crew->host = *scheduler;
        crew->seats = min_u32(threads, scheduler->concurrency ? scheduler->concurrency : system_machine_cores());
    } else if (threads > 1) {
        // Threads beyond the cores would only take turns. Even on one core, a step that was begun needs a thread.
        crew->seats = min_u32(threads, scheduler && scheduler->concurrency ? scheduler->concurrency : system_cores());
#ifndef SYSTEM_HAS_NO_THREADS
        crew->own_threads = crew->seats > 1 ? crew->seats - 1 : 1;
#endif
    }
}

static cairn_status assemble(Crew *crew, Heap *heap)
{
    // A host may make a call after the world and its allocator are gone, so its gate comes from the C library.
    const bool hosted = crew->host.request != NULL;
    crew->gate = hosted ? malloc(sizeof(Gate)) : &crew->own_gate;
    if (!crew->gate)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    *crew->gate = (Gate){
        .holders = 1, .request = ask_host, .serve = serve_guest, .context = crew, .release = hosted ? free : NULL};

    const cairn_status status = crew->own_threads ? start_own_pool(crew, heap) : CAIRN_OK;
    if (status != CAIRN_OK)
        return status;

    void *memory = heap_allocate(heap, team_size(crew->seats));
    if (!memory)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    const uint64_t patience = crew->host.spin_microseconds ? crew->host.spin_microseconds : HOST_PATIENCE_MICROSECONDS;
    crew->team = team_init(memory, crew->seats, crew->gate, patience * 1000);
    return CAIRN_OK;
}

cairn_status crew_create(Heap *heap, uint32_t threads, const cairn_scheduler *scheduler, Crew **crew)
{
    *crew = NULL;
    if (threads < 1 || threads > TEAM_MAX_SEATS)
        return CAIRN_ERROR_OUT_OF_RANGE;
    Crew *made = heap_allocate(heap, sizeof *made);
    if (!made)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    *made = (Crew){0};
    plan_seats(made, threads, scheduler);
    made->watch.seats = made->seats;
    const cairn_status status = assemble(made, heap);
    if (status == CAIRN_OK)
        *crew = made;
    else
        crew_destroy(made, heap);
    return status;
}

void crew_destroy(Crew *crew, Heap *heap)
{
    if (!crew)
        return;
    if (crew->gate)
        gate_close(crew->gate);
    if (crew->own_pool)
        pool_stop(crew->own_pool);
    watch_stop_trace(&crew->watch, heap);
    watch_stop_profile(&crew->watch, heap);
    heap_release(heap, crew->own_pool, pool_size(crew->own_threads, OWN_POOL_CAPACITY));
    heap_release(heap, crew->team, team_size(crew->seats));
    heap_release(heap, crew, sizeof *crew);
}

void crew_run(Crew *crew, uint32_t workers, void (*lead)(void *context, Team *team), void *context)
{
    const FloatMode host_mode = float_mode_enter();
    team_lead(crew->team, workers, watch_begin_step(&crew->watch), lead, context);
    watch_end_step(&crew->watch);
    float_mode_leave(host_mode);
}

void crew_run_unwatched(Crew *crew, uint32_t workers, void (*lead)(void *context, Team *team), void *context)
{
    const FloatMode host_mode = float_mode_enter();
    team_lead(crew->team, workers, NULL, lead, context);
    float_mode_leave(host_mode);
}

void crew_describe_step(Crew *crew, uint64_t number, bool serial)
{
    crew->watch.step = number;
    crew->watch.step_is_serial = serial;
}

Watch *crew_watch(Crew *crew)
{
    return &crew->watch;
}

void crew_count(Crew *crew, const char *name, uint64_t value)
{
    team_count(crew->team, name, value);
}

void crew_begin_errand(Crew *crew, void (*run)(void *context), void *context)
{
    crew->errand = run;
    crew->errand_context = context;
    atomic_store_release(&crew->errand_state, ERRAND_OFFERED);
    // A call that is already out may have looked just too early, so ask for another, unless the host is sitting on
    // many.
    if (gate_calls_out(crew->gate) <= 2 * crew->seats)
        gate_invite(crew->gate, 1);
}

bool crew_errand_is_done(const Crew *crew)
{
    const uint32_t state = atomic_load_acquire(&crew->errand_state);
    return state == ERRAND_DONE || state == ERRAND_NONE;
}

void crew_help(Crew *crew)
{
    help(crew, false);
}

bool crew_finish_errand(Crew *crew)
{
    for (Spin spin = {0}; !crew_errand_is_done(crew); spin_once(&spin))
        crew_help(crew);
    return atomic_replace_ordered(&crew->errand_state, ERRAND_DONE, ERRAND_NONE);
}
