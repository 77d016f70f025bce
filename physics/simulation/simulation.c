#include "physics/simulation/simulation.h"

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
    return islands_reserve(&simulation->graph.islands, heap, count) &&
           ARRAY_RESERVE(heap, simulation->body_scratch, count) &&
           bodies_reserve(&simulation->bodies, heap, (uint32_t)count) &&
           broadphase_reserve(simulation->graph.broadphase, heap, (uint32_t)count);
}
