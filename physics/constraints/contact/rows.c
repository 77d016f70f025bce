#include "physics/constraints/contact/rows.h"

#include "physics/constraints/contact/response.h"

// The pair's manifold, if it is between two dynamic bodies that bounce; else null.
static const Manifold *elastic_manifold(const Graph *graph, const Manifolds *manifolds, const Pair *pair)
{
    if (!pair->contact_count)
        return NULL;
    const Constraint *contact = contact_at(graph, pair->first_contact);
    const Manifold *manifold = &manifolds->items[pair->first_contact];
    const bool solved = contact->kernel == KERNEL_RICH && !(contact->state & CONTACT_UNSOLVED);
    return solved && contact->a_type == BODY_DYNAMIC && manifold->restitution > 0 ? manifold : NULL;
}

// Whether the body has an elastic contact on the side that `outward` points to.
static bool row_goes_on(const Graph *graph, const Bodies *bodies, const Manifolds *manifolds, uint32_t body,
                        Vec3 outward)
{
    const Pairs *pairs = &graph->pairs;
    for (uint32_t entry = bodies->nodes[body].first_pair; entry != NONE; entry = next_pair_entry(pairs, entry)) {
        const Pair *pair = &pairs->slots.items[entry / 2];
        const Manifold *manifold = elastic_manifold(graph, manifolds, pair);
        if (manifold && vec_dot(manifold->normal, outward) * (pair->a == body ? 1.0f : -1.0f) > ROW_COSINE)
            return true;
    }
    return false;
}

float impact_in_row(const Graph *graph, const Bodies *bodies, const Manifolds *manifolds, const Rules *rules,
                    const Pair *pair)
{
    const Manifold *manifold = elastic_manifold(graph, manifolds, pair);
    if (!manifold)
        return 0;
    const float closing = closing_at(bodies, pair, manifold->arm_b, manifold->normal);
    if (closing <= rules->bounce_speed || closing * rules->dt <= manifold_separation(manifold))
        return 0;
    const bool in_row = row_goes_on(graph, bodies, manifolds, pair->b, manifold->normal) ||
                        row_goes_on(graph, bodies, manifolds, pair->a, vec_negate(manifold->normal));
    return in_row ? closing : 0;
}

static void push(Bodies *bodies, uint32_t body, Vec3 arm, Vec3 impulse)
{
    BodyMotion *motion = &bodies_in_play(bodies).motions[body];
    const Vec3 free = without_locked(impulse, body_flags(bodies, body), BODY_LOCK_X);
    motion->velocity = vec_add_scaled(motion->velocity, free, bodies->dynamics[body].inverse_mass);
    motion->spin = vec_add(motion->spin, body_apply_inverse_inertia(bodies, body, vec_cross(arm, impulse)));
}

static void bounce(Bodies *bodies, const Pair *pair, Manifold *manifold, float closing)
{
    const float impulse = (1 + manifold->restitution) * closing * contact_mass(bodies, pair, manifold);
    push(bodies, pair->a, manifold->arm_a, vec_scale(manifold->normal, -impulse));
    push(bodies, pair->b, manifold->arm_b, vec_scale(manifold->normal, impulse));
    manifold->impulse += impulse;
    manifold->approach_speed = max_float(manifold->approach_speed, closing);
}

static bool bounce_once(const Graph *graph, Bodies *bodies, Manifolds *manifolds, const Rules *rules,
                        const Island *island)
{
    const Pairs *pairs = &graph->pairs;
    bool bounced = false;
    for (uint32_t body = island->first_body; body != NONE; body = bodies->nodes[body].next) {
        const uint32_t first = body_flags(bodies, body) & BODY_SPECIAL_SURFACE ? bodies->nodes[body].first_pair : NONE;
        for (uint32_t entry = first; entry != NONE; entry = next_pair_entry(pairs, entry)) {
            const Pair *pair = &pairs->slots.items[entry / 2];
            const float closing = impact_in_row(graph, bodies, manifolds, rules, pair);
            if (closing > 0)
                bounce(bodies, pair, &manifolds_in_play(manifolds)[pair->first_contact], closing);
            bounced |= closing > 0;
        }
    }
    return bounced;
}

void bounce_along_rows(const Graph *graph, Bodies *bodies, Manifolds *manifolds, const Rules *rules,
                       const Island *island)
{
    int round = 0;
    while (round < MOST_BOUNCE_ROUNDS && bounce_once(graph, bodies, manifolds, rules, island))
        round++;
}
