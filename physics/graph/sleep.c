#include "physics/graph/sleep.h"

void body_wake(Graph *graph, Bodies *bodies, uint32_t body)
{
    const uint32_t id = bodies->nodes[body].island;
    if (id == NONE)
        return;
    island_wake(graph, bodies, id);
    Island *island = island_in_play(&graph->islands, id);
    island->quiet_time = island->tremble_time = 0;
}

void joint_wake(Graph *graph, Bodies *bodies, uint32_t joint)
{
    if (joint_constraint(graph, joint)->b != NONE)
        body_wake(graph, bodies, joint_constraint(graph, joint)->b);
}

void body_wake_touching(Graph *graph, Bodies *bodies, uint32_t body)
{
    const Pairs *pairs = &graph->pairs;
    for (uint32_t entry = bodies->nodes[body].first_pair; entry != NONE; entry = next_pair_entry(pairs, entry))
        if (pairs->slots.items[entry / 2].contact_count)
            body_wake(graph, bodies, pairs->slots.items[entry / 2].b);
    for (uint32_t entry = bodies->infos[body].first_joint; entry != NONE;
         entry = next_joint_entry(&graph->joints, entry))
        joint_wake(graph, bodies, entry / 2);
}

void body_put_to_sleep(Graph *graph, Bodies *bodies, uint32_t body)
{
    const BodyNode *nodes = bodies->nodes;
    const Island *island = &graph->islands.slots.items[nodes[body].island];
    Pairs *pairs = &graph->pairs;
    if (!island_is_awake(island))
        return;
    // Sleep forgets the last move, which may have been a long one that clearances and sensors have yet to see.
    for (uint32_t member = island->first_body; member != NONE; member = nodes[member].next)
        for (uint32_t entry = nodes[member].first_pair; entry != NONE; entry = next_pair_entry(pairs, entry))
            if (!pairs->slots.items[entry / 2].contact_count)
                pair_in_play(pairs, entry / 2)->flags |= PAIR_STALE;
    island_sleep(graph, bodies, nodes[body].island);
}

static bool is_carried(const Graph *graph, const Bodies *bodies, uint32_t body)
{
    for (int family = 0; family < FAMILIES; family++) {
        const Constraint *slots = graph->constraints[family].slots.items;
        for (uint32_t id = bodies->nodes[body].first_constraint[family]; id != NONE; id = slots[id].next_owned)
            if (constraint_is_driven(bodies, &slots[id]))
                return true;
    }
    return false;
}

void wake_carried_sleepers(Graph *graph, Bodies *bodies)
{
    for (uint32_t i = 0; bodies->kinematic && i < bodies->noted.count; i++) {
        const uint32_t body = bodies->noted.items[i];
        if (!(bodies->marks[body] & MARK_AWAKE) && is_carried(graph, bodies, body))
            body_wake(graph, bodies, body);
    }
}

void report_sleep_changes(Events *events, Bodies *bodies)
{
    for (uint32_t i = 0; i < bodies->noted.count; i++) {
        const uint32_t body = bodies->noted.items[i];
        body_clear_load(bodies, body); // the solver has not, if it slept
        uint32_t *flags = &write_dynamics(bodies, body)->flags;
        *write_marks(bodies, body) &= (uint8_t) ~(MARK_NOTED | MARK_ROUSED);
        const bool asleep = body_is_asleep(bodies, body);
        *flags &= ~(uint32_t)BODY_FRESH;
        if (!body_is_live(bodies, body) || !asleep == !(*flags & BODY_REPORTED_ASLEEP))
            continue;
        *flags ^= BODY_REPORTED_ASLEEP;
        if (*flags & BODY_SLEEP_EVENTS)
            event_raise(events, bodies, asleep ? EVENT_SLEEP : EVENT_WAKE, body, NONE);
    }
    bodies->noted.count = 0;
}
