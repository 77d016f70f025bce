// The broadphase's trees, one per layer, in one pool of nodes. They are R-trees (Guttman, 1984): all leaves lie at one
// depth, and every slot's box holds all that is under it, so queries work at all times. Moves only stretch boxes; the
// upkeep shrinks them again, and rebuilds the subtrees that have grown poor.
//
// Whatever changes a node's boxes or children gives it, and all nodes above it, the present epoch in their marks.
#pragma once

#include "physics/collision/broadphase.h"
#include "physics/collision/broadphase/node.h"

#define TREE_COUNT 3 // tree t holds the layer 1 << t
#define STATIC_TREE 0

// Room to rebuild a subtree in: one of each per proxy.
typedef struct Workbench {
    Entry *entries;
    uint64_t *keys;
} Workbench;

// Nodes that are out of use, linked by `place`.
typedef struct NodeChain {
    uint32_t first, last;
} NodeChain;

typedef struct UpkeepTask {
    uint32_t node;
    uint32_t bench; // where its share of the forest's workbench starts, if it is rebuilt whole; or else NONE
    bool fresh;     // its tree is mostly new, and has never been laid out as a whole
    NodeChain freed;
} UpkeepTask;

typedef struct Forest {
    Node *nodes;
    uint32_t *places; // by id; NONE while it is absent
    Bounds *befores;  // by id: its box when moves were last forgotten; meaningful only while its slot is marked
    UpkeepTask *tasks;
    Workbench bench;
    uint32_t node_capacity, place_capacity, id_capacity, task_capacity, entry_capacity, bench_capacity;
    uint32_t capacity;  // proxies that all of those have room for
    uint32_t known_ids; // the places of ids from this one on mean nothing while they are absent
    uint32_t node_count, task_count;
    uint32_t touched_nodes; // whose memory has been written to
    uint32_t first_free;
    uint32_t roots[TREE_COUNT]; // NONE for an empty tree
    uint32_t added[TREE_COUNT]; // since the last upkeep
    uint32_t moves;             // likewise, with the additions
    uint64_t epoch;             // counts the times that moves were forgotten
} Forest;

ALWAYS_INLINE uint32_t node_marks(const Forest *forest, const Node *node)
{
    return marked_slots(node->marks, forest->epoch);
}

ALWAYS_INLINE Entry node_entry(const Forest *forest, const Node *node, uint32_t slot)
{
    return (Entry){node_box(node, slot), node->child[slot], node_marks(forest, node) >> slot & 1};
}

ALWAYS_INLINE Entry entry_for_node(const Forest *forest, uint32_t index)
{
    const Node *node = &forest->nodes[index];
    return (Entry){node_bounds(node), index, node_marks(forest, node) != 0};
}

// forest.c
Forest forest_empty(void);
bool forest_reserve(Forest *forest, Heap *heap, uint32_t count, uint32_t id_end);
void forest_release(Forest *forest, Heap *heap);
void forest_set_box(Forest *forest, uint32_t id, Bounds box);
bool forest_mirror(Forest *copy, const Forest *forest, Heap *heap);

// edit.c
void forest_add(Forest *forest, uint32_t id, Bounds box, uint32_t tree);
void forest_add_quietly(Forest *forest, uint32_t id, Bounds box);
void forest_remove(Forest *forest, uint32_t id);
uint32_t forest_take_node(Forest *forest); // with stale contents
void forest_free_node(Forest *forest, uint32_t index);
void forest_free_chain(Forest *forest, NodeChain chain);
// Puts an entry in a node of this level, which the tree must have. Above level 0 it is a whole subtree.
void forest_insert(Forest *forest, uint32_t tree, uint32_t level, Entry entry);
// Empties a slot, and returns its tree. What was under it is the caller's to free.
uint32_t forest_take_out(Forest *forest, uint32_t place);
void forest_rehome_strays(Forest *forest, const uint32_t *ids, uint32_t count);

// build.c
void node_clear(Node *node, uint32_t level);
void node_append(Forest *forest, uint32_t index, const Entry *entry);
// Reorders `keys`, whose low halves index `entries`, so that the first `cut` lie to one side of the rest.
void bisect_entries(const Entry *entries, uint64_t *keys, uint32_t count, uint32_t cut);
// Lays a subtree out anew under the same top node, and adds the nodes that it no longer needs to `freed`.
void rebuild_subtree(Forest *forest, uint32_t top, Workbench bench, NodeChain *freed);

// The same, but what is in the slots of the nodes at level `base` moves whole. The bench has room for those.
void rebuild_from_level(Forest *forest, uint32_t top, uint32_t base, Workbench bench, NodeChain *freed);

// Builds a tree of the first `count` entries, with nodes that the forest has never used. Returns its root.
uint32_t build_tree(Forest *forest, Workbench bench, uint32_t count);

// prebuilt.c
struct PrebuiltTree {
    Node *nodes;
    uint32_t node_count, root; // NONE if it is empty
};

void forest_graft(Forest *forest, const PrebuiltTree *tree, uint32_t first_id);
void forest_remove_run(Forest *forest, uint32_t first_id, uint32_t count);

// upkeep.c
uint32_t forest_plan_upkeep(Forest *forest);
void forest_run_upkeep(Forest *forest, uint32_t index);
void forest_finish_upkeep(Forest *forest);

// search.c
uint32_t forest_search_size(const Forest *forest);
void forest_search(const Forest *forest, uint32_t begin, uint32_t end, PairSink *sink, void *context);

// traverse.c
void forest_query(const Forest *forest, Bounds box, uint32_t layers, ProxyVisitor *visit, void *context);
void forest_cast(const Forest *forest, const ProxyCast *cast, uint32_t layers, CastVisitor *visit, void *context);
