// The trees' search for new pairs. Its items are the proxies that moved, in tree order; those of one leaf go through
// the trees together. Where both of a pair moved, the one that is earlier in that order reports it, so an earlier
// subtree in which all have moved is not searched at all.
#include "physics/collision/broadphase/forest.h"
#include "physics/collision/broadphase/pair_buffer.h"

typedef struct Search {
    const Forest *forest;
    uint32_t begin, end; // a leaf is searched by the range that holds its first item
    uint32_t tree;       // that the leaf is in
    PairBuffer found;

    // The leaf in hand.
    const Node *leaf;
    WideBounds reach; // around all its proxies that moved
    WideBounds now[NODE_SLOTS], before[NODE_SLOTS];
} Search;

// Where a subtree lies in tree order, as seen from the leaf in hand.
typedef enum Order { EARLIER, SAME, LATER } Order;

ALWAYS_INLINE void pair_leaves(Search *search, const Node *other, Order order, uint32_t movers)
{
    const Node *leaf = search->leaf;
    const Bounds *befores = search->forest->befores;
    const uint32_t moved = node_marks(search->forest, other);
    do {
        const uint32_t slot = take_slot(&movers), id = leaf->child[slot];
        const uint32_t touched = node_overlaps(other, &search->now[slot]);
        uint32_t fresh = touched & ~moved & ~node_overlaps(other, &search->before[slot]);
        const uint32_t later = order == LATER ? 255 : order == EARLIER ? 0 : 254U << slot;
        for (uint32_t both = touched & moved & later; both;) {
            const uint32_t theirs = take_slot(&both);
            fresh |= (uint32_t)!boxes_overlap(&befores[id], &befores[other->child[theirs]]) << theirs;
        }
        while (fresh)
            pair_buffer_add(&search->found, pair_of_ids(id, other->child[take_slot(&fresh)]));
    } while (movers);
}

ALWAYS_INLINE bool has_all_moved(const Forest *forest, const Node *node)
{
    return node->moved == node->size && node_marks(forest, node);
}

// The slots in `earlier` come before the leaf in hand, and the rest of `slots` after it.
static void descend(Search *search, const Node *node, uint32_t slots, uint32_t earlier, uint32_t movers)
{
    for (slots &= node_overlaps(node, &search->reach); slots;) {
        const uint32_t slot = take_slot(&slots);
        const Node *child = &search->forest->nodes[node->child[slot]];
        const bool is_earlier = earlier >> slot & 1;
        if (is_earlier && has_all_moved(search->forest, child))
            continue;
        const WideBounds box = wide_bounds(node_box(node, slot));
        const uint32_t inside = movers & node_overlaps(search->leaf, &box);
        if (!inside)
            continue;
        if (node->level == 1)
            pair_leaves(search, child, is_earlier ? EARLIER : LATER, inside);
        else
            descend(search, child, 255, is_earlier ? 255 : 0, inside);
    }
}

// From the leaf upward, through the siblings of each node on the way.
static void search_own_tree(Search *search, uint32_t movers)
{
    pair_leaves(search, search->leaf, SAME, movers);
    for (const Node *node = search->leaf; node->place != NONE;) {
        const uint32_t own = 1U << place_slot(node->place);
        node = &search->forest->nodes[place_node(node->place)];
        const uint32_t earlier = own - 1;
        descend(search, node, has_all_moved(search->forest, node) ? ~(own | earlier) : ~own, earlier, movers);
    }
}

static void search_other_tree(Search *search, uint32_t tree, uint32_t movers)
{
    const Node *root = &search->forest->nodes[search->forest->roots[tree]];
    if (root->level == 0)
        pair_leaves(search, root, tree < search->tree ? EARLIER : LATER, movers);
    else
        descend(search, root, 255, tree < search->tree ? 255 : 0, movers);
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
    for (uint32_t tree = 0; tree < TREE_COUNT; tree++)
        if (tree != search->tree && forest->roots[tree] != NONE)
            search_other_tree(search, tree, movers);
    if (search->tree != STATIC_TREE) // static proxies make no pairs with each other
        search_own_tree(search, movers);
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
        search.tree = tree;
        if (forest->roots[tree] != NONE)
            first = search_subtree(&search, &forest->nodes[forest->roots[tree]], first);
    }
    pair_buffer_flush(&search.found);
}
