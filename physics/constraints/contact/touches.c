#include "physics/constraints/contact/touches.h"

#include "physics/bodies/margins.h"

static uint32_t flags_of_both(const Bodies *bodies, const Pair *pair)
{
    return body_flags(bodies, pair->a) | body_flags(bodies, pair->b);
}

static bool is_touching(const Graph *graph, const Manifolds *manifolds, const Pair *pair)
{
    const float share = pair->flags & PAIR_TOUCHING ? TOUCH_ENDS : TOUCH_BEGINS;
    for (uint32_t id = pair->first_contact; id != NONE; id = contact_at(graph, id)->next_in_pair) {
        const Constraint *contact = contact_at(graph, id);
        const Manifold *manifold = &manifolds->items[id];
        if (contact->state & CONTACT_MUTED)
            continue;
        if (manifold_force(manifold) > 0 || (contact->kernel == KERNEL_RICH && manifold->impulse > 0) ||
            manifold_separation(manifold) < share * contact_margin(manifold->size))
            return true;
    }
    return false;
}

void report_touches(Graph *graph, const Bodies *bodies, const Manifolds *manifolds)
{
    Pairs *pairs = &graph->pairs;
    if (!bodies->watchers && !graph->events.open)
        return;
    for (uint32_t id = next_active_pair(pairs, 0); id != NONE; id = next_active_pair(pairs, id + 1)) {
        Pair *pair = pair_in_play(pairs, id);
        const bool was = pair->flags & PAIR_TOUCHING;
        if (!was && (pair->first_contact == NONE || !(flags_of_both(bodies, pair) & BODY_CONTACT_EVENTS)))
            continue;
        if (is_touching(graph, manifolds, pair) == was)
            continue;
        pair->flags ^= PAIR_TOUCHING;
        event_raise(&graph->events, bodies, was ? EVENT_CONTACT_END : EVENT_CONTACT_BEGIN, pair->a, pair->b);
    }
}

uint32_t count_watched_contacts(const Pairs *pairs, const Bodies *bodies)
{
    if (!bodies->watchers)
        return 0;
    uint32_t count = 0;
    for (uint32_t id = next_active_pair(pairs, 0); id != NONE; id = next_active_pair(pairs, id + 1)) {
        const Pair *pair = &pairs->slots.items[id];
        count += pair->contact_count && flags_of_both(bodies, pair) & (BODY_CONTACT_EVENTS | BODY_HIT_EVENTS);
    }
    return count;
}
