// Decides each island's effort and the batches, and sets aside all the memory that the rest of the step can need.
#include "jobs/atomic.h"
#include "physics/constraints/contact/seed.h"
#include "physics/solver/substeps.h"
#include "runtime/world/world.h"

static bool reserve_per_body(Step *step, Heap *heap, size_t bodies)
{
    Aftermath *aftermath = &step->aftermath;
    aftermath->moved.count = aftermath->fast.count = aftermath->lost.count = step->sleepy.count = step->untidy.count =
        0;
    aftermath->claim = atomic_add_relaxed;
    return ARRAY_RESERVE(heap, aftermath->moved, bodies) && ARRAY_RESERVE(heap, aftermath->fast, bodies) &&
           ARRAY_RESERVE(heap, aftermath->lost, bodies) && ARRAY_RESERVE(heap, step->impacts, bodies) &&
           ARRAY_RESERVE(heap, step->sleepy, bodies) && ARRAY_RESERVE(heap, step->untidy, bodies) &&
           ARRAY_RESERVE(heap, step->key_ends, bodies) && ARRAY_RESERVE(heap, step->keys, 2 * bodies);
}

static bool reserve_breaks(Step *step, Heap *heap, size_t joints)
{
    step->aftermath.broken.count = 0;
    return ARRAY_RESERVE(heap, step->aftermath.broken, joints) && ARRAY_RESERVE(heap, step->keys, 2 * joints);
}

static bool reserve_scratch(Step *step, Heap *heap, size_t bytes)
{
    return ARRAY_RESERVE(heap, step->scratch, bytes / sizeof *step->scratch.items);
}

bool plan_solve(Step *step)
{
    cairn_world *world = step->world;
    Space *space = &world->space;
    Plan *plan = &step->plan;
    team_phase(step->team, "plan");
    if (step->progress < PROGRESS_WEIGHED) {
        if (!seed_fresh_stacks(space, &world->heap, &step->keys))
            return step_lacks_memory(step);
        choose_substeps(space);
        step->progress = PROGRESS_WEIGHED;
    }
    if (!plan_batches(plan, &world->heap, space, world->kernels, step->workers,
                      world->settings.serial_below_constraints) ||
        !reserve_per_body(step, &world->heap, space->bodies.live) ||
        !reserve_breaks(step, &world->heap, space->breakable_joints) ||
        !reserve_scratch(step, &world->heap, plan->shared_bytes + step->workers * plan->whole_bytes))
        return step_lacks_memory(step);
    return true;
}

bool step_reserve(cairn_world *world, const cairn_capacity *capacity)
{
    Step *step = &world->step;
    Heap *heap = &world->heap;
    const BatchSize one_island = {1, capacity->bodies, {capacity->contacts, capacity->joints}};
    const size_t links = (size_t)capacity->contacts + capacity->joints;
    step->changes.changes.count = step->changes.patches.count = 0;
    return reserve_per_body(step, heap, capacity->bodies) && reserve_breaks(step, heap, capacity->joints) &&
           plan_reserve(&step->plan, heap, capacity->bodies) &&
           ARRAY_RESERVE(heap, step->keys, 2 * (size_t)capacity->pairs) &&
           ARRAY_RESERVE(heap, step->keys, 8 * (size_t)capacity->bodies) &&
           ARRAY_RESERVE(heap, step->changes.changes, capacity->pairs) &&
           ARRAY_RESERVE(heap, step->changes.parted, capacity->pairs) &&
           ARRAY_RESERVE(heap, step->new_pairs, capacity->pairs) &&
           ARRAY_RESERVE(heap, step->active_words, world->space.active_pairs.words.capacity) &&
           ARRAY_RESERVE(heap, step->changes.patches, capacity->contacts) &&
           (!links || reserve_scratch(step, heap,
                                      batch_scratch_bytes(&world->space, world->kernels, one_island,
                                                          shared_chunks(world->threads), world->threads)));
}

void step_release(Step *step, Heap *heap)
{
    ARRAY_RELEASE(heap, step->keys);
    ARRAY_RELEASE(heap, step->new_pairs);
    ARRAY_RELEASE(heap, step->active_words);
    ARRAY_RELEASE(heap, step->changes.changes);
    ARRAY_RELEASE(heap, step->changes.patches);
    ARRAY_RELEASE(heap, step->changes.parted);
    plan_release(&step->plan, heap);
    ARRAY_RELEASE(heap, step->scratch);
    ARRAY_RELEASE(heap, step->aftermath.moved);
    ARRAY_RELEASE(heap, step->aftermath.fast);
    ARRAY_RELEASE(heap, step->aftermath.lost);
    ARRAY_RELEASE(heap, step->aftermath.broken);
    ARRAY_RELEASE(heap, step->impacts);
    ARRAY_RELEASE(heap, step->sleepy);
    ARRAY_RELEASE(heap, step->untidy);
    ARRAY_RELEASE(heap, step->key_ends);
}
