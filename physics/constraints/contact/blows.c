#include "physics/constraints/contact/blows.h"

#include "physics/graph/island_walk.h"
#include "physics/tuning.h"

typedef struct WorstBlow {
    float harm;     // speed squared, over the lighter body's mass and the smaller one's width squared
    float approach; // m/s
    Vec3 ground;    // m/s of what is hit, unless that is dynamic
    const Constraint *contact;
} WorstBlow;

// 1/kg. What is behind a body with joints hangs from them, and they ask for substeps of their own.
static float lightness_of(const Bodies *bodies, uint32_t body)
{
    return body_flags(bodies, body) & BODY_JOINED ? 0 : bodies->dynamics[body].inverse_mass;
}

// m/s at which the two centres close in along the normal.
static float approach_of(const Bodies *bodies, const Constraint *contact, const Manifold *manifold)
{
    const BodyMotion *a = &bodies->motions[contact->a], *b = &bodies->motions[contact->b];
    return vec_dot(vec_sub(a->velocity, b->velocity), manifold->normal);
}

static WorstBlow worst_blow(const Graph *graph, const Bodies *bodies, const Manifolds *manifolds, const Island *island,
                            float dt)
{
    WorstBlow worst = {0};
    for (uint32_t id = island_first(bodies, island, FAMILY_CONTACT); id != NONE;
         id = island_next(graph, bodies, FAMILY_CONTACT, id)) {
        const Constraint *contact = contact_at(graph, id);
        const Manifold *manifold = &manifolds->items[id];
        const Vec3 a = bodies->motions[contact->a].velocity;
        const float approach = approach_of(bodies, contact, manifold);
        const float lightness = max_float(lightness_of(bodies, contact->a), lightness_of(bodies, contact->b));
        const float harm = lightness * square(approach / (2 * manifold->size));
        if (approach > IMPACT_SPEED && harm > worst.harm && !(contact->state & CONTACT_MUTED) &&
            manifold_separation(manifold) < 2 * approach * dt)
            worst = (WorstBlow){harm, approach, contact->a_type == BODY_DYNAMIC ? vec_splat(0) : a, contact};
    }
    return worst;
}

// Whether it has anywhere to go on to. Two bodies alone stop each other within one substep.
static bool meets_a_chain(const Graph *graph, const Bodies *bodies, const Manifolds *manifolds, const Island *island,
                          const WorstBlow *blow, float dt)
{
    for (uint32_t id = island_first(bodies, island, FAMILY_CONTACT); id != NONE;
         id = island_next(graph, bodies, FAMILY_CONTACT, id)) {
        const Constraint *contact = contact_at(graph, id);
        const Manifold *manifold = &manifolds->items[id];
        const float parting = max_float(-approach_of(bodies, contact, manifold), 0) * dt;
        if ((contact->a != blow->contact->a || contact->b != blow->contact->b) &&
            manifold_separation(manifold) + parting < CHAIN_GAP * manifold->size)
            return true;
    }
    return island->constraints[FAMILY_JOINT];
}

// kg that come on at the blow's speed; a slower body counts by its share of the energy.
static float mass_behind(const Bodies *bodies, const Island *island, const WorstBlow *blow)
{
    float mass = 0;
    for (uint32_t body = island->first_body; body != NONE; body = bodies->nodes[body].next) {
        const float speed_squared = vec_length_squared(vec_sub(bodies->motions[body].velocity, blow->ground));
        mass +=
            inverse_or_zero(bodies->dynamics[body].inverse_mass) * min_float(speed_squared / square(blow->approach), 1);
    }
    return mass;
}

void foresee_blows(Graph *graph, const Bodies *bodies, const Manifolds *manifolds, const Rules *rules, uint32_t begin,
                   uint32_t end)
{
    for (uint32_t i = begin; i < end; i++) {
        Island *island = island_in_play(&graph->islands, graph->islands.awake.items[i]);
        const bool hit = island->flags & ISLAND_HIT;
        island->flags &= ~(uint32_t)ISLAND_HIT;
        if (!hit || island->bodies < 2 || island_constraints(island) > LARGEST_HIT_ISLAND)
            continue;
        const WorstBlow blow = worst_blow(graph, bodies, manifolds, island, rules->dt);
        if (blow.harm > 0 && meets_a_chain(graph, bodies, manifolds, island, &blow, rules->dt))
            island->strain.sag = max_float(
                island->strain.sag, min_float(BLOW_STRAIN * blow.harm * mass_behind(bodies, island, &blow), 1e30f));
    }
}
