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

bool forest_reserve(Forest *forest, Heap *heap, uint32_t count)
{
    if (count <= forest->capacity)
        return true;
    Forest grown = *forest;
    grown.capacity = min_u32(max_u32(count, forest->capacity + forest->capacity / 4 + 16), MAX_PROXIES);
    grown.bench_capacity = min_u32(grown.capacity, 32768 + grown.capacity / 16);
    const uint64_t size = (uint64_t)most_nodes(grown.capacity) * sizeof(Node) +
                          (uint64_t)grown.bench_capacity * (sizeof(Entry) + sizeof(uint64_t)) +
                          (uint64_t)grown.capacity * sizeof(Proxy) +
                          (uint64_t)most_tasks(grown.capacity) * sizeof(UpkeepTask);
    grown.memory_size = count <= MAX_PROXIES && size == (size_t)size ? (size_t)size : SIZE_MAX;
    grown.memory = heap_allocate(heap, grown.memory_size);
    if (!grown.memory)
        return false;
    grown.nodes = grown.memory;
    grown.bench.entries = (Entry *)(grown.nodes + most_nodes(grown.capacity));
    grown.bench.keys = (uint64_t *)(grown.bench.entries + grown.bench_capacity);
    grown.proxies = (Proxy *)(grown.bench.keys + grown.bench_capacity);
    grown.tasks = (UpkeepTask *)(grown.proxies + grown.capacity);
    if (forest->memory) {
        memcpy(grown.nodes, forest->nodes, forest->node_count * sizeof(Node));
        memcpy(grown.proxies, forest->proxies, forest->capacity * sizeof(Proxy));
        memcpy(grown.tasks, forest->tasks, forest->task_count * sizeof(UpkeepTask));
    }
    for (uint32_t id = forest->capacity; id < grown.capacity; id++)
        grown.proxies[id] = (Proxy){.place = NONE};
    forest_release(forest, heap);
    *forest = grown;
    return true;
}

void forest_release(Forest *forest, Heap *heap)
{
    heap_release(heap, forest->memory, forest->memory_size);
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
    Proxy *proxy = &forest->proxies[id];
    Node *node = &forest->nodes[place_node(proxy->place)];
    const uint32_t slot = place_slot(proxy->place);
    const uint32_t marks = mark_slot(node, slot, forest->epoch);
    if (!(marks >> slot & 1))
        proxy->before = node_box(node, slot);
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
