#include "physics/constraints/contact/pushes.h"

#include "physics/constraints/contact/touches.h"
#include "physics/graph/island_walk.h"

// Those that are watched for events have been cleared already.
static void clear_pushes(const Batch *batch, const Island *island)
{
    const Bodies *bodies = batch->bodies;
    for (uint32_t id = island_first(bodies, island, FAMILY_CONTACT); id != NONE;
         id = island_next(batch->graph, bodies, FAMILY_CONTACT, id)) {
        const Constraint *contact = contact_at(batch->graph, id);
        const uint32_t flags = body_flags(bodies, contact->a) | body_flags(bodies, contact->b);
        if (constraint_is_driven(bodies, contact) && !(flags & (BODY_CONTACT_EVENTS | BODY_HIT_EVENTS)))
            contact_set_blow(contact, &manifolds_in_play(batch->manifolds)[id], (Blow){0});
    }
}

static float work_of_contacts(const Batch *batch, const Island *island)
{
    const Bodies *bodies = batch->bodies;
    float work = 0;
    for (uint32_t id = bodies->kinematic ? island_first(bodies, island, FAMILY_CONTACT) : NONE; id != NONE;
         id = island_next(batch->graph, bodies, FAMILY_CONTACT, id)) {
        const Constraint *contact = contact_at(batch->graph, id);
        if (!constraint_is_driven(bodies, contact))
            continue;
        const Manifold *manifold = &batch->manifolds->items[id];
        const BodyMotion *pusher = &bodies->motions[contact->a];
        const float speed = vec_length(pusher->velocity) + vec_length(pusher->spin) * pusher->radius;
        work += contact_blow(contact, manifold).impulse * (1 + manifold->friction) * speed;
    }
    return work;
}

const PushMeter contact_push_meter = {clear_pushes, work_of_contacts};
