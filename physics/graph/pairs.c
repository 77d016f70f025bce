#include "physics/collision/collide_kernels.h"
#include "physics/graph/pair_filter.h"
#include "physics/graph/pair_lists.h"
#include "physics/graph/visits.h"

bool pairs_reserve(Pairs *pairs, Heap *heap, size_t count)
{
    return ARRAY_RESERVE(heap, pairs->slots, count) && ARRAY_RESERVE(heap, pairs->nodes, count) &&
           bit_set_reserve(&pairs->free, heap, pairs->slots.capacity) &&
           bit_set_reserve(&pairs->active, heap, pairs->slots.capacity);
}

void pairs_release(Pairs *pairs, Heap *heap)
{
    ARRAY_RELEASE(heap, pairs->slots);
    ARRAY_RELEASE(heap, pairs->nodes);
    bit_set_release(&pairs->free, heap);
    bit_set_release(&pairs->active, heap);
    ARRAY_RELEASE(heap, pairs->ignored);
    ARRAY_RELEASE(heap, pairs->pages.stamps);
    ARRAY_RELEASE(heap, pairs->node_pages.stamps);
}

ALWAYS_INLINE void activate(Pairs *pairs, uint32_t id)
{
    pairs->active_count += !bit_set_has(&pairs->active, id);
    bit_set_add(&pairs->active, id);
}

ALWAYS_INLINE void leave_active_set(Pairs *pairs, uint32_t id)
{
    pairs->active_count -= bit_set_has(&pairs->active, id);
    bit_set_remove(&pairs->active, id);
}

void pair_mark_with_contacts(Graph *graph, uint32_t id)
{
    Pages *contact_pages = &graph->constraints[FAMILY_CONTACT].pages;
    pages_mark(&graph->pairs.pages, id);
    if (!pages_are_kept(contact_pages))
        return;
    for (uint32_t contact = graph->pairs.slots.items[id].first_contact; contact != NONE;
         contact = contact_at(graph, contact)->next_in_pair)
        pages_mark(contact_pages, contact);
}

void pair_deactivate(Graph *graph, uint32_t id)
{
    leave_active_set(&graph->pairs, id);
    pair_mark_with_contacts(graph, id);
}

static bool comes_first(const Bodies *bodies, uint32_t a, uint32_t b)
{
    if (bodies->nodes[a].type != bodies->nodes[b].type)
        return bodies->nodes[a].type < bodies->nodes[b].type;
    if (body_outward_type(bodies, a) != body_outward_type(bodies, b))
        return body_outward_type(bodies, a) < body_outward_type(bodies, b);
    return bodies->motions[a].radius >= bodies->motions[b].radius;
}

Pair pair_between(const Bodies *bodies, uint32_t body, uint32_t other)
{
    const uint32_t low = min_u32(body, other), high = max_u32(body, other);
    const uint32_t a = comes_first(bodies, low, high) ? low : high;
    return (Pair){.a = a, .b = low ^ high ^ a, .first_contact = NONE, .test_class = PAIR_GENERAL};
}

// Moves some indices of one word, at least one, from the free set to the active.
static void activate_free_slots(Pairs *pairs, uint32_t word, uint64_t slots)
{
    const uint32_t lowest = word * WORD_BITS + lowest_bit_64(slots);
    pairs->free.words.items[word] &= ~slots;
    pairs->active.words.items[word] |= slots;
    bit_set_remove(&pairs->free, lowest); // These two see to the summaries.
    bit_set_add(&pairs->active, lowest);
}

void pairs_take_slots(Pairs *pairs, const uint64_t *keys, uint32_t count, PairListings *listings)
{
    ASSERT(pairs->live + count <= pairs->slots.capacity && count <= listings->capacity);
    uint32_t fresh = pairs->slots.count;
    pairs->live += count;
    pairs->active_count += count;
    pairs->slots.count = pairs->nodes.count = max_u32(pairs->slots.count, pairs->live);
    bit_set_extend(&pairs->free, pairs->slots.count);
    bit_set_extend(&pairs->active, pairs->slots.count);

    const uint32_t reused = count - (pairs->slots.count - fresh);
    for (uint32_t i = 0, word = 0; i < reused; word++) {
        word = bit_set_next_word(&pairs->free, word);
        uint64_t left = pairs->free.words.items[word];
        const uint64_t vacant = left;
        while (left && i < reused)
            listings->items[i++].pair = word * WORD_BITS + take_bit(&left);
        activate_free_slots(pairs, word, vacant ^ left);
    }
    if (count > reused)
        bit_set_assign_run(&pairs->active, fresh, count - reused, true);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t id = i < reused ? listings->items[i].pair : fresh++;
        listings->items[i] = (PairListing){id, {(uint32_t)(keys[i] >> 32), (uint32_t)keys[i]}};
    }
    listings->count = count;
}

