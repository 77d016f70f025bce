// The trees' search for new pairs. Its items are the proxies that moved, in tree order; those of one leaf go down the
// trees together. Where both of a pair moved, the one in the earlier place reports it.
#include "physics/collision/broadphase/forest.h"
#include "physics/collision/broadphase/pair_buffer.h"

typedef struct Search {
    const Forest *forest;
    uint32_t begin, end; // a leaf is searched by the range that holds its first item
    uint32_t first_tree; // static proxies pass over their own
    PairBuffer found;

    // The leaf in hand.
    const Node *leaf;
    WideBounds reach; // around all its proxies that moved
    WideBounds now[NODE_SLOTS], before[NODE_SLOTS];
} Search;

ALWAYS_INLINE void pair_leaves(Search *search, const Node *other, uint32_t movers)
{
    const Node *leaf = search->leaf;
    const Bounds *befores = search->forest->befores;
    const uint32_t moved = node_marks(search->forest, other);
    do {
        const uint32_t slot = take_slot(&movers), id = leaf->child[slot];
        const uint32_t touched = node_overlaps(other, &search->now[slot]);
        uint32_t fresh = touched & ~moved & ~node_overlaps(other, &search->before[slot]);
        const uint32_t later = other > leaf ? 255 : other < leaf ? 0 : 254U << slot;
        for (uint32_t both = touched & moved & later; both;) {
            const uint32_t theirs = take_slot(&both);
            fresh |= (uint32_t)!boxes_overlap(&befores[id], &befores[other->child[theirs]]) << theirs;
        }
        while (fresh)
            pair_buffer_add(&search->found, pair_of_ids(id, other->child[take_slot(&fresh)]));
    } while (movers);
}

static void descend(Search *search, const Node *node, uint32_t movers)
{
    for (uint32_t slots = node_overlaps(node, &search->reach); slots;) {
        const uint32_t slot = take_slot(&slots);
        const WideBounds box = wide_bounds(node_box(node, slot));
        const uint32_t inside = movers & node_overlaps(search->leaf, &box);
        if (!inside)
            continue;
        const Node *child = &search->forest->nodes[node->child[slot]];
        if (node->level == 1)
            pair_leaves(search, child, inside);
        else
            descend(search, child, inside);
    }
}

static void search_leaf(Search *search, const Node *leaf)
{
    const Forest *forest = search->forest;
    const uint32_t movers = node_marks(forest, leaf);
    Bounds reach = BOUNDS_EMPTY;
    for (uint32_t slots = movers; slots;) {
        const uint32_t slot = take_slot(&slots);
        reach = bounds_union(reach, node_box(leaf, slot));
        search->now[slot] = wide_bounds(node_box(leaf, slot));
        search->before[slot] = wide_bounds(forest->befores[leaf->child[slot]]);
    }
    search->leaf = leaf;
    search->reach = wide_bounds(reach);
    for (uint32_t tree = search->first_tree; tree < TREE_COUNT; tree++) {
        if (forest->roots[tree] == NONE)
            continue;
        const Node *root = &forest->nodes[forest->roots[tree]];
        if (root->level == 0)
            pair_leaves(search, root, movers);
        else
            descend(search, root, movers);
    }
}

// `first` is the number of the node's first item. Returns the number after its last.
static uint32_t search_subtree(Search *search, const Node *node, uint32_t first)
{
    uint32_t slots = node_marks(search->forest, node);
    const uint32_t end = first + (slots ? node->moved : 0);
    if (end == first || end <= search->begin || first >= search->end)
        return end;
    if (node->level == 0 && first >= search->begin)
        search_leaf(search, node);
    while (node->level > 0 && slots)
        first = search_subtree(search, &search->forest->nodes[node->child[take_slot(&slots)]], first);
    return end;
}

uint32_t forest_search_size(const Forest *forest)
{
    uint32_t size = 0;
    for (uint32_t tree = 0; tree < TREE_COUNT; tree++)
        if (forest->roots[tree] != NONE && node_marks(forest, &forest->nodes[forest->roots[tree]]))
            size += forest->nodes[forest->roots[tree]].moved;
    return size;
}

void forest_search(const Forest *forest, uint32_t begin, uint32_t end, PairSink *sink, void *context)
{
    Search search;
    search.forest = forest;
    search.begin = begin;
    search.end = end;
    pair_buffer_open(&search.found, sink, context);
    for (uint32_t tree = 0, first = 0; tree < TREE_COUNT; tree++) {
        search.first_tree = tree == STATIC_TREE ? STATIC_TREE + 1 : 0;
        if (forest->roots[tree] != NONE)
            first = search_subtree(&search, &forest->nodes[forest->roots[tree]], first);
    }
    pair_buffer_flush(&search.found);
}
