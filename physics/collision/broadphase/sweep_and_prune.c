// Keeps the three lists of ends sorted. When too much has changed for that to pay, it sorts them anew, and the search
// sweeps along the whole of one list instead.
#include "physics/collision/broadphase/sweep_and_prune.h"

#include "physics/base/sort.h"
#include "physics/collision/broadphase/node.h"
#include "physics/collision/broadphase/pair_buffer.h"

#include <string.h>

#define UPPER_END 0x80000000U
#define SWAPS_PER_END 256 // beyond which sorting anew and sweeping is quicker
#define WORDS_PER_AXIS 5  // of 64 bits, for each proxy: two ends, two pairs, and two ranks in one
#define PASSED_ROOM 128

static size_t memory_size(uint32_t capacity)
{
    const uint64_t size =
        (uint64_t)capacity * (sizeof(uint64_t) * SWEEP_AXES * WORDS_PER_AXIS + sizeof(SweptProxy) + 4);
    return size == (size_t)size ? (size_t)size : SIZE_MAX;
}

bool sweep_reserve(SweepAndPrune *sweep, Heap *heap, uint32_t capacity)
{
    if (capacity <= sweep->capacity)
        return true;
    uint64_t *memory = heap_allocate(heap, memory_size(capacity));
    if (!memory)
        return false;
    SweepAndPrune grown = *sweep;
    grown.capacity = capacity;
    for (int axis = 0; axis < SWEEP_AXES; axis++, memory += WORDS_PER_AXIS * (size_t)capacity) {
        grown.axes[axis].ends = memory;
        grown.axes[axis].pairs = memory + 2 * (size_t)capacity;
        grown.axes[axis].ranks = (uint32_t *)(memory + 4 * (size_t)capacity);
    }
    grown.proxies = (SweptProxy *)memory;
    grown.changed = (uint32_t *)(grown.proxies + capacity);
    memset(grown.proxies, 0, capacity * sizeof(SweptProxy));
    if (sweep->capacity) {
        for (int axis = 0; axis < SWEEP_AXES; axis++) {
            const SweepAxis *old = &sweep->axes[axis];
            memcpy(grown.axes[axis].ends, old->ends, old->end_count * sizeof(uint64_t));
            memcpy(grown.axes[axis].ranks, old->ranks, 2 * sizeof(uint32_t) * sweep->capacity);
            memcpy(grown.axes[axis].pairs, old->pairs, old->pair_count * sizeof(uint64_t));
        }
        memcpy(grown.proxies, sweep->proxies, sweep->capacity * sizeof(SweptProxy));
        memcpy(grown.changed, sweep->changed, sweep->changed_count * sizeof(uint32_t));
    }
    sweep_release(sweep, heap);
    *sweep = grown;
    return true;
}

void sweep_release(SweepAndPrune *sweep, Heap *heap)
{
    heap_release(heap, sweep->axes[0].ends, memory_size(sweep->capacity));
    *sweep = (SweepAndPrune){0};
}

void sweep_note_change(SweepAndPrune *sweep, uint32_t id)
{
    if (!sweep->proxies[id].changed)
        sweep->changed[sweep->changed_count++] = id;
    sweep->proxies[id].changed = true;
}

void sweep_add(SweepAndPrune *sweep, uint32_t id, Bounds now, Bounds before, bool is_static)
{
    sweep_note_change(sweep, id);
    sweep->proxies[id] = (SweptProxy){now, before, .present = true, .is_static = is_static, .changed = true};
}

void sweep_remove(SweepAndPrune *sweep, uint32_t id)
{
    sweep_note_change(sweep, id);
    sweep->proxies[id].present = sweep->proxies[id].listed = false;
    sweep->removed = true;
}

ALWAYS_INLINE uint32_t id_of_end(uint64_t end)
{
    return (uint32_t)end & ~UPPER_END;
}

// Boxes that only touch overlap, so a lower end sorts before an equal upper one, and -0 counts as 0.
ALWAYS_INLINE uint64_t end_at(const SweptProxy *proxy, int axis, uint32_t tag)
{
    const float lower = vec_at(proxy->now.lower, axis), upper = vec_at(proxy->now.upper, axis);
    return (uint64_t)sortable_float((tag & UPPER_END ? upper : lower) + 0.0f) << 32 | tag;
}

