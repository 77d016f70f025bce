#include "physics/graph/pair_filter.h"

#include "physics/bodies/level.h"

static bool has_solid(const Bodies *bodies, uint32_t body)
{
    return !(body_flags(bodies, body) & BODY_SENSOR) && bodies->poses[body].geometry->has_solid;
}

static bool meets_every_type(const Bodies *bodies, uint32_t body)
{
    return body_outward_type(bodies, body) == BODY_DYNAMIC || body_flags(bodies, body) & BODY_BRACED;
}

// A moving sensor would otherwise report the level itself all the time.
bool body_senses(const Bodies *bodies, uint32_t sensor, uint32_t visitor)
{
    return body_has_sensor(bodies, sensor) && has_solid(bodies, visitor) && bodies->nodes[visitor].type != BODY_STATIC;
}

uint32_t ways_to_meet(const Bodies *bodies, uint32_t a, uint32_t b)
{
    const bool dynamic = meets_every_type(bodies, a) || meets_every_type(bodies, b);
    return (dynamic && has_solid(bodies, a) && has_solid(bodies, b) ? PAIR_SOLID : 0) |
           (body_senses(bodies, a, b) || body_senses(bodies, b, a) ? PAIR_SENSOR : 0);
}

static uint32_t find_ignored(const Pairs *pairs, uint64_t key)
{
    uint32_t low = 0, high = pairs->ignored.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (pairs->ignored.items[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool pair_is_ignored(const Pairs *pairs, const Bodies *bodies, uint32_t a, uint32_t b)
{
    if (!(body_flags(bodies, a) & body_flags(bodies, b) & BODY_IGNORES))
        return false;
    const uint32_t at = find_ignored(pairs, pair_key(a, b));
    return at < pairs->ignored.count && pairs->ignored.items[at] == pair_key(a, b);
}

bool pair_is_allowed(const Graph *graph, const Bodies *bodies, uint32_t a, uint32_t b)
{
    const bool by_parts = bodies->poses[a].geometry->has_part_filters || bodies->poses[b].geometry->has_part_filters;
    return (by_parts || filters_collide(&bodies->infos[a].filter, &bodies->infos[b].filter)) &&
           ways_to_meet(bodies, a, b) && !pair_is_ignored(&graph->pairs, bodies, a, b) &&
           !joints_keep_apart(&graph->joints, bodies, a, b);
}

// Walks both lists in step, so that the shorter one sets the cost.
uint32_t find_pair(const Pairs *pairs, const Bodies *bodies, uint32_t a, uint32_t b)
{
    uint32_t of_a = bodies->nodes[a].first_pair, of_b = bodies->nodes[b].first_pair;
    for (; of_a != NONE && of_b != NONE; of_a = next_pair_entry(pairs, of_a), of_b = next_pair_entry(pairs, of_b)) {
        const Pair *first = &pairs->slots.items[of_a / 2], *second = &pairs->slots.items[of_b / 2];
        if (first->a == b || first->b == b)
            return of_a / 2;
        if (second->a == a || second->b == a)
            return of_b / 2;
    }
    return NONE;
}

uint32_t pairs_screen(const Graph *graph, const Bodies *bodies, uint64_t *keys, uint32_t count)
{
    const Pairs *pairs = &graph->pairs;
    const BodyInfo *infos = bodies->infos;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t a = (uint32_t)(keys[i] >> 32), b = (uint32_t)keys[i];
        const bool may_exist =
            pairs->interrupted || infos[a].requeried_at == pairs->searches || infos[b].requeried_at == pairs->searches;
        if (pair_is_allowed(graph, bodies, a, b) && !(may_exist && find_pair(pairs, bodies, a, b) != NONE))
            keys[kept++] = keys[i];
    }
    return kept;
}

void body_refilter_pairs(Graph *graph, Bodies *bodies, uint32_t body)
{
    if (!body_has_proxy(bodies, body))
        return;
    const Pairs *pairs = &graph->pairs;
    for (uint32_t entry = bodies->nodes[body].first_pair; entry != NONE;) {
        const uint32_t id = entry / 2;
        entry = next_pair_entry(pairs, entry);
        if (!pair_is_allowed(graph, bodies, pairs->slots.items[id].a, pairs->slots.items[id].b))
            pair_destroy(graph, bodies, id);
        else
            pair_reclassify(graph, bodies, id);
    }
    broadphase_remove(graph->broadphase, body);
    broadphase_add(graph->broadphase, body, body_fat_box(&bodies->boxes[body]), body_layer(bodies, body));
    write_info(bodies, body)->requeried_at = pairs->searches;
}

void bodies_refilter_pair(Graph *graph, Bodies *bodies, uint32_t a, uint32_t b)
{
    if (a == NONE || b == NONE || !body_has_proxy(bodies, a) || !body_has_proxy(bodies, b))
        return;
    if (pair_is_allowed(graph, bodies, a, b)) {
        body_refilter_pairs(graph, bodies, body_is_dynamic(bodies, b) ? b : a);
        return;
    }
    const uint32_t pair = find_pair(&graph->pairs, bodies, a, b);
    if (pair != NONE)
        pair_destroy(graph, bodies, pair);
}

static bool key_names(uint64_t key, uint32_t body)
{
    return key >> 32 == body || (uint32_t)key == body;
}

// Other bodies may keep the flag after their last pair, but it would tie a level body to the state for good.
static void untie_if_last(const KeyArray *ignored, Bodies *bodies, uint32_t body, uint64_t leaving)
{
    if (body < bodies->slots || !body_is_live(bodies, body))
        return;
    for (uint32_t i = 0; i < ignored->count; i++)
        if (ignored->items[i] != leaving && key_names(ignored->items[i], body))
            return;
    level_stop_ignoring(bodies, body);
}

static void insert_ignored(Pairs *pairs, Bodies *bodies, uint32_t a, uint32_t b)
{
    const uint32_t at = find_ignored(pairs, pair_key(a, b));
    uint64_t *keys = pairs->ignored.items;
    ASSERT(pairs->ignored.count < pairs->ignored.capacity);
    memmove(keys + at + 1, keys + at, (pairs->ignored.count++ - at) * sizeof *keys);
    keys[at] = pair_key(a, b);
    write_dynamics(bodies, a)->flags |= BODY_IGNORES;
    write_dynamics(bodies, b)->flags |= BODY_IGNORES;
}

void bodies_set_ignored(Graph *graph, Bodies *bodies, uint32_t a, uint32_t b, bool ignore)
{
    KeyArray *ignored = &graph->pairs.ignored;
    if (pair_is_ignored(&graph->pairs, bodies, a, b) == ignore)
        return;
    if (ignore) {
        insert_ignored(&graph->pairs, bodies, a, b);
    } else {
        const uint32_t at = find_ignored(&graph->pairs, pair_key(a, b));
        uint64_t *keys = ignored->items;
        memmove(keys + at, keys + at + 1, (--ignored->count - at) * sizeof *keys);
        untie_if_last(ignored, bodies, a, pair_key(a, b));
        untie_if_last(ignored, bodies, b, pair_key(a, b));
    }
    body_refilter_pairs(graph, bodies, pair_between(bodies, a, b).b);
}

// A new key may shift the one at hand to the next place, where it is met again.
void body_inherit_ignored(Graph *graph, Bodies *bodies, uint32_t body, uint32_t parent)
{
    Pairs *pairs = &graph->pairs;
    for (uint32_t i = 0; body_flags(bodies, parent) & BODY_IGNORES && i < pairs->ignored.count; i++) {
        const uint64_t key = pairs->ignored.items[i];
        const uint32_t other = (uint32_t)(key >> 32) ^ (uint32_t)key ^ parent;
        if (key_names(key, parent) && !pair_is_ignored(pairs, bodies, body, other))
            insert_ignored(pairs, bodies, body, other);
    }
}

void body_forget_ignored(Pairs *pairs, Bodies *bodies, uint32_t body)
{
    if (!(body_flags(bodies, body) & BODY_IGNORES))
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pairs->ignored.count; i++) {
        const uint64_t key = pairs->ignored.items[i];
        if (key_names(key, body))
            untie_if_last(&pairs->ignored, bodies, (uint32_t)(key >> 32) ^ (uint32_t)key ^ body, key);
        else
            pairs->ignored.items[kept++] = key;
    }
    pairs->ignored.count = kept;
}
