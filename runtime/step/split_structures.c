// The first phase: the pieces that cracked as the last step ended come apart. It stands here, and not there, because
// only now may it fail for want of memory.
#include "runtime/step/phases.h"
#include "runtime/structures/split.h"

static bool plan_splits(cairn_world *world)
{
    const Structures *structures = &world->structures;
    splits_begin_plan(world);
    for (uint32_t i = 0; i < structures->queue.count; i++) {
        const uint32_t body = structures->queue.items[i];
        if (structures->pieces.items[body].flags & PIECE_CRACKED && !splits_plan_piece(world, body))
            return false;
    }
    return !world->breakage.fragments.list.count || splits_reserve(world);
}

void split_structures(Step *step)
{
    if (!step->world->structures.queue.count)
        return;
    team_phase(step->team, "structures");
    if (step_has_room(step, plan_splits(step->world)))
        splits_apply(step->world);
}