ALWAYS_INLINE void put_end(const SweepAxis *list, uint32_t rank, uint64_t end)
{
    list->ends[rank] = end;
    list->ranks[(uint32_t)end << 1 | (uint32_t)end >> 31] = rank;
}

static void drop_removed_ends(const SweepAndPrune *sweep, SweepAxis *list)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->end_count; i++)
        if (sweep->proxies[id_of_end(list->ends[i])].listed)
            put_end(list, count++, list->ends[i]);
    list->end_count = count;
}

static void sort_anew(const SweepAndPrune *sweep, SweepAxis *list, int axis)
{
    list->end_count = list->pair_count = 0;
    for (uint32_t id = 0; id < sweep->capacity; id++) {
        if (sweep->proxies[id].present) {
            list->ends[list->end_count++] = end_at(&sweep->proxies[id], axis, id);
            list->ends[list->end_count++] = end_at(&sweep->proxies[id], axis, id | UPPER_END);
        }
    }
    sort_keys(list->ends, list->pairs, list->end_count);
    for (uint32_t i = 0; i < list->end_count; i++)
        put_end(list, i, list->ends[i]);
}

// The first axis on which two boxes are apart, or SWEEP_AXES.
static int first_gap(Bounds a, Bounds b)
{
    int axis = 0;
    while (axis < SWEEP_AXES && vec_at(a.lower, axis) <= vec_at(b.upper, axis) &&
           vec_at(b.lower, axis) <= vec_at(a.upper, axis))
        axis++;
    return axis;
}

ALWAYS_INLINE bool may_pair(const SweptProxy *a, const SweptProxy *b)
{
    return boxes_overlap(&a->now, &b->now) && !(a->is_static && b->is_static);
}

// One axis while it follows the changes.
typedef struct Follower {
    const SweepAndPrune *sweep;
    SweepAxis *list;
    int axis;
    int64_t swaps_left;
} Follower;

// `end` has passed the opposite ends of these proxies. Ends move one by one, so a pair may pass there and back; it
// counts only for the gap that it really had.
static void note_pairs(Follower *follower, uint64_t end, const uint32_t *passed, uint32_t count)
{
    const SweptProxy *proxies = follower->sweep->proxies, *own = &proxies[id_of_end(end)];
    SweepAxis *list = follower->list;
    const int axis = follower->axis;
    for (uint32_t i = 0; i < count; i++) {
        const SweptProxy *other = &proxies[passed[i]];
        if (!may_pair(own, other) || first_gap(own->before, other->before) != axis)
            continue;
        const SweptProxy *below = end & UPPER_END ? own : other, *above = end & UPPER_END ? other : own;
        if (vec_at(below->before.upper, axis) >= vec_at(above->before.lower, axis))
            continue;
        if (list->pair_count < 2 * follower->sweep->capacity)
            list->pairs[list->pair_count++] = pair_of_ids(id_of_end(end), passed[i]);
        else
            follower->swaps_left = -1;
    }
}

// Carries an end from `rank` to its place, by steps of 1 or -1. Only an end that moves outward can make pairs.
ALWAYS_INLINE void carry_end(Follower *follower, uint64_t end, uint32_t rank, int step, bool outward)
{
    const SweepAxis list = *follower->list;
    const uint32_t start = rank, last = step > 0 ? list.end_count - 1 : 0;

    uint32_t passed[PASSED_ROOM], count = 0;
    for (; rank != last && (step > 0) == (list.ends[rank + step] < end); rank += step) {
        const uint64_t other = list.ends[rank + step];
        put_end(&list, rank, other);
        if (!outward)
            continue;
        passed[count] = id_of_end(other);
        count += (uint32_t)(other ^ end) >> 31;
        if (count == PASSED_ROOM) {
            note_pairs(follower, end, passed, count);
            count = 0;
        }
    }
    put_end(&list, rank, end);
    if (outward)
        note_pairs(follower, end, passed, count);
    follower->swaps_left -= step > 0 ? rank - start : start - rank;
}

// A proxy that is not listed yet comes in from beyond all the others.
static void follow_proxy(Follower *follower, uint32_t id)
{
    const SweptProxy *proxy = &follower->sweep->proxies[id];
    SweepAxis *list = follower->list;
    UNROLLED for (uint32_t upper = 0; upper < 2; upper++)
    {
        const uint64_t end = end_at(proxy, follower->axis, id | upper << 31);
        const uint32_t rank = proxy->listed ? list->ranks[2 * id + upper] : list->end_count++;
        if (proxy->listed && end > list->ends[rank])
            carry_end(follower, end, rank, 1, upper);
        else
            carry_end(follower, end, rank, -1, !upper);
    }
}

