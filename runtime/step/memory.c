// The step's scratch memory.
#include "jobs/atomic.h"
#include "physics/constraints/contact/touches.h"
#include "runtime/step/phases.h"

static bool reserve_per_body(Step *step, Heap *heap, size_t bodies)
{
    FollowUps *follow_ups = &step->follow_ups;
    follow_ups->moved.count = follow_ups->fast.count = follow_ups->lost.count = follow_ups->sleepy.count =
        follow_ups->split.count = 0;
    follow_ups->claim = atomic_add_relaxed;
    return ARRAY_RESERVE(heap, follow_ups->moved, bodies) && ARRAY_RESERVE(heap, follow_ups->fast, bodies) &&
           ARRAY_RESERVE(heap, follow_ups->lost, bodies) && ARRAY_RESERVE(heap, step->impacts, bodies) &&
           ARRAY_RESERVE(heap, step->paths, path_quads_for(bodies)) &&
           ARRAY_RESERVE(heap, follow_ups->sleepy, bodies) && ARRAY_RESERVE(heap, follow_ups->split, bodies) &&
           ARRAY_RESERVE(heap, step->hasty_bodies, bodies) && ARRAY_RESERVE(heap, step->key_ends, bodies) &&
           ARRAY_RESERVE(heap, step->keys, 2 * bodies);
}

static bool reserve_breaks(Step *step, Heap *heap, size_t joints)
{
    step->follow_ups.broken.count = 0;
    return ARRAY_RESERVE(heap, step->follow_ups.broken, joints) && ARRAY_RESERVE(heap, step->keys, 2 * joints);
}

static bool reserve_scratch(Step *step, Heap *heap, size_t bytes)
{
    return ARRAY_RESERVE(heap, step->scratch, bytes / sizeof *step->scratch.items);
}

size_t try_to_grow_scratch(Step *step, size_t bytes)
{
    if (!step->is_reserved)
        reserve_scratch(step, &step->world->heap, bytes);
    return step->scratch.capacity * sizeof *step->scratch.items;
}

static bool reserve_events(cairn_world *world)
{
    const Bodies *bodies = &world->simulation.bodies;
    Graph *graph = &world->simulation.graph;
    const size_t contacts = count_watched_contacts(&graph->pairs, bodies),
                 most = contacts + bodies->sleep_watchers + graph->joints.breakable + MOST_FROZEN_PER_STEP;
    return events_reserve(&graph->events, &world->heap, most) && ARRAY_RESERVE(&world->heap, world->hits, contacts) &&
           ARRAY_RESERVE(&world->heap, world->events, graph->events.pending.capacity);
}

bool reserve_pair_lists(Step *step, Heap *heap, const Pairs *pairs)
{
    if (!ARRAY_RESERVE(heap, step->active_words, pairs->active.words.capacity) ||
        !ARRAY_RESERVE(heap, step->keys, 2 * (size_t)pairs->slots.capacity) ||
        !ARRAY_RESERVE(heap, step->pair_costs, pairs->slots.capacity))
        return false;
    while (step->pair_costs.count < pairs->slots.count)
        ARRAY_PUSH(step->pair_costs, PAIR_COST);
    return true;
}

// Hasty batches come first in the plan.
static bool reserve_departures(Step *step, Heap *heap, uint32_t kinematic_bodies)
{
    const BatchPlans *hasty = &step->plan.hasty;
    const BatchPlan *last = hasty->count ? &hasty->items[hasty->count - 1] : NULL;
    return !last || ARRAY_RESERVE(heap, step->departures, last->first_body + last->size.bodies + kinematic_bodies);
}

bool reserve_rest_of_step(Step *step)
{
    cairn_world *world = step->world;
    return reserve_per_body(step, &world->heap, world->simulation.bodies.movable) &&
           reserve_breaks(step, &world->heap, world->simulation.graph.joints.breakable) &&
           reserve_scratch(step, &world->heap, step->plan.shared_bytes + step->workers * step->plan.whole_bytes) &&
           reserve_departures(step, &world->heap, world->simulation.bodies.kinematic) && reserve_events(world);
}

bool step_reserve(cairn_world *world, const cairn_capacity *capacity)
{
    Step *step = &world->step;
    Heap *heap = &world->heap;
    const BatchSize one_island = {1, capacity->bodies, {capacity->contacts, capacity->joints}};
    const size_t constraints = (size_t)capacity->contacts + capacity->joints;
    step->changes.changes.count = step->changes.patches.count = 0;
    step->is_reserved = true;
    return reserve_per_body(step, heap, capacity->bodies) && reserve_breaks(step, heap, capacity->joints) &&
           ARRAY_RESERVE(heap, step->departures, capacity->bodies) &&
           plan_reserve(&step->plan, heap, capacity->bodies) &&
           crossings_reserve(&step->crossings, heap, capacity->bodies) &&
           ARRAY_RESERVE(heap, step->keys, 8 * (size_t)capacity->bodies) &&
           ARRAY_RESERVE(heap, step->changes.changes, capacity->pairs) &&
           ARRAY_RESERVE(heap, step->changes.parted, capacity->pairs) &&
           ARRAY_RESERVE(heap, step->new_pairs, capacity->pairs) &&
           reserve_pair_lists(step, heap, &world->simulation.graph.pairs) &&
           ARRAY_RESERVE(heap, step->changes.patches, capacity->contacts) &&
           (!constraints || reserve_scratch(step, heap,
                                            batch_scratch_bytes(&world->simulation.graph, &world->simulation.bodies,
                                                                world->kernels->solver, one_island,
                                                                shared_chunks(world->threads), world->threads)));
}

void step_release(Step *step, Heap *heap)
{
    ARRAY_RELEASE(heap, step->keys);
    ARRAY_RELEASE(heap, step->new_pairs);
    ARRAY_RELEASE(heap, step->active_words);
    ARRAY_RELEASE(heap, step->pair_costs);
    ARRAY_RELEASE(heap, step->changes.changes);
    ARRAY_RELEASE(heap, step->changes.patches);
    ARRAY_RELEASE(heap, step->changes.parted);
    crossings_release(&step->crossings, heap);
    plan_release(&step->plan, heap);
    ARRAY_RELEASE(heap, step->scratch);
    ARRAY_RELEASE(heap, step->follow_ups.moved);
    ARRAY_RELEASE(heap, step->follow_ups.fast);
    ARRAY_RELEASE(heap, step->follow_ups.lost);
    ARRAY_RELEASE(heap, step->follow_ups.broken);
    ARRAY_RELEASE(heap, step->paths);
    ARRAY_RELEASE(heap, step->hasty_bodies);
    ARRAY_RELEASE(heap, step->departures);
    ARRAY_RELEASE(heap, step->impacts);
    ARRAY_RELEASE(heap, step->follow_ups.sleepy);
    ARRAY_RELEASE(heap, step->follow_ups.split);
    ARRAY_RELEASE(heap, step->key_ends);
}
