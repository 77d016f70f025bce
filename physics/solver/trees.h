// Trees of joints, whose locks are solved exactly. docs/solver.md has the method.
//
// They are found afresh for each batch. A tree's root is its ground, or else its body of the lowest slot, and children
// are in the order of their joints' colours, so a tree depends on its island alone. Trees of one shape form a grove,
// and are solved side by side, one to a lane.
#pragma once

#include "physics/solver/batch.h"
#include "physics/solver/twins.h"

#define GROVE_TREES 8        // the most that tree_lanes() gives
#define SMALL_TREE 64        // nodes. Larger ones are solved singly, each in a workspace of its own.
#define TREE_NODE_BYTES 1792 // of workspace, for each lane

// A body, and the joint to its parent. Parents come before their children.
typedef struct TreeNode {
    uint32_t offset; // of its solver body
    uint32_t tie;    // in Forest.ties
} TreeNode;

// What the trees of a grove have in common at a node.
typedef struct NodeShape {
    uint32_t parent : 28;
    uint32_t pinned : 1;    // its joint is a HOLD_PIN
    uint32_t is_a : 1;      // it is its joint's a, and the parent is b
    uint32_t is_ground : 1; // it is a root that is not dynamic
    uint32_t is_loose : 1;  // it is the root of a tree of TIE_LOOSE
} NodeShape;

typedef struct Grove {
    uint32_t node_count, tree_count;
    uint32_t workspace; // of a large tree: its first node in Forest.large_workspace
    uint32_t first_nodes[GROVE_TREES];
} Grove;

typedef struct Forest {
    Tie *ties;
    Twins *twins; // the merged tie of twins[i] is ties[first_merged + i]
    uint32_t first_merged, twin_count;
    TreeNode *nodes;
    NodeShape *shapes; // by node
    Quad *damped;      // by node: the spin that geometric stiffness added in the last substep
    Quad *travels;     // by node: SolverBody.travel before position correction
    Grove *groves;
    uint32_t grove_count;
    bool any_exact;
    char *workspaces, *large_workspace; // the first has `workspace_bytes` for each worker
    size_t workspace_bytes;
} Forest;

// Some trees of one grove, at most one for each lane.
typedef struct TreeWork {
    const Batch *batch;
    const uint32_t *first_nodes;
    uint32_t tree_count, node_count;
    char *workspace;
    TreePass pass;
} TreeWork;

// Null unless the tie is a merged one.
static inline Twins *twins_of(const Forest *forest, uint32_t tie)
{
    return tie >= forest->first_merged ? &forest->twins[tie - forest->first_merged] : NULL;
}

size_t forest_scratch_bytes(const Graph *graph, const SolverKernels *kernels, BatchSize size, uint32_t workers);

// Once the buckets are filled: sets Batch.forest, and the ties of the buckets that have joints in it.
void batch_plant_trees(Batch *batch);

// These two take a range of groves.
void forest_note_travels(const Batch *batch, uint32_t begin, uint32_t end);
void forest_run_pass(const Batch *batch, TreePass pass, uint32_t begin, uint32_t end, uint32_t worker);
