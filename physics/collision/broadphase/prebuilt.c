// Static proxies by the thousand: a tree is laid out beforehand, and its subtrees are grafted onto the static tree
// whole. They mostly stay whole, and so can be cut off again.
#include "physics/collision/broadphase/forest.h"

#define GRAFT_LEVEL 2  // of the largest subtrees that are grafted; the levels above them are shared with the neighbours
#define NODES_AHEAD 12 // that a copy fetches

static uint32_t nodes_for(uint32_t count)
{
    uint32_t nodes = 0;
    do
        nodes += count = divide_up(count, NODE_SLOTS);
    while (count > 1);
    return nodes;
}

static bool is_empty(Bounds box)
{
    return box.lower.x > box.upper.x;
}

static bool lay_out(PrebuiltTree *tree, Heap *heap, const Bounds *boxes, uint32_t count)
{
    const size_t size = count * (sizeof(uint64_t) + sizeof(Entry) + sizeof(uint32_t));
    Workbench bench = {.keys = heap_allocate(heap, size)};
    if (!bench.keys)
        return false;
    bench.entries = (Entry *)(bench.keys + count);
    Forest forest = forest_empty();
    forest.nodes = tree->nodes;
    forest.places = (uint32_t *)(bench.entries + count);
    uint32_t present = 0;
    for (uint32_t id = 0; id < count; id++)
        if (!is_empty(boxes[id])) {
            bench.keys[present] = present;
            bench.entries[present++] = (Entry){boxes[id], id, 0};
        }
    tree->root = build_tree(&forest, bench, present);
    heap_release(heap, bench.keys, size);
    return true;
}

PrebuiltTree *prebuilt_tree_create(Heap *heap, const Bounds *boxes, uint32_t count)
{
    uint32_t present = 0;
    for (uint32_t id = 0; id < count; id++)
        present += !is_empty(boxes[id]);
    PrebuiltTree *tree = heap_allocate(heap, sizeof *tree);
    if (!tree)
        return NULL;
    *tree = (PrebuiltTree){.node_count = nodes_for(present), .root = NONE};
    if (!present)
        return tree;
    tree->nodes = heap_allocate(heap, tree->node_count * sizeof(Node));
    if (tree->nodes && lay_out(tree, heap, boxes, count))
        return tree;
    prebuilt_tree_destroy(tree, heap);
    return NULL;
}

void prebuilt_tree_destroy(PrebuiltTree *tree, Heap *heap)
{
    if (tree)
        heap_release(heap, tree->nodes, tree->node_count * sizeof(Node));
    heap_release(heap, tree, sizeof *tree);
}

static uint32_t copy_subtree(Forest *forest, const PrebuiltTree *tree, const Node *source, uint32_t first_id)
{
    const uint32_t index = forest_take_node(forest);
    Node *node = &forest->nodes[index];
    // Both mostly run on in a row.
    const Node *next_source =
                   &tree->nodes[min_u32((uint32_t)(source - tree->nodes) + NODES_AHEAD, tree->node_count - 1)],
               *next = &forest->nodes[min_u32(index + NODES_AHEAD, forest->node_capacity - 1)];
    for (size_t line = 0; line < sizeof(Node); line += 64) {
        prefetch((const char *)next_source + line);
        prefetch_to_write((const char *)next + line);
    }
    *node = *source;
    node->marks = forest->epoch << 8;
    for (uint32_t slot = 0; slot < source->count; slot++) {
        if (source->level == 0) {
            node->child[slot] = source->child[slot] + first_id;
            forest->places[node->child[slot]] = place_of(index, slot);
        } else {
            node->child[slot] = copy_subtree(forest, tree, &tree->nodes[source->child[slot]], first_id);
            forest->nodes[node->child[slot]].place = place_of(index, slot);
        }
    }
    return index;
}

// A tree that is too low for a subtree gets its children, and gains height from those.
static void graft_children(Forest *forest, const PrebuiltTree *tree, const Node *source, uint32_t first_id)
{
    for (uint32_t slot = 0; slot < source->count; slot++) {
        const uint32_t root = forest->roots[STATIC_TREE], child = source->child[slot];
        const uint32_t highest = root == NONE ? 0 : min_u32(forest->nodes[root].level, GRAFT_LEVEL + 1);
        if (source->level > highest) {
            graft_children(forest, tree, &tree->nodes[child], first_id);
            continue;
        }
        const uint32_t copy =
            source->level ? copy_subtree(forest, tree, &tree->nodes[child], first_id) : child + first_id;
        forest_insert(forest, STATIC_TREE, source->level, (Entry){node_box(source, slot), copy, 0});
    }
}

void forest_graft(Forest *forest, const PrebuiltTree *tree, uint32_t first_id)
{
    if (tree->root != NONE)
        graft_children(forest, tree, &tree->nodes[tree->root], first_id);
}

typedef struct Run {
    uint32_t first, count;
} Run;

static bool is_all_of_run(const Forest *forest, const Node *node, Run run)
{
    bool all = true;
    for (uint32_t slot = 0; all && slot < node->count; slot++)
        all = node->level ? is_all_of_run(forest, &forest->nodes[node->child[slot]], run)
                          : node->child[slot] - run.first < run.count;
    return all;
}

static void free_subtree(Forest *forest, uint32_t index)
{
    const Node *node = &forest->nodes[index];
    for (uint32_t slot = node->count; slot--;)
        if (node->level)
            free_subtree(forest, node->child[slot]);
        else
            forest->places[node->child[slot]] = NONE;
    forest_free_node(forest, index);
}

// Removes the proxy, with the largest subtree around it that holds none but the run's.
static void cut_around(Forest *forest, uint32_t id, Run run)
{
    uint32_t top = NONE;
    for (uint32_t index = place_node(forest->places[id]);
         forest->nodes[index].place != NONE && is_all_of_run(forest, &forest->nodes[index], run);
         index = place_node(forest->nodes[index].place))
        top = index;
    if (top == NONE) {
        forest_remove(forest, id);
        return;
    }
    forest_take_out(forest, forest->nodes[top].place);
    free_subtree(forest, top);
}

void forest_remove_run(Forest *forest, uint32_t first_id, uint32_t count)
{
    for (uint32_t id = first_id; id < first_id + count; id++)
        if (forest->places[id] != NONE)
            cut_around(forest, id, (Run){first_id, count});
}
