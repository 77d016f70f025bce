// The forest's memory, and moves. Moves of different proxies may run at once: they share only the marks and the inner
// boxes, which only grow, so relaxed atomic updates give the same outcome in any order and leave no serial refit.
#include "physics/collision/broadphase/forest.h"

#include "physics/base/shared_words.h"

#define MAX_PROXIES (1U << 30)

Forest forest_empty(void)
{
    return (Forest){.first_free = NONE, .roots = {NONE, NONE, NONE}, .epoch = 1};
}

// Nodes that are at least half full number at most 1/4 + 1/16 + ... of the proxies, besides the roots.
static uint32_t most_nodes(uint32_t proxies)
{
    return proxies / (NODE_MIN_SLOTS - 1) + 2 * TREE_COUNT;
}

// A task is a root, or a node at level 2 or above.
static uint32_t most_tasks(uint32_t proxies)
{
    return proxies / (NODE_MIN_SLOTS * NODE_MIN_SLOTS * NODE_MIN_SLOTS) + TREE_COUNT;
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): the arguments are members.
#define GROW(items, capacity, kept, wanted)                                                                            \
    heap_grow_array_to(heap, &forest->items, &forest->capacity, (kept), (wanted), sizeof *forest->items)

static bool reserve_nodes(Forest *forest, Heap *heap, uint32_t count)
{
    if (count <= forest->capacity)
        return true;
    const uint32_t capacity = max_u32(count, forest->capacity + forest->capacity / 4 + 16),
                   bench = min_u32(capacity, 32768 + capacity / 16);
    if (!GROW(nodes, node_capacity, forest->node_count, count <= MAX_PROXIES ? most_nodes(capacity) : SIZE_MAX) ||
        !GROW(tasks, task_capacity, forest->task_count, most_tasks(capacity)) ||
        !GROW(bench.entries, entry_capacity, 0, bench) || !GROW(bench.keys, bench_capacity, 0, bench))
        return false;
    forest->capacity = capacity;
    return true;
}

bool forest_reserve(Forest *forest, Heap *heap, uint32_t count, uint32_t id_end)
{
    const uint32_t ids = forest->id_capacity, more_ids = max_u32(id_end, ids + ids / 4 + 16);
    return reserve_nodes(forest, heap, count) && (id_end <= ids || (GROW(places, place_capacity, ids, more_ids) &&
                                                                    GROW(befores, id_capacity, ids, more_ids)));
}

void forest_release(Forest *forest, Heap *heap)
{
    heap_release(heap, forest->nodes, forest->node_capacity * sizeof(Node));
    heap_release(heap, forest->places, forest->place_capacity * sizeof(uint32_t));
    heap_release(heap, forest->befores, forest->id_capacity * sizeof(Bounds));
    heap_release(heap, forest->tasks, forest->task_capacity * sizeof(UpkeepTask));
    heap_release(heap, forest->bench.entries, forest->entry_capacity * sizeof(Entry));
    heap_release(heap, forest->bench.keys, forest->bench_capacity * sizeof(uint64_t));
}

static void mirror_subtree(Forest *copy, const Forest *forest, uint32_t index)
{
    const Node *node = &forest->nodes[index];
    if (node->marks >> 8 < copy->epoch)
        return;
    copy->nodes[index] = *node;
    for (uint32_t slot = 0; node->level > 0 && slot < node->count; slot++)
        mirror_subtree(copy, forest, node->child[slot]);
}

bool forest_mirror(Forest *copy, const Forest *forest, Heap *heap)
{
    if (forest->node_count > copy->node_capacity &&
        !heap_grow_array(heap, &copy->nodes, &copy->node_capacity, copy->node_count, forest->node_count, sizeof(Node)))
        return false;
    for (uint32_t tree = 0; tree < TREE_COUNT; tree++) {
        copy->roots[tree] = forest->roots[tree];
        if (forest->roots[tree] != NONE)
            mirror_subtree(copy, forest, forest->roots[tree]);
    }
    copy->node_count = forest->node_count;
    copy->epoch = forest->epoch;
    return true;
}

// Returns the node's marks as they were.
static uint32_t mark_slot(Node *node, uint32_t slot, uint64_t epoch)
{
    uint64_t seen = shared_load(&node->marks);
    for (;;) {
        const uint32_t slots = marked_slots(seen, epoch);
        const uint64_t wanted = epoch << 8 | slots | 1U << slot;
        if (wanted == seen || shared_replace(&node->marks, &seen, wanted))
            return slots;
    }
}

static bool stretch_slot(Node *node, uint32_t slot, Bounds box)
{
    bool stretched = false;
    UNROLLED for (int axis = 0; axis < 3; axis++)
    {
        stretched |= shared_stretch((float *)&node->lower[axis] + slot, vec_at(box.lower, axis), -1);
        stretched |= shared_stretch((float *)&node->upper[axis] + slot, vec_at(box.upper, axis), 1);
    }
    return stretched;
}

void forest_set_box(Forest *forest, uint32_t id, Bounds box)
{
    Node *node = &forest->nodes[place_node(forest->places[id])];
    const uint32_t slot = place_slot(forest->places[id]);
    const uint32_t marks = mark_slot(node, slot, forest->epoch);
    if (!(marks >> slot & 1))
        forest->befores[id] = node_box(node, slot);
    node_set_box(node, slot, box);

    // Whoever first marks a node, or stretches a plane, sees to the levels above it.
    bool marking = !marks, stretching = true;
    while (node->place != NONE && (marking || stretching)) {
        const uint32_t above = place_slot(node->place);
        node = &forest->nodes[place_node(node->place)];
        marking = marking && !mark_slot(node, above, forest->epoch);
        stretching = stretching && stretch_slot(node, above, box);
    }
}
