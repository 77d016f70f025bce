// Keeps the three lists of ends sorted. When too much has changed for that to pay, it sorts them anew, and the search
// sweeps along the whole of one list instead.
#include "physics/collision/broadphase/sweep_and_prune.h"

#include "physics/collision/broadphase/pair_buffer.h"
#include "physics/memory/sort.h"

#include <string.h>

#define UPPER_END 0x80000000U
#define SWAPS_PER_END 256 // beyond which sorting anew and sweeping is quicker

static size_t memory_size(uint32_t capacity)
{
    const uint64_t size = (uint64_t)capacity * (SWEEP_AXES * 4 * sizeof(uint64_t) + sizeof(SweptProxy) + 4);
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
    for (int axis = 0; axis < SWEEP_AXES; axis++, memory += 4 * (size_t)capacity) {
        grown.axes[axis].ends = memory;
        grown.axes[axis].pairs = memory + 2 * (size_t)capacity;
    }
    grown.proxies = (SweptProxy *)memory;
    grown.changed = (uint32_t *)(grown.proxies + capacity);
    memset(grown.proxies, 0, capacity * sizeof(SweptProxy));
    if (sweep->capacity) {
        for (int axis = 0; axis < SWEEP_AXES; axis++) {
            const SweepAxis *old = &sweep->axes[axis];
            memcpy(grown.axes[axis].ends, old->ends, old->end_count * sizeof(uint64_t));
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

// Drops the ends of proxies that have gone, renews the rest, and puts new ones last, apart from all others.
static void refresh_ends(const SweepAndPrune *sweep, SweepAxis *list, int axis)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->end_count; i++) {
        const SweptProxy *proxy = &sweep->proxies[id_of_end(list->ends[i])];
        if (proxy->listed)
            list->ends[count++] = end_at(proxy, axis, (uint32_t)list->ends[i]);
    }
    for (uint32_t i = 0; i < sweep->changed_count; i++) {
        const uint32_t id = sweep->changed[i];
        if (sweep->proxies[id].present && !sweep->proxies[id].listed) {
            list->ends[count++] = end_at(&sweep->proxies[id], axis, id);
            list->ends[count++] = end_at(&sweep->proxies[id], axis, id | UPPER_END);
        }
    }
    list->end_count = count;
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

// Most candidates fail, and on no telling which axis, so this takes one branch instead of six.
ALWAYS_INLINE bool may_pair(const SweptProxy *a, const SweptProxy *b)
{
    const Bounds p = a->now, q = b->now;
    const int tests = (p.lower.x <= q.upper.x) + (q.lower.x <= p.upper.x) + (p.lower.y <= q.upper.y) +
                      (q.lower.y <= p.upper.y) + (p.lower.z <= q.upper.z) + (q.lower.z <= p.upper.z);
    return tests == 6 && !(a->is_static && b->is_static);
}

// An insertion sort that notes new pairs. Returns false if it gave up, with the ends in no order.
static bool follow_ends(const SweepAndPrune *sweep, SweepAxis *list, int axis)
{
    uint64_t *ends = list->ends, swaps = 0;
    for (uint32_t i = 1; i < list->end_count; i++) {
        const uint64_t end = ends[i];
        const SweptProxy *proxy = &sweep->proxies[id_of_end(end)];
        uint32_t at = i;
        for (; at > 0 && ends[at - 1] > end && list->pair_count < 2 * sweep->capacity; at--) {
            const uint64_t passed = ends[at] = ends[at - 1];
            const SweptProxy *other = &sweep->proxies[id_of_end(passed)];
            if (passed & ~end & UPPER_END && may_pair(proxy, other) && first_gap(proxy->before, other->before) == axis)
                list->pairs[list->pair_count++] = pair_of_ids(id_of_end(end), id_of_end(passed));
        }
        ends[at] = end;
        swaps += i - at;
        if (swaps > (uint64_t)SWAPS_PER_END * list->end_count || list->pair_count == 2 * sweep->capacity)
            return false;
    }
    return true;
}

void sweep_sort_axis(SweepAndPrune *sweep, int axis)
{
    SweepAxis *list = &sweep->axes[axis];
    const uint32_t listed = list->end_count;
    refresh_ends(sweep, list, axis);
    list->pair_count = 0;
    // After a first sort the order no longer tells what was apart before. A new end passes half of the others.
    list->gave_up = sweep->sorted || list->end_count > listed + SWAPS_PER_END || !follow_ends(sweep, list, axis);
    if (list->gave_up) {
        list->pair_count = 0;
        sort_keys(list->ends, list->pairs, list->end_count);
    }
}

void sweep_finish_sorting(SweepAndPrune *sweep)
{
    for (uint32_t i = 0; i < sweep->changed_count; i++)
        sweep->proxies[sweep->changed[i]].listed = sweep->proxies[sweep->changed[i]].present;
    sweep->sorted = sweep->changed_count > 0;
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
