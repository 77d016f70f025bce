#include "physics/graph/pairs.h"

#include "physics/base/pages.h"
#include "physics/collision/collide_kernels.h"
#include "physics/constraints/joints.h"
#include "physics/graph/constraints.h"
#include "physics/graph/events.h"
#include "physics/graph/islands.h"

static bool has_sensor(const Bodies *bodies, uint32_t body)
{
    return body_flags(bodies, body) & BODY_SENSOR || bodies->poses[body].geometry->has_sensor;
}

static bool has_solid(const Bodies *bodies, uint32_t body)
{
    return !(body_flags(bodies, body) & BODY_SENSOR) && bodies->poses[body].geometry->has_solid;
}

// PAIR_SOLID and PAIR_SENSOR, as far as the two bodies' kinds allow.
static uint32_t ways_to_meet(const Bodies *bodies, uint32_t a, uint32_t b)
{
    const bool solid_a = has_solid(bodies, a), solid_b = has_solid(bodies, b);
    const bool dynamic = bodies->nodes[a].type == BODY_DYNAMIC || bodies->nodes[b].type == BODY_DYNAMIC;
    // A moving sensor would otherwise report the level itself all the time.
    const bool a_senses = has_sensor(bodies, a) && solid_b && bodies->nodes[b].type != BODY_STATIC;
    const bool b_senses = has_sensor(bodies, b) && solid_a && bodies->nodes[a].type != BODY_STATIC;
    return (dynamic && solid_a && solid_b ? PAIR_SOLID : 0) | (a_senses || b_senses ? PAIR_SENSOR : 0);
}

