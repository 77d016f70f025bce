// Filling nodes, and laying a whole subtree out anew by median cuts.
#include "physics/base/sort.h"
#include "physics/collision/broadphase/forest.h"

#define AXIS_SAMPLES 16 // entries enough to tell a group's longest axis

void node_clear(Node *node, uint32_t level)
{
    for (int axis = 0; axis < 3; axis++) {
        for (int slot = 0; slot < NODE_SLOTS; slot++) {
            node->lower[axis][slot] = INFINITY;
            node->upper[axis][slot] = -INFINITY;
        }
    }
    node->marks = 0;
    node->size = node->moved = node->wear = 0;
    node->best_cost = 0;
    node->count = 0;
    node->level = (uint8_t)level;
}

void node_append(Forest *forest, uint32_t index, const Entry *entry)
{
    Node *node = &forest->nodes[index];
    const uint32_t slot = node->count++;
    node_set_box(node, slot, entry->box);
    node->child[slot] = entry->child;
    node->marks = forest->epoch << 8 | node_marks(forest, node) | entry->marked << slot;
    if (node->level == 0) {
        forest->places[entry->child] = place_of(index, slot);
        node->size++;
        node->moved += entry->marked;
    } else {
        Node *child = &forest->nodes[entry->child];
        child->place = place_of(index, slot);
        node->size += child->size;
        node->moved += entry->marked ? child->moved : 0;
    }
}

static int longest_axis(const Entry *entries, const uint64_t *keys, uint32_t count)
{
    Bounds centers = BOUNDS_EMPTY;
    for (uint32_t i = 0, stride = count / AXIS_SAMPLES | 1; i < count; i += stride) {
        const Bounds box = entries[(uint32_t)keys[i]].box;
        const Vec3 center = vec_add(box.lower, box.upper);
        centers = bounds_union(centers, (Bounds){center, center});
    }
    const Vec3 size = vec_sub(centers.upper, centers.lower);
    return size.x >= size.y && size.x >= size.z ? 0 : size.z >= size.y ? 2 : 1;
}

// Quickselect without branches on the data. No two keys are equal.
static void select_lowest(uint64_t *keys, uint32_t count, uint32_t cut)
{
    uint32_t dice = count;
    while (cut > 0 && cut < count) {
        dice = dice * 1664525U + 1013904223U;
        const uint32_t pick = (uint32_t)((uint64_t)dice * count >> 32);
        const uint64_t pivot = keys[pick];
        keys[pick] = keys[count - 1];
        uint32_t below = 0;
        for (uint32_t i = 0; i + 1 < count; i++) {
            const uint64_t key = keys[i];
            keys[i] = keys[below];
            keys[below] = key;
            below += key < pivot;
        }
        keys[count - 1] = keys[below];
        keys[below] = pivot;
        if (cut <= below) {
            count = below;
        } else {
            keys += below + 1;
            count -= below + 1;
            cut -= below + 1;
        }
    }
}

ALWAYS_INLINE void key_by_axis(const Entry *entries, uint64_t *keys, uint32_t count, int axis)
{
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = (uint32_t)keys[i];
        const Bounds *box = &entries[index].box;
        keys[i] = (uint64_t)sortable_float(vec_at(box->lower, axis) + vec_at(box->upper, axis)) << 32 | index;
    }
}

void bisect_entries(const Entry *entries, uint64_t *keys, uint32_t count, uint32_t cut)
{
    const int axis = longest_axis(entries, keys, count);
    if (axis == 0)
        key_by_axis(entries, keys, count, 0);
    else if (axis == 1)
        key_by_axis(entries, keys, count, 1);
    else
        key_by_axis(entries, keys, count, 2);
    select_lowest(keys, count, cut);
}

typedef struct Builder {
    Forest *forest;
    Workbench bench;
    NodeChain *spare;
    uint32_t base;                        // the level whose entries are sorted; those in `counts` start from it
    uint32_t counts[MAX_TREE_LEVELS + 1]; // of entries, then of the nodes at each level; shared out evenly
} Builder;

