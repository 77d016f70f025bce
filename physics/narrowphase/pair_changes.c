#include "physics/narrowphase/pair_changes.h"

#include "physics/base/sort.h"
#include "physics/graph/events.h"
#include "physics/graph/islands.h"
#include "physics/graph/pairs.h"

#define STRUCK_STEPS 3 // a contact is made up to two steps before it closes

bool graph_reserve(Space *space, Heap *heap, const PairChanges *changes, KeyArray *keys)
{
    size_t sensed = 0;
    for (uint32_t i = 0; i < changes->changes.count; i++)
        sensed += changes->changes.items[i].what & (CHANGE_INSIDE_A | CHANGE_INSIDE_B) ? 2 : 0;
    return ARRAY_RESERVE(heap, *keys, 2 * (size_t)changes->changes.count) && notices_reserve(space, heap, sensed) &&
           space_reserve_contacts(space, heap, (size_t)space->links[LINK_CONTACT].live + changes->patches.count);
}

static void flip_sensor(Space *space, Pair *pair, uint16_t flag, uint32_t part)
{
    pair->flags ^= flag;
    const uint32_t sensor = flag == PAIR_INSIDE_A ? pair->a : pair->b, visitor = pair->a ^ pair->b ^ sensor;
    if (pair->flags & flag)
        notice_raise(space, NOTICE_SENSOR_ENTER, sensor, visitor)->part = part;
    else
        notice_raise(space, NOTICE_SENSOR_LEAVE, sensor, visitor);
}

static void change_contacts(Space *space, Pair *pair, const PairChange *change)
{
    // Contacts that no patch continues are still handed on where they can be, which leaves the graph alone.
    uint32_t keep = change->keep;
    while ((uint32_t)__builtin_popcount(keep) < min_u32(change->patch_count, pair->link_count))
        keep |= keep + 1;
    pair_remove_links(space, pair, keep);
    while (pair->link_count < change->patch_count)
        pair_add_link(space, pair);
    if (change->what & CHANGE_WAKE)
        body_wake(space, pair->b);
    if (change->strain > 0) {
        Island *island = island_of(space, pair->b);
        if (change->what & CHANGE_IMPACT && change->strain > 2 * island->strain.sag)
            island->struck_steps = STRUCK_STEPS;
        island->strain.sag = max_float(island->strain.sag, change->strain);
    }
}

static void make_change(Space *space, const PairChange *change)
{
    if (change->what & CHANGE_DESTROY) {
        pair_destroy(space, change->pair);
        return;
    }
    Pair *pair = &space->pairs.items[change->pair];
    pair->flags &= (uint16_t)~PAIR_STALE;
    if (change->what & CHANGE_INSIDE_A)
        flip_sensor(space, pair, PAIR_INSIDE_A, change->parts[0]);
    if (change->what & CHANGE_INSIDE_B)
        flip_sensor(space, pair, PAIR_INSIDE_B, change->parts[1]);
    if (change->what & CHANGE_CONTACTS)
        change_contacts(space, pair, change);
    // An earlier change may have woken it since. New contacts stay for a step, in which their events begin.
    if (change->what & CHANGE_DEACTIVATE && !change->patch_count &&
        !((space->bodies.marks[pair->a] | space->bodies.marks[pair->b]) & MARK_AWAKE))
        pair_deactivate(space, change->pair);
}

// A change reaches its records through a chain of indices, so each link of the chain is fetched some changes ahead.
ALWAYS_INLINE void prefetch_changes(const Space *space, const PairChanges *changes, const uint64_t *keys, uint32_t at,
                                    uint32_t last)
{
    const uint64_t far = keys[min_u32(at + 12, last)];
    __builtin_prefetch(&changes->changes.items[(uint32_t)far]);
    __builtin_prefetch(&space->pairs.items[far >> 32]);
    const Pair *middle = &space->pairs.items[keys[min_u32(at + 6, last)] >> 32],
               *near = &space->pairs.items[keys[min_u32(at + 3, last)] >> 32];
    __builtin_prefetch(&space->bodies.nodes[middle->a]);
    __builtin_prefetch(&space->bodies.nodes[middle->b]);
    if (middle->first_link != NONE)
        __builtin_prefetch(contact_link(space, middle->first_link));
    if (space->bodies.nodes[near->b].first_link[LINK_CONTACT] != NONE)
        __builtin_prefetch(contact_link(space, space->bodies.nodes[near->b].first_link[LINK_CONTACT]));
}

void graph_update(Space *space, const PairChanges *changes, KeyArray *keys)
{
    const uint32_t count = changes->changes.count;
    if (!count)
        return;
    for (uint32_t i = 0; i < count; i++)
        keys->items[i] = (uint64_t)changes->changes.items[i].pair << 32 | i;
    sort_keys_by_high_half(keys->items, keys->items + count, count);
    for (uint32_t i = 0; i < count; i++) {
        prefetch_changes(space, changes, keys->items, i, count - 1);
        make_change(space, &changes->changes.items[(uint32_t)keys->items[i]]);
    }
}
