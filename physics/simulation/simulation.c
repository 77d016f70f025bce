#include "physics/simulation/simulation.h"

bool space_create(Space *space, Heap *heap)
{
    *space = (Space){.dt = 1.0f / 60, .searches = 1, .first_free_island = NONE};
    space->bodies.first_free = NONE;
    space->broadphase = broadphase_create(heap);
    return space->broadphase != NULL;
}

void space_destroy(Space *space, Heap *heap)
{
    if (space->broadphase)
        broadphase_destroy(space->broadphase, heap);
    bodies_release(&space->bodies, heap);
    ARRAY_RELEASE(heap, space->targets);
    ARRAY_RELEASE(heap, space->noted);
    ARRAY_RELEASE(heap, space->ignored);
    ARRAY_RELEASE(heap, space->pairs);
    ARRAY_RELEASE(heap, space->pair_nodes);
    bit_set_release(&space->free_pairs, heap);
    bit_set_release(&space->active_pairs, heap);
    for (int family = 0; family < LINK_FAMILIES; family++) {
        ARRAY_RELEASE(heap, space->links[family].slots);
        bit_set_release(&space->links[family].free, heap);
    }
    ARRAY_RELEASE(heap, space->manifolds);
    ARRAY_RELEASE(heap, space->joints);
    ARRAY_RELEASE(heap, space->joint_cores);
    ARRAY_RELEASE(heap, space->joint_rigs);
    ARRAY_RELEASE(heap, space->islands);
    ARRAY_RELEASE(heap, space->awake_islands);
    ARRAY_RELEASE(heap, space->notices);
    for (int kind = 0; kind < PAGE_KINDS; kind++)
        ARRAY_RELEASE(heap, space->stamps[kind]);
}

// Every body may become an island of its own, and that must never fail.
bool space_reserve_bodies(Space *space, Heap *heap, size_t count)
{
    return ARRAY_RESERVE(heap, space->noted, count) && ARRAY_RESERVE(heap, space->islands, count) &&
           ARRAY_RESERVE(heap, space->awake_islands, count) && bodies_reserve(&space->bodies, heap, (uint32_t)count) &&
           broadphase_reserve(space->broadphase, heap, (uint32_t)count);
}

bool space_reserve_pairs(Space *space, Heap *heap, size_t count)
{
    return ARRAY_RESERVE(heap, space->pairs, count) && ARRAY_RESERVE(heap, space->pair_nodes, count) &&
           bit_set_reserve(&space->free_pairs, heap, space->pairs.capacity) &&
           bit_set_reserve(&space->active_pairs, heap, space->pairs.capacity);
}

static bool reserve_links(LinkPool *pool, Heap *heap, size_t count)
{
    return ARRAY_RESERVE(heap, pool->slots, count) && bit_set_reserve(&pool->free, heap, pool->slots.capacity);
}

bool space_reserve_contacts(Space *space, Heap *heap, size_t count)
{
    return reserve_links(&space->links[LINK_CONTACT], heap, count) && ARRAY_RESERVE(heap, space->manifolds, count);
}

bool space_reserve_joints(Space *space, Heap *heap, size_t count)
{
    return reserve_links(&space->links[LINK_JOINT], heap, count) && ARRAY_RESERVE(heap, space->joints, count) &&
           ARRAY_RESERVE(heap, space->joint_cores, count) && ARRAY_RESERVE(heap, space->joint_rigs, count);
}

void space_summarize_sets(Space *space)
{
    bit_set_summarize(&space->free_pairs);
    bit_set_summarize(&space->active_pairs);
    for (int family = 0; family < LINK_FAMILIES; family++)
        bit_set_summarize(&space->links[family].free);
}