static void dismantle(Builder *builder, uint32_t index)
{
    Node *nodes = builder->forest->nodes, *node = &nodes[index];
    for (uint32_t slot = 0; slot < node->count; slot++) {
        const uint32_t child = node->child[slot];
        if (node->level == builder->base) {
            const uint32_t at = builder->counts[0]++;
            builder->bench.entries[at] = node_entry(builder->forest, node, slot);
            builder->bench.keys[at] = at;
            continue;
        }
        dismantle(builder, child);
        if (builder->spare->first == NONE)
            builder->spare->last = child;
        nodes[child].place = builder->spare->first;
        builder->spare->first = child;
    }
}

// Takes the fewest nodes that a subtree of this height may have, and so no more than it had. A root may lose height.
static uint32_t plan_levels(Builder *builder, const Node *top)
{
    for (uint32_t level = 0;; level++) {
        const uint32_t fewest = top->place == NONE ? 1 : 1U << 2 * (top->level - builder->base - level);
        builder->counts[level + 1] = max_u32(divide_up(builder->counts[level], NODE_SLOTS), fewest);
        if (builder->counts[level + 1] == 1)
            return level;
    }
}

// Both count along a whole level of the subtree.
static uint32_t first_child(const Builder *builder, uint32_t level, uint32_t rank)
{
    return (uint32_t)((uint64_t)rank * builder->counts[level] / builder->counts[level + 1]);
}

static uint32_t first_proxy(const Builder *builder, uint32_t level, uint32_t rank)
{
    for (uint32_t below = level + 1; below-- > 0;)
        rank = first_child(builder, below, rank);
    return rank;
}

static void build_node(Builder *builder, uint32_t index, uint32_t level, uint32_t rank);

// Builds the nodes of ranks `begin` to `end` at `level`, as children of `parent`.
static void build_children(Builder *builder, uint32_t parent, uint32_t level, uint32_t begin, uint32_t end)
{
    if (end - begin == 1) {
        const uint32_t index = builder->spare->first;
        builder->spare->first = builder->forest->nodes[index].place;
        build_node(builder, index, level, begin);
        const Entry entry = entry_for_node(builder->forest, index);
        node_append(builder->forest, parent, &entry);
        return;
    }
    const uint32_t middle = (begin + end) / 2, first = first_proxy(builder, level, begin);
    bisect_entries(builder->bench.entries, builder->bench.keys + first, first_proxy(builder, level, end) - first,
                   first_proxy(builder, level, middle) - first);
    build_children(builder, parent, level, begin, middle);
    build_children(builder, parent, level, middle, end);
}

static void build_node(Builder *builder, uint32_t index, uint32_t level, uint32_t rank)
{
    Node *node = &builder->forest->nodes[index];
    const uint32_t begin = first_child(builder, level, rank), end = first_child(builder, level, rank + 1);
    node_clear(node, builder->base + level);
    if (level > 0)
        build_children(builder, index, level - 1, begin, end);
    else
        for (uint32_t i = begin; i < end; i++)
            node_append(builder->forest, index, &builder->bench.entries[(uint32_t)builder->bench.keys[i]]);
    node->best_cost = node_cost(node);
    // What was moved whole may overlap its new neighbours, so that is due to be laid out anew.
    node->wear = builder->base && level <= 1 ? node->size : 0;
}

void rebuild_from_level(Forest *forest, uint32_t top, uint32_t base, Workbench bench, NodeChain *freed)
{
    Builder builder = {.forest = forest, .bench = bench, .spare = freed, .base = base};
    dismantle(&builder, top);
    build_node(&builder, top, plan_levels(&builder, &forest->nodes[top]), 0);
}

void rebuild_subtree(Forest *forest, uint32_t top, Workbench bench, NodeChain *freed)
{
    rebuild_from_level(forest, top, 0, bench, freed);
}

uint32_t build_tree(Forest *forest, Workbench bench, uint32_t count)
{
    NodeChain spare = {forest->node_count + 1, NONE};
    Builder builder = {.forest = forest, .bench = bench, .spare = &spare, .counts = {count}};
    const uint32_t root = forest->node_count;
    forest->nodes[root].place = NONE;
    const uint32_t top_level = plan_levels(&builder, &forest->nodes[root]);
    for (uint32_t level = 0; level <= top_level; level++)
        forest->node_count += builder.counts[level + 1];
    for (uint32_t index = root + 1; index < forest->node_count; index++)
        forest->nodes[index].place = index + 1;
    build_node(&builder, root, top_level, 0);
    return root;
}
