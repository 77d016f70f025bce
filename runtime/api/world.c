// A world's life and its memory.
#include "jobs/atomic.h"
#include "jobs/system.h"
#include "physics/narrowphase/pair_changes.h"
#include "runtime/api/command.h"
#include "runtime/api/world_contents.h"
#include "runtime/step/step.h"

static const char *def_error(const cairn_world_def *def, cairn_status *status)
{
    *status = CAIRN_ERROR_NULL;
    if (!def)
        return "the definition is null";
    if (!def->allocator.allocate != !def->allocator.release)
        return "the allocator needs both of its functions";
    *status = CAIRN_ERROR_OUT_OF_RANGE;
    if (def->threads < 1 || def->threads > CAIRN_MAX_THREADS)
        return "threads must be from 1 to 256";
    return settings_error(&def->settings, status);
}

const char *cairn_world_def_error(const cairn_world_def *def)
{
    cairn_status status;
    return def_error(def, &status);
}

static bool reserve(cairn_world *world, const cairn_capacity *capacity)
{
    Simulation *simulation = &world->simulation;
    const Level *level = &simulation->bodies.level;
    return simulation_reserve_bodies(simulation, &world->heap,
                                     min_u32(capacity->bodies, level->end ? level->first : UINT32_MAX)) &&
           pairs_reserve(&simulation->graph.pairs, &world->heap, capacity->pairs) &&
           reserve_contacts(&simulation->graph, &simulation->manifolds, &world->heap, capacity->contacts) &&
           joints_reserve(&simulation->graph, &world->heap, capacity->joints) && step_reserve(world, capacity);
}

// The address tells worlds apart that live at once, and the clock those that follow each other in one place.
static uint32_t tag_for(const cairn_world *world, uint32_t wanted)
{
    const uint64_t seed = wanted ? wanted : (uint64_t)(uintptr_t)world * 0xBF58476D1CE4E5B9U + system_now();
    return (uint32_t)(seed * 0x9E3779B97F4A7C15U >> 32) & ~1U;
}

static cairn_status furnish(cairn_world *world, const cairn_world_def *def)
{
    if (!simulation_create(&world->simulation, &world->heap) || !world_choose_broadphase(world, &def->settings))
        return CAIRN_ERROR_OUT_OF_MEMORY;
    world_adopt_settings(world, &def->settings);
    if (!reserve(world, &def->capacity))
        return CAIRN_ERROR_OUT_OF_MEMORY;
    return workers_create(&world->heap, def->threads, &def->scheduler, &world->workers);
}

cairn_status cairn_world_create(const cairn_world_def *def, cairn_world **world)
{
    if (!world)
        return CAIRN_ERROR_NULL;
    *world = NULL;
    cairn_status status;
    if (def_error(def, &status))
        return status;
    Heap heap = heap_of_c_library();
    if (def->allocator.allocate)
        heap = (Heap){
            .allocate = def->allocator.allocate, .release = def->allocator.release, .context = def->allocator.context};
    heap.budget = def->memory_budget;
    cairn_world *made = heap_allocate(&heap, sizeof *made);
    if (!made)
        return CAIRN_ERROR_OUT_OF_MEMORY;
    *made = (cairn_world){.heap = heap,
                          .tag = tag_for(made, def->tag),
                          .threads = def->threads,
                          .snapshots = SNAPSHOTS_EMPTY,
                          .errors = &made->error_log};

    status = furnish(made, def);
    if (status == CAIRN_OK)
        *world = made;
    else
        cairn_world_destroy(made);
    return status;
}

void world_release_contents(cairn_world *world, Heap *heap)
{
    step_release(&world->step, heap);
    simulation_destroy(&world->simulation, heap);
    structures_release(&world->structures, heap);
    breakage_release(&world->breakage, heap);
    edits_release(&world->edits, heap);
    shape_table_free(&world->shapes, heap);
    ARRAY_RELEASE(heap, world->events);
    ARRAY_RELEASE(heap, world->hits);
}

void cairn_world_destroy(cairn_world *world)
{
    if (!world)
        return;
    if (atomic_load_acquire(&world->stepping))
        workers_finish_task(world->workers);
    if (world->listener)
        world->listener->release(world->listener);
    Heap *heap = &world->heap;
    workers_destroy(world->workers, heap);
    world_release_contents(world, heap);
    views_release(&world->views, heap);
    snapshots_release(&world->snapshots, heap);
    Heap last = *heap;
    heap_release(&last, world, sizeof *world);
}

typedef struct Reservation {
    const cairn_capacity *capacity;
} Reservation;

static cairn_status check_reservation(Call *call, const void *arguments)
{
    return check_pointer(call, "capacity", ((const Reservation *)arguments)->capacity);
}

static cairn_status make_room(const Call *call, cairn_world *world, void *arguments)
{
    return reserve(world, ((const Reservation *)arguments)->capacity) ? CAIRN_OK : call_out_of_memory(call);
}

cairn_status cairn_world_reserve(cairn_world *world, const cairn_capacity *capacity)
{
    static const Command command = {
        .check = check_reservation, .prepare = make_room, .keeps_progress = true, .is_unrecorded = true};
    return submit(world, __func__, &command, &(Reservation){capacity});
}

cairn_status cairn_world_get_memory(const cairn_world *world, cairn_memory *memory)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "memory", memory));
    const Heap *heap = &world->heap;
    *memory = (cairn_memory){heap->used, heap->peak, heap->budget, heap->needed, heap->allocations};
    return CAIRN_OK;
}

static void set_budget(cairn_world *world, void *bytes)
{
    world->heap.budget = *(const size_t *)bytes;
}

cairn_status cairn_world_set_memory_budget(cairn_world *world, size_t bytes)
{
    static const Command command = {.apply = set_budget, .keeps_progress = true, .is_unrecorded = true};
    return submit(world, __func__, &command, &bytes);
}