ALWAYS_INLINE PairClass class_of_pair(const Bodies *bodies, uint32_t a, uint32_t b, uint32_t ways)
{
    return ways == PAIR_SOLID ? pair_class(bodies->poses[a].geometry, bodies->poses[b].geometry) : PAIR_GENERAL;
}

static void fill_pair(Pairs *pairs, const Bodies *bodies, uint32_t id, uint32_t body, uint32_t other)
{
    const uint32_t a = comes_first(bodies, body, other) ? body : other, b = body ^ other ^ a;
    const uint32_t ways = ways_to_meet(bodies, a, b);
    const bool special = (body_flags(bodies, a) | body_flags(bodies, b)) & BODY_SPECIAL_SURFACE;
    const PairClass test_class = class_of_pair(bodies, a, b, ways);
    *pair_in_play(pairs, id) = (Pair){.a = a,
                                      .b = b,
                                      .first_contact = NONE,
                                      .flags = (uint16_t)(ways | PAIR_STALE | (special ? PAIR_SPECIAL : 0)),
                                      .test_class = (uint8_t)test_class};
    write_pair_node(pairs, id)->cache = 0;
}

ALWAYS_INLINE void prefetch_for_creation(const Bodies *bodies, uint32_t body)
{
    prefetch(&bodies->nodes[body]);
    prefetch(&bodies->poses[body]);
    prefetch(&bodies->motions[body]);
    prefetch(&bodies->dynamics[body].flags);
}

void pairs_fill(Pairs *pairs, const Bodies *bodies, const PairListing *listings, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const PairListing *ahead = &listings[min_u32(i + 6, count - 1)];
        prefetch_for_creation(bodies, ahead->bodies[0]);
        prefetch_for_creation(bodies, ahead->bodies[1]);
        fill_pair(pairs, bodies, listings[i].pair, listings[i].bodies[0], listings[i].bodies[1]);
    }
}

void pair_add_contact(Graph *graph, Bodies *bodies, Pair *pair)
{
    ASSERT(pair->contact_count < MAX_PATCHES);
    const uint32_t id = constraints_take_slot(&graph->constraints[FAMILY_CONTACT]);
    Constraint *contact = constraint_attach(graph, bodies, FAMILY_CONTACT, id, pair->a, pair->b);
    contact->state = CONTACT_BLANK;
    contact->next_in_pair = pair->first_contact;
    pair->first_contact = id;
    pair->contact_count++;
}

void pair_remove_contacts(Graph *graph, Bodies *bodies, Pair *pair, uint32_t keep)
{
    Constraints *contacts = &graph->constraints[FAMILY_CONTACT];
    for (uint32_t *from = &pair->first_contact; *from != NONE; keep >>= 1) {
        const uint32_t id = *from;
        if (keep & 1) {
            from = &write_constraint(contacts, id)->next_in_pair;
            continue;
        }
        *from = contact_at(graph, id)->next_in_pair;
        constraint_detach(graph, bodies, FAMILY_CONTACT, id);
        constraints_free_slot(contacts, id);
        pair->contact_count--;
    }
}

ALWAYS_INLINE void free_slot(Pairs *pairs, uint32_t id)
{
    leave_active_set(pairs, id);
    pairs->live--;
    bit_set_add(&pairs->free, id);
}

