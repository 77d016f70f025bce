#include "physics/constraints/contact/crushing.h"

#include "physics/bodies/margins.h"
#include "physics/constraints/contact/pinning.h"
#include "physics/constraints/types.h"
#include "physics/graph/island_walk.h"

// N that the island could press on anything by itself, with room to spare.
static float own_force(const Graph *graph, const Bodies *bodies, const Rules *rules, const Island *island)
{
    for (uint32_t id = island_first(bodies, island, FAMILY_JOINT); id != NONE;
         id = island_next(graph, bodies, FAMILY_JOINT, id))
        if (joint_is_powered(&graph->joints, id))
            return HUGE_FLOAT;
    const float gravity = vec_length(rules->gravity);
    float force = 0;
    for (uint32_t body = island->first_body; body != NONE; body = bodies->nodes[body].next) {
        const BodyMotion *motion = &bodies->motions[body];
        const float speed = vec_length(motion->velocity) + vec_length(motion->spin) * motion->lever;
        const float weight = gravity * max_float(fabsf(bodies->dynamics[body].gravity_factor), 1);
        const BodyLoad *load = &bodies->loads[body];
        force += bodies->infos[body].mass * (CRUSHING_WEIGHTS * weight + speed / rules->dt) +
                 CRUSHING_WEIGHTS * (vec_length(load->force) + vec_length(load->torque) / motion->radius);
    }
    return force;
}

static bool is_pushed(const Graph *graph, const Bodies *bodies, const Island *island)
{
    for (uint32_t id = bodies->kinematic ? island_first(bodies, island, FAMILY_CONTACT) : NONE; id != NONE;
         id = island_next(graph, bodies, FAMILY_CONTACT, id))
        if (constraint_is_driven(bodies, contact_at(graph, id)))
            return true;
    return false;
}

// Returns whether it had to yield.
static bool relieve(Manifold *manifold, float most, bool pushed)
{
    const float force = manifold_force(manifold);
    if (force <= most || (!pushed && manifold_separation(manifold) > -CRUSHED * manifold->size))
        return false;
    const float share = most / force;
    for (int i = 0; i < 4; i++)
        manifold->forces[i] *= share;
    manifold->friction_force = vec_scale(manifold->friction_force, share);
    manifold->mean_friction = vec_scale(manifold->mean_friction, share);
    return true;
}

static void relieve_island(const Graph *graph, const Bodies *bodies, Manifolds *manifolds, const Rules *rules,
                           Island *island)
{
    const bool pushed = is_pushed(graph, bodies, island);
    const float most = own_force(graph, bodies, rules, island);
    bool yielded = false;
    for (uint32_t id = island_first(bodies, island, FAMILY_CONTACT); id != NONE;
         id = island_next(graph, bodies, FAMILY_CONTACT, id))
        yielded |= relieve(&manifolds_in_play(manifolds)[id], most, pushed);
    if (yielded)
        island->strain.sag = island->strain.buckle = 0;
}

void relieve_crushed_contacts(Graph *graph, const Bodies *bodies, Manifolds *manifolds, const Rules *rules,
                              uint32_t begin, uint32_t end)
{
    for (uint32_t i = begin; i < end; i++) {
        Island *island = island_in_play(&graph->islands, graph->islands.awake.items[i]);
        if (island->flags & ISLAND_PINNED || (bodies->kinematic && island->flags & ISLAND_CRUSHED))
            release_pinned_bodies(graph, bodies, manifolds, rules, island);
        if (island->flags & ISLAND_CRUSHED)
            relieve_island(graph, bodies, manifolds, rules, island);
        island->flags &= ~(uint32_t)ISLAND_CRUSHED; // the step may be tried again
    }
}