static uint32_t find_ignored(const Space *space, uint64_t key)
{
    uint32_t low = 0, high = space->ignored.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (space->ignored.items[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_ignored(const Space *space, uint32_t a, uint32_t b)
{
    if (!(body_flags(&space->bodies, a) & body_flags(&space->bodies, b) & BODY_IGNORES))
        return false;
    const uint32_t at = find_ignored(space, pair_key(a, b));
    return at < space->ignored.count && space->ignored.items[at] == pair_key(a, b);
}

bool pair_is_allowed(const Space *space, uint32_t a, uint32_t b)
{
    const Bodies *bodies = &space->bodies;
    const bool by_parts = bodies->poses[a].geometry->has_part_filters || bodies->poses[b].geometry->has_part_filters;
    return (by_parts || filters_collide(&bodies->infos[a].filter, &bodies->infos[b].filter)) &&
           ways_to_meet(bodies, a, b) && !is_ignored(space, a, b) && !joints_keep_apart(space, a, b);
}

// Walks both lists in step, so that the shorter one sets the cost.
static bool pair_exists(const Space *space, uint32_t a, uint32_t b)
{
    uint32_t of_a = space->bodies.nodes[a].first_pair, of_b = space->bodies.nodes[b].first_pair;
    for (; of_a != NONE && of_b != NONE; of_a = next_pair_entry(space, of_a), of_b = next_pair_entry(space, of_b)) {
        const Pair *first = &space->pairs.items[of_a / 2], *second = &space->pairs.items[of_b / 2];
        if (first->a == b || first->b == b || second->a == a || second->b == a)
            return true;
    }
    return false;
}

uint32_t pairs_screen(const Space *space, uint64_t *keys, uint32_t count)
{
    const BodyInfo *infos = space->bodies.infos;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t a = (uint32_t)(keys[i] >> 32), b = (uint32_t)keys[i];
        const bool may_exist =
            space->interrupted || infos[a].requeried_at == space->searches || infos[b].requeried_at == space->searches;
        if (pair_is_allowed(space, a, b) && !(may_exist && pair_exists(space, a, b)))
            keys[kept++] = keys[i];
    }
    return kept;
}

ALWAYS_INLINE void pair_activate(Space *space, uint32_t pair)
{
    space->active_pair_count += !bit_set_has(&space->active_pairs, pair);
    bit_set_add(&space->active_pairs, pair);
}

ALWAYS_INLINE void leave_active_set(Space *space, uint32_t pair)
{
    space->active_pair_count -= bit_set_has(&space->active_pairs, pair);
    bit_set_remove(&space->active_pairs, pair);
}

void pair_deactivate(Space *space, uint32_t pair)
{
    leave_active_set(space, pair);
    touch_pair(space, pair);
}

static bool comes_first(const Bodies *bodies, uint32_t a, uint32_t b)
{
    if (bodies->nodes[a].type != bodies->nodes[b].type)
        return bodies->nodes[a].type < bodies->nodes[b].type;
    return bodies->motions[a].radius >= bodies->motions[b].radius;
}

Pair pair_between(const Bodies *bodies, uint32_t body, uint32_t other)
{
    const uint32_t low = min_u32(body, other), high = max_u32(body, other);
    const uint32_t a = comes_first(bodies, low, high) ? low : high;
    return (Pair){.a = a, .b = low ^ high ^ a, .first_link = NONE, .test_class = PAIR_GENERAL};
}

void pairs_take_slots(Space *space, const uint64_t *keys, uint32_t count, PairListings *listings)
{
    uint32_t fresh = space->pairs.count;
    space->live_pairs += count;
    space->active_pair_count += count;
    space->pairs.count = space->pair_nodes.count = max_u32(space->pairs.count, space->live_pairs);
    bit_set_extend(&space->free_pairs, space->pairs.count);
    bit_set_extend(&space->active_pairs, space->pairs.count);

    const uint32_t reused = count - (space->pairs.count - fresh);
    for (uint32_t i = 0, id = 0; i < count; i++) {
        id = i < reused ? bit_set_next(&space->free_pairs, id) : fresh++;
        bit_set_remove(&space->free_pairs, id);
        bit_set_add(&space->active_pairs, id);
        listings->items[i] = (PairListing){id, {(uint32_t)(keys[i] >> 32), (uint32_t)keys[i]}};
    }
    listings->count = count;
}

static void fill_pair(Space *space, uint32_t id, uint32_t body, uint32_t other)
{
    const Bodies *bodies = &space->bodies;
    const uint32_t a = comes_first(bodies, body, other) ? body : other, b = body ^ other ^ a;
    const uint32_t ways = ways_to_meet(bodies, a, b);
    const bool special = (body_flags(bodies, a) | body_flags(bodies, b)) & BODY_SPECIAL_SURFACE;
    const PairClass test_class =
        ways == PAIR_SOLID ? pair_class(bodies->poses[a].geometry, bodies->poses[b].geometry) : PAIR_GENERAL;
    space->pairs.items[id] = (Pair){.a = a,
                                    .b = b,
                                    .first_link = NONE,
                                    .flags = (uint16_t)(ways | PAIR_STALE | (special ? PAIR_SPECIAL : 0)),
                                    .test_class = (uint8_t)test_class};
    space->pair_nodes.items[id].cache = 0;
}

// GCC deletes calls to a function that only prefetches, unless it is inlined first.
ALWAYS_INLINE void prefetch_for_creation(const Bodies *bodies, uint32_t body)
{
    __builtin_prefetch(&bodies->nodes[body]);
    __builtin_prefetch(&bodies->poses[body]);
    __builtin_prefetch(&bodies->motions[body]);
    __builtin_prefetch(&bodies->responses[body].flags);
}

void pairs_fill(Space *space, const PairListing *listings, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const PairListing *ahead = &listings[min_u32(i + 6, count - 1)];
        prefetch_for_creation(&space->bodies, ahead->bodies[0]);
        prefetch_for_creation(&space->bodies, ahead->bodies[1]);
        fill_pair(space, listings[i].pair, listings[i].bodies[0], listings[i].bodies[1]);
    }
}

void pair_add_link(Space *space, Pair *pair)
{
    const uint32_t id = link_take_slot(&space->links[LINK_CONTACT]);
    space->manifolds.count = space->links[LINK_CONTACT].slots.count;
    link_attach(space, LINK_CONTACT, id, pair->a, pair->b, KIND_PATCH);
    Link *link = contact_link(space, id);
    link->state = LINK_BLANK;
    link->next_in_pair = pair->first_link;
    pair->first_link = id;
    pair->link_count++;
}

void pair_remove_links(Space *space, Pair *pair, uint32_t keep)
{
    for (uint32_t *from = &pair->first_link; *from != NONE; keep >>= 1) {
        const uint32_t id = *from;
        if (keep & 1) {
            from = &contact_link(space, id)->next_in_pair;
            continue;
        }
        *from = contact_link(space, id)->next_in_pair;
        link_detach(space, LINK_CONTACT, id);
        link_free_slot(&space->links[LINK_CONTACT], id);
        pair->link_count--;
    }
}

ALWAYS_INLINE void free_slot(Space *space, uint32_t id)
{
    leave_active_set(space, id);
    space->live_pairs--;
    bit_set_add(&space->free_pairs, id);
}

void pair_destroy(Space *space, uint32_t id)
{
    Pair *pair = &space->pairs.items[id];
    if (pair->flags & PAIR_TOUCHING)
        notice_raise(space, NOTICE_CONTACT_END, pair->a, pair->b);
    if (pair->flags & PAIR_INSIDE_A)
        notice_raise(space, NOTICE_SENSOR_LEAVE, pair->a, pair->b);
    if (pair->flags & PAIR_INSIDE_B)
        notice_raise(space, NOTICE_SENSOR_LEAVE, pair->b, pair->a);
    pair_remove_links(space, pair, 0);
    pair_delist(space, id);
    free_slot(space, id);
}

void pairs_free_slots(Space *space, const PairListings *listings)
{
    for (uint32_t i = 0; i < listings->count; i++)
        free_slot(space, listings->items[i].pair);
}

void body_activate_pairs(Space *space, uint32_t body)
{
    for (uint32_t entry = space->bodies.nodes[body].first_pair; entry != NONE; entry = next_pair_entry(space, entry))
        pair_activate(space, entry / 2);
}

void body_destroy_pairs(Space *space, uint32_t body)
{
    while (space->bodies.nodes[body].first_pair != NONE)
        pair_destroy(space, space->bodies.nodes[body].first_pair / 2);
}

void body_wake_touching(Space *space, uint32_t body)
{
    for (uint32_t entry = space->bodies.nodes[body].first_pair; entry != NONE; entry = next_pair_entry(space, entry))
        if (space->pairs.items[entry / 2].link_count)
            body_wake(space, space->pairs.items[entry / 2].b);
    body_wake_joined(space, body);
}

void body_disturb_pairs(Space *space, uint32_t body)
{
    for (uint32_t entry = space->bodies.nodes[body].first_pair; entry != NONE; entry = next_pair_entry(space, entry)) {
        space->pairs.items[entry / 2].flags |= PAIR_STALE;
        pair_activate(space, entry / 2);
    }
    body_wake_touching(space, body);
}

void body_refilter_pairs(Space *space, uint32_t body)
{
    if (!body_has_proxy(space, body))
        return;
    for (uint32_t entry = space->bodies.nodes[body].first_pair; entry != NONE;) {
        const uint32_t id = entry / 2;
        entry = next_pair_entry(space, entry);
        if (!pair_is_allowed(space, space->pairs.items[id].a, space->pairs.items[id].b))
            pair_destroy(space, id);
    }
    broadphase_remove(space->broadphase, body);
    broadphase_add(space->broadphase, body, body_fat_box(&space->bodies.boxes[body]), body_layer(space, body));
    space->bodies.infos[body].requeried_at = space->searches;
    touch_traits(space, body);
}

bool bodies_set_ignored(Space *space, Heap *heap, uint32_t a, uint32_t b, bool ignore)
{
    if (is_ignored(space, a, b) == ignore)
        return true;
    if (ignore && !ARRAY_RESERVE(heap, space->ignored, space->ignored.count + 1))
        return false;
    const uint32_t at = find_ignored(space, pair_key(a, b));
    uint64_t *keys = space->ignored.items;
    if (ignore) {
        memmove(keys + at + 1, keys + at, (space->ignored.count++ - at) * sizeof *keys);
        keys[at] = pair_key(a, b);
        space->bodies.responses[a].flags |= BODY_IGNORES;
        space->bodies.responses[b].flags |= BODY_IGNORES;
    } else {
        memmove(keys + at, keys + at + 1, (--space->ignored.count - at) * sizeof *keys);
    }
    body_refilter_pairs(space, comes_first(&space->bodies, a, b) ? b : a);
    return true;
}

void body_forget_ignored(Space *space, uint32_t body)
{
    if (!(body_flags(&space->bodies, body) & BODY_IGNORES))
        return;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < space->ignored.count; i++) {
        const uint64_t key = space->ignored.items[i];
        if (key >> 32 != body && (uint32_t)key != body)
            space->ignored.items[kept++] = key;
    }
    space->ignored.count = kept;
}