void pair_end_touch(Graph *graph, const Bodies *bodies, Pair *pair)
{
    const uint32_t first = pair->flags & PAIR_REVERSED ? pair->b : pair->a;
    if (pair->flags & PAIR_TOUCHING)
        event_raise(&graph->events, bodies, EVENT_CONTACT_END, first, pair->a ^ pair->b ^ first);
    pair->flags &= (uint16_t) ~(PAIR_TOUCHING | PAIR_REVERSED);
}

static void leave_sensors(Graph *graph, const Bodies *bodies, Pair *pair)
{
    if (pair->flags & PAIR_INSIDE_A)
        leave_sensor(&graph->events, bodies, pair->a, pair->b);
    if (pair->flags & PAIR_INSIDE_B)
        leave_sensor(&graph->events, bodies, pair->b, pair->a);
    pair->flags &= (uint16_t) ~(PAIR_INSIDE_A | PAIR_INSIDE_B);
}

static void reverse(Pair *pair)
{
    const uint32_t a = pair->a, flags = pair->flags;
    pair->a = pair->b;
    pair->b = a;
    pair->flags ^= flags & PAIR_TOUCHING ? PAIR_REVERSED : 0;
    pair->flags ^= !(flags & PAIR_INSIDE_A) != !(flags & PAIR_INSIDE_B) ? PAIR_INSIDE_A | PAIR_INSIDE_B : 0;
    pair->clearance.axis = vec_negate(pair->clearance.axis);
}

void pair_reclassify(Graph *graph, Bodies *bodies, uint32_t id)
{
    const Pair old = graph->pairs.slots.items[id];
    const bool reverses = !old.contact_count && pair_between(bodies, old.a, old.b).a != old.a;
    const uint32_t a = reverses ? old.b : old.a, b = old.a ^ old.b ^ a, ways = ways_to_meet(bodies, a, b);
    const PairClass test_class = class_of_pair(bodies, a, b, ways);
    if (!reverses && ways == (old.flags & (PAIR_SOLID | PAIR_SENSOR)) && test_class == old.test_class)
        return;
    Pair *pair = pair_flag(&graph->pairs, id, PAIR_STALE);
    pair_remove_contacts(graph, bodies, pair, 0); // each test has its own kind of manifold
    write_pair_node(&graph->pairs, id)->cache = 0;
    if (reverses)
        reverse(pair);
    if (!(ways & PAIR_SOLID))
        pair_end_touch(graph, bodies, pair);
    if (!(ways & PAIR_SENSOR))
        leave_sensors(graph, bodies, pair);
    pair->flags = (uint16_t)((pair->flags & ~(uint32_t)(PAIR_SOLID | PAIR_SENSOR)) | ways);
    pair->test_class = (uint8_t)test_class;
}

void pair_destroy(Graph *graph, Bodies *bodies, uint32_t id)
{
    Pair *pair = write_pair(&graph->pairs, id);
    pair_end_touch(graph, bodies, pair);
    leave_sensors(graph, bodies, pair);
    pair_remove_contacts(graph, bodies, pair, 0);
    pair_delist(&graph->pairs, bodies, id);
    free_slot(&graph->pairs, id);
}

void pairs_free_slots(Pairs *pairs, const PairListings *listings)
{
    for (uint32_t i = 0; i < listings->count; i++)
        free_slot(pairs, listings->items[i].pair);
}

void body_activate_pairs(Pairs *pairs, const Bodies *bodies, uint32_t body)
{
    for (uint32_t entry = bodies->nodes[body].first_pair; entry != NONE; entry = next_pair_entry(pairs, entry))
        activate(pairs, entry / 2);
}

Pair *pair_flag(Pairs *pairs, uint32_t id, uint16_t flags)
{
    activate(pairs, id);
    Pair *pair = pair_in_play(pairs, id);
    pair->flags |= flags;
    return pair;
}

void body_flag_pairs(Pairs *pairs, const Bodies *bodies, uint32_t body, uint16_t flags)
{
    for (uint32_t entry = bodies->nodes[body].first_pair; entry != NONE; entry = next_pair_entry(pairs, entry))
        pair_flag(pairs, entry / 2, flags);
}

void body_destroy_pairs(Graph *graph, Bodies *bodies, uint32_t body)
{
    while (bodies->nodes[body].first_pair != NONE)
        pair_destroy(graph, bodies, bodies->nodes[body].first_pair / 2);
}
