#include "physics/constraints/contact/touches.h"

#include "physics/bodies/margins.h"
#include "physics/constraints/contact/response.h"

// A point that bears a load has hit already. One that does not lands faster than it starts the step, by what it gains
// over the gap. Whether it does land is told by the contact's impulse, unless another point gives that.
static float landing_speed(const Bodies *bodies, const Rules *rules, const Pair *pair, const Manifold *manifold)
{
    const float weights = bodies->dynamics[pair->a].gravity_factor - bodies->dynamics[pair->b].gravity_factor;
    const float pull = weights * vec_dot(rules->gravity, manifold->normal), dt = rules->dt;
    float fastest = 0;
    for (uint32_t i = 0; i < manifold_point_count(manifold); i++) {
        const float closing = closing_at(bodies, pair, manifold_point(manifold, i), manifold->normal);
        const float gap = manifold->separations[i];
        if (manifold->forces[i] == 0 && closing > 0 &&
            (manifold_force(manifold) == 0 || (closing + pull * dt) * dt > gap))
            fastest = max_float(fastest, sqrtf(max_float(closing * closing + 2 * pull * gap, 0)));
    }
    return fastest;
}

static float sliding_speed(const Bodies *bodies, const Pair *pair, const Constraint *contact, const Manifold *manifold)
{
    const Vec3 velocity = velocity_against(bodies, pair, manifold->arm_b);
    const bool has_belt = contact->kernel == KERNEL_RICH;
    const float along = vec_dot(velocity, manifold->tangent) + (has_belt ? manifold->belt[0] : 0),
                across = vec_dot(velocity, vec_cross(manifold->normal, manifold->tangent)) +
                         (has_belt ? manifold->belt[1] : 0);
    return sqrtf(square(along) + square(across));
}

void foresee_hits(const Graph *graph, const Bodies *bodies, Manifolds *manifolds, const Rules *rules, const Pair *pair)
{
    if (!pair_is_watched(bodies, pair, BODY_HIT_EVENTS))
        return;
    for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair) {
        Manifold *manifold = &manifolds_in_play(manifolds)[id];
        if (contact_at(graph, id)->state & CONTACT_MUTED)
            continue;
        const Blow blow = contact_blow(contact_at(graph, id), manifold);
        const float speed = landing_speed(bodies, rules, pair, manifold);
        if (blow.impulse > 0 && blow.approach_speed > speed)
            continue;
        manifold->approach_speed = speed;
        manifold->sliding_speed = sliding_speed(bodies, pair, contact_at(graph, id), manifold);
    }
}

void watch_contacts(const Graph *graph, const Bodies *bodies, Manifolds *manifolds, const Rules *rules)
{
    const Pairs *pairs = &graph->pairs;
    for (uint32_t at = bodies->watchers || graph->events.open ? next_active_pair(pairs, 0) : NONE; at != NONE;
         at = next_active_pair(pairs, at + 1)) {
        const Pair *pair = &pairs->slots.items[at];
        if (!(pair->flags & PAIR_TOUCHING) && !pair_is_watched(bodies, pair, BODY_CONTACT_EVENTS | BODY_HIT_EVENTS))
            continue;
        for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair)
            contact_set_blow(contact_at(graph, id), &manifolds_in_play(manifolds)[id], (Blow){0});
        if (pair->contact_count && graph->islands.slots.items[bodies->nodes[pair->b].island].short_steps == 1)
            foresee_hits(graph, bodies, manifolds, rules, pair);
    }
}

float impulse_to_come(const Bodies *bodies, const Pair *pair, const Manifold *manifold)
{
    const Vec3 normal = manifold->normal;
    const float closing = manifold_force(manifold) > 0 ? closing_at(bodies, pair, manifold->arm_b, normal) : 0;
    return max_float(closing, 0) * contact_mass(bodies, pair, manifold);
}

static bool is_touching(const Graph *graph, const Manifolds *manifolds, const Pair *pair)
{
    const float share = pair->flags & PAIR_TOUCHING ? TOUCH_ENDS : TOUCH_BEGINS;
    for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair) {
        const Constraint *contact = contact_at(graph, id);
        const Manifold *manifold = &manifolds->items[id];
        const bool closed =
            manifold_force(manifold) > 0 || manifold_separation(manifold) < share * contact_margin(manifold->size);
        if (contact_blow(contact, manifold).impulse > 0 || (closed && !(contact->state & CONTACT_MUTED)))
            return true;
    }
    return false;
}

void report_touch(Graph *graph, const Bodies *bodies, const Manifolds *manifolds, Pair *pair)
{
    const bool was = pair->flags & PAIR_TOUCHING;
    if ((!was && !pair_is_watched(bodies, pair, BODY_CONTACT_EVENTS)) || is_touching(graph, manifolds, pair) == was)
        return;
    if (was) {
        pair_end_touch(graph, bodies, pair);
        return;
    }
    pair->flags |= PAIR_TOUCHING;
    event_raise(&graph->events, bodies, EVENT_CONTACT_BEGIN, pair->a, pair->b);
}

void report_touches(Graph *graph, const Bodies *bodies, const Manifolds *manifolds)
{
    Pairs *pairs = &graph->pairs;
    if (!bodies->watchers && !graph->events.open)
        return;
    for (uint32_t id = next_active_pair(pairs, 0); id != NONE; id = next_active_pair(pairs, id + 1))
        report_touch(graph, bodies, manifolds, pair_in_play(pairs, id));
}

uint32_t count_watched_contacts(const Pairs *pairs, const Bodies *bodies)
{
    if (!bodies->watchers)
        return 0;
    uint32_t count = 0;
    for (uint32_t id = next_active_pair(pairs, 0); id != NONE; id = next_active_pair(pairs, id + 1))
        count += pair_is_watched(bodies, &pairs->slots.items[id], BODY_CONTACT_EVENTS | BODY_HIT_EVENTS);
    return count;
}