// Moves first, then additions. Returns false if it gave up.
static bool follow_changes(const SweepAndPrune *sweep, SweepAxis *list, int axis)
{
    Follower follower = {sweep, list, axis, (int64_t)SWAPS_PER_END * (list->end_count + 64)};
    list->pair_count = 0;
    if (sweep->removed)
        drop_removed_ends(sweep, list);
    for (int adding = 0; adding < 2; adding++) {
        for (uint32_t i = 0; i < sweep->changed_count && follower.swaps_left >= 0; i++) {
            const SweptProxy *proxy = &sweep->proxies[sweep->changed[i]];
            if (proxy->present && proxy->listed != adding)
                follow_proxy(&follower, sweep->changed[i]);
        }
    }
    return follower.swaps_left >= 0;
}

void sweep_sort_axis(SweepAndPrune *sweep, int axis)
{
    SweepAxis *list = &sweep->axes[axis];
    // After a first sort the order no longer tells what was apart before.
    list->gave_up = sweep->sorted || !follow_changes(sweep, list, axis);
    if (list->gave_up)
        sort_anew(sweep, list, axis);
}

void sweep_finish_sorting(SweepAndPrune *sweep)
{
    for (uint32_t i = 0; i < sweep->changed_count; i++)
        sweep->proxies[sweep->changed[i]].listed = sweep->proxies[sweep->changed[i]].present;
    sweep->sorted = sweep->changed_count > 0;
    sweep->removed = false;
}

static bool needs_full_sweep(const SweepAndPrune *sweep)
{
    return sweep->axes[0].gave_up || sweep->axes[1].gave_up || sweep->axes[2].gave_up;
}

uint32_t sweep_search_size(const SweepAndPrune *sweep)
{
    const SweepAxis *axes = sweep->axes;
    return needs_full_sweep(sweep) ? axes[0].end_count : axes[0].pair_count + axes[1].pair_count + axes[2].pair_count;
}

// Tries a proxy against all whose lower ends lie between its own two.
static void sweep_from(const SweepAndPrune *sweep, const uint64_t *lower_end, PairBuffer *found)
{
    const uint32_t id = id_of_end(*lower_end);
    const SweptProxy *proxy = &sweep->proxies[id];
    for (const uint64_t *end = lower_end + 1; id_of_end(*end) != id; end++) {
        const SweptProxy *other = &sweep->proxies[id_of_end(*end)];
        if (!(*end & UPPER_END) && may_pair(proxy, other) && !bounds_overlap(proxy->before, other->before))
            pair_buffer_add(found, pair_of_ids(id, id_of_end(*end)));
    }
}

void sweep_search(const SweepAndPrune *sweep, uint32_t begin, uint32_t end, PairSink *sink, void *context)
{
    PairBuffer found;
    pair_buffer_open(&found, sink, context);
    if (needs_full_sweep(sweep)) {
        for (uint32_t i = begin; i < end; i++)
            if (!(sweep->axes[0].ends[i] & UPPER_END))
                sweep_from(sweep, &sweep->axes[0].ends[i], &found);
    } else {
        uint32_t first = 0;
        for (const SweepAxis *list = sweep->axes; list < sweep->axes + SWEEP_AXES; first += list++->pair_count)
            for (uint32_t i = max_u32(begin, first); i < min_u32(end, first + list->pair_count); i++)
                pair_buffer_add(&found, list->pairs[i - first]);
    }
    pair_buffer_flush(&found);
}

void sweep_forget_moves(SweepAndPrune *sweep)
{
    for (uint32_t i = 0; i < sweep->changed_count; i++) {
        SweptProxy *proxy = &sweep->proxies[sweep->changed[i]];
        proxy->before = proxy->now;
        proxy->changed = false;
    }
    for (int axis = 0; axis < SWEEP_AXES; axis++) {
        sweep->axes[axis].pair_count = 0;
        sweep->axes[axis].gave_up = false;
    }
    sweep->changed_count = 0;
    sweep->sorted = false;
}
