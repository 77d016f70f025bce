#include "physics/narrowphase/pair_changes.h"

#include "physics/base/sort.h"
#include "physics/constraints/contact/touches.h"
#include "physics/graph/sleep.h"
#include "physics/narrowphase/sensing.h"
#include "physics/tuning.h"

bool reserve_contacts(Graph *graph, Manifolds *manifolds, Heap *heap, size_t count)
{
    return constraints_reserve(&graph->constraints[FAMILY_CONTACT], heap, count) &&
           ARRAY_RESERVE(heap, *manifolds, count);
}

bool reserve_pair_changes(Graph *graph, const Bodies *bodies, Manifolds *manifolds, Heap *heap,
                          const PairChanges *changes, KeyArray *keys)
{
    const size_t contacts = (size_t)graph->constraints[FAMILY_CONTACT].live + changes->patches.count;
    const uint32_t eventful = CHANGE_INSIDE_A | CHANGE_INSIDE_B | (bodies->watchers ? CHANGE_DEACTIVATE : 0);
    size_t events = 0, finds = 0;
    for (uint32_t i = 0; i < changes->changes.count; i++) {
        const PairChange *change = &changes->changes.items[i];
        events += change->what & eventful ? 2 : 0;
        finds += (size_t)change->finds[0] + change->finds[1];
    }
    return ARRAY_RESERVE(heap, *keys, 2 * (changes->changes.count + finds)) &&
           ARRAY_RESERVE(heap, graph->events.visits, graph->events.visits.count + finds) &&
           events_reserve(&graph->events, heap, events + finds) && reserve_contacts(graph, manifolds, heap, contacts);
}

static void change_contacts(Graph *graph, Bodies *bodies, Pair *pair, const PairChange *change)
{
    // Contacts that no patch continues are still handed on where they can be, which leaves the graph alone.
    uint32_t keep = change->keep;
    while (count_bits(keep) < min_u32(change->patch_count, pair->contact_count))
        keep |= keep + 1;
    pair_remove_contacts(graph, bodies, pair, keep);
    while (pair->contact_count < change->patch_count)
        pair_add_contact(graph, bodies, pair);
    if (change->what & CHANGE_WAKE)
        body_wake(graph, bodies, pair->b);
    if (change->strain > 0 || change->what & CHANGE_IMPACT) {
        Island *island = write_island(&graph->islands, bodies->nodes[pair->b].island);
        island->flags |= change->what & CHANGE_IMPACT ? ISLAND_HIT : 0;
        island->strain.sag = max_float(island->strain.sag, change->strain);
    }
}

static void make_change(Graph *graph, Bodies *bodies, const Manifolds *manifolds, const PairChange *change,
                        uint64_t *scratch)
{
    if (change->what & CHANGE_DESTROY) {
        pair_destroy(graph, bodies, change->pair);
        return;
    }
    Pair *pair = pair_in_play(&graph->pairs, change->pair);
    pair->flags &= (uint16_t)~PAIR_STALE;
    if (change->what & SENSOR_CHANGES)
        change_sensors(&graph->events, bodies, pair, change, scratch);
    if (change->what & CHANGE_CONTACTS)
        change_contacts(graph, bodies, pair, change);
    // An earlier change may have woken it since. New contacts stay for a step, in which their events begin.
    if (change->what & CHANGE_DEACTIVATE && !change->patch_count &&
        !((bodies->marks[pair->a] | bodies->marks[pair->b]) & MARK_AWAKE)) {
        // It may have been watched only since it fell asleep, or have lost its contacts to an edit.
        if (!(pair->flags & PAIR_TOUCHING) || !pair->contact_count)
            report_touch(graph, bodies, manifolds, pair);
        pair_deactivate(graph, change->pair);
    }
}

// A change reaches its records through a chain of indices, so each link of the chain is fetched some changes ahead.
ALWAYS_INLINE void prefetch_changes(const Graph *graph, const Bodies *bodies, const PairChanges *changes,
                                    const uint64_t *keys, uint32_t at, uint32_t last)
{
    const uint64_t far = keys[min_u32(at + 12, last)];
    prefetch(&changes->changes.items[(uint32_t)far]);
    prefetch(&graph->pairs.slots.items[far >> 32]);
    const Pair *middle = &graph->pairs.slots.items[keys[min_u32(at + 6, last)] >> 32],
               *near = &graph->pairs.slots.items[keys[min_u32(at + 3, last)] >> 32];
    prefetch(&bodies->nodes[middle->a]);
    prefetch(&bodies->nodes[middle->b]);
    if (middle->first_contact != NONE)
        prefetch(contact_at(graph, middle->first_contact));
    if (bodies->nodes[near->b].first_constraint[FAMILY_CONTACT] != NONE)
        prefetch(contact_at(graph, bodies->nodes[near->b].first_constraint[FAMILY_CONTACT]));
}

void make_pair_changes(Graph *graph, Bodies *bodies, Manifolds *manifolds, const PairChanges *changes, KeyArray *keys)
{
    const uint32_t count = changes->changes.count;
    if (!count)
        return;
    for (uint32_t i = 0; i < count; i++)
        keys->items[i] = (uint64_t)changes->changes.items[i].pair << 32 | i;
    sort_keys_by_high_half(keys->items, keys->items + count, count);
    for (uint32_t i = 0; i < count; i++) {
        prefetch_changes(graph, bodies, changes, keys->items, i, count - 1);
        make_change(graph, bodies, manifolds, &changes->changes.items[(uint32_t)keys->items[i]], keys->items + count);
    }
    manifolds->count = graph->constraints[FAMILY_CONTACT].slots.count;
}
