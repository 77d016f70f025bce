#include "physics/simulation/simulation.h"

#include "physics/bodies/level.h"

bool simulation_create(Simulation *simulation, Heap *heap)
{
    *simulation = (Simulation){.rules.dt = 1.0f / 60, .bodies.first_free = NONE};
    return graph_create(&simulation->graph, heap);
}

void simulation_destroy(Simulation *simulation, Heap *heap)
{
    bodies_release(&simulation->bodies, heap);
    graph_destroy(&simulation->graph, heap);
    ARRAY_RELEASE(heap, simulation->manifolds);
    ARRAY_RELEASE(heap, simulation->targets);
    ARRAY_RELEASE(heap, simulation->body_scratch);
}

bool simulation_reserve_bodies(Simulation *simulation, Heap *heap, size_t count)
{
    Bodies *bodies = &simulation->bodies;
    Broadphase *broadphase = simulation->graph.broadphase;
    if (bodies->level.end && count > bodies->level.first)
        return false;
    return islands_reserve(&simulation->graph.islands, heap, count) &&
           ARRAY_RESERVE(heap, simulation->body_scratch, count) && bodies_reserve(bodies, heap, (uint32_t)count) &&
           broadphase_reserve(broadphase, heap, (uint32_t)count) &&
           (!bodies->level.most ||
            broadphase_reserve_sparse(broadphase, heap, bodies->capacity + bodies->level.most, bodies->level.end));
}

bool simulation_reserve_level(Simulation *simulation, Heap *heap, uint32_t count, uint32_t end)
{
    Bodies *bodies = &simulation->bodies;
    count = max_u32(count, bodies->level.most);
    heap->is_streaming = true;
    const bool has_room = level_reserve(bodies, heap, end) && ARRAY_RESERVE(heap, simulation->body_scratch, end) &&
                          broadphase_reserve_sparse(simulation->graph.broadphase, heap, bodies->capacity + count, end);
    heap->is_streaming = false;
    bodies->level.most = has_room ? count : bodies->level.most;
    return has_room;
}
