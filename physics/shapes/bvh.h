// An immutable tree of boxes, four children to a node, with the same shape on every CPU. Node 0 is the root.
#pragma once

#include "physics/base/quad.h"
#include "physics/shapes/geometry.h"

#define BVH_MAX_DEPTH 40
#define RADIX_DEPTH 56                       // of the tree of an edited compound
#define BVH_STACK_SIZE (3 * RADIX_DEPTH + 4) // enough for a walk that pushes every child of the node that it pops

// Any lane may be unused. An unused lane has the box BOUNDS_EMPTY, `child` NONE and `count` 0: overlap tests pass it
// over, but a slab test that sorts each axis's two distances must look at `child`.
typedef struct BvhNode {
    Quad lower[3], upper[3]; // by axis, a child to a lane
    uint32_t child[4];       // a node if `count` is 0, or else the leaf's first item
    uint32_t count[4];       // how many consecutive items the leaf has
} BvhNode;

// A bit for each lane whose box overlaps or touches `box`.
ALWAYS_INLINE uint32_t bvh_overlapping_lanes(const BvhNode *node, Bounds box)
{
    const QuadMask hit = (node->lower[0] <= box.upper.x) & (node->upper[0] >= box.lower.x) &
                         (node->lower[1] <= box.upper.y) & (node->upper[1] >= box.lower.y) &
                         (node->lower[2] <= box.upper.z) & (node->upper[2] >= box.lower.z) & (QuadMask){1, 2, 4, 8};
    return (uint32_t)(hit[0] | hit[1] | hit[2] | hit[3]);
}

// A walk over the leaves that overlap a finite box, in an order that depends on the tree alone.
typedef struct BvhWalk {
    const BvhNode *nodes, *node;
    Bounds box;
    uint32_t lanes; // of `node`, still to be looked at
    uint32_t depth;
    uint32_t stack[BVH_STACK_SIZE];
} BvhWalk;

ALWAYS_INLINE void bvh_walk_begin(BvhWalk *walk, const BvhNode *nodes, Bounds box)
{
    walk->nodes = walk->node = nodes;
    walk->box = box;
    walk->lanes = bvh_overlapping_lanes(nodes, box);
    walk->depth = 0;
}

// The next leaf's count of items, or 0 at the end.
ALWAYS_INLINE uint32_t bvh_walk_next(BvhWalk *walk, uint32_t *first)
{
    for (;;) {
        while (walk->lanes) {
            const int lane = lowest_bit(walk->lanes);
            walk->lanes &= walk->lanes - 1;
            if (walk->node->count[lane]) {
                *first = walk->node->child[lane];
                return walk->node->count[lane];
            }
            if (walk->node->child[lane] != NONE)
                walk->stack[walk->depth++] = walk->node->child[lane];
        }
        if (!walk->depth)
            return 0;
        walk->node = &walk->nodes[walk->stack[--walk->depth]];
        walk->lanes = bvh_overlapping_lanes(walk->node, walk->box);
    }
}

// A box to be sorted into a tree. The fourth lanes are zero.
typedef struct BvhItem {
    Quad lower, upper;
} BvhItem;

static inline BvhItem bvh_item(Bounds box)
{
    return (BvhItem){{box.lower.x, box.lower.y, box.lower.z, 0}, {box.upper.x, box.upper.y, box.upper.z, 0}};
}

// A tree before it is copied into its geometry. Building reorders the items, so that each leaf's are consecutive; item
// i was then the caller's number order[i].
typedef struct BvhDraft {
    ARRAY(BvhItem) items;
    IndexArray order;
    ARRAY(BvhNode) nodes;
} BvhDraft;

// Makes room for the caller to push the items. Both are false if the heap refuses. The draft starts zeroed, and is
// released in either case.
bool bvh_draft_reserve(Heap *heap, BvhDraft *draft, uint32_t count);
bool bvh_build(Heap *heap, uint32_t leaf_size, BvhDraft *draft);

void bvh_draft_release(Heap *heap, BvhDraft *draft);
