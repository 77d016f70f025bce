// A node of the broadphase's trees: up to eight boxes, stored plane by plane and tested four at a time.
#pragma once

#define LANES 4
#include "physics/base/bounds.h"
#include "physics/base/lanes.h"

#define NODE_SLOTS 8
#define NODE_MIN_SLOTS 4 // in use, in every node but a root: this bounds both memory and height
#define MAX_TREE_LEVELS 16

typedef struct Node {
    _Alignas(64) float lower[3][NODE_SLOTS]; // unused slots are inside out, and overlap nothing
    float upper[3][NODE_SLOTS];
    uint32_t child[NODE_SLOTS]; // nodes, or proxy ids at level 0
    uint64_t marks;             // epoch << 8 | the slots under which something moved in that epoch
    uint32_t place;             // in its parent, or NONE; for a free node, the next free one
    uint32_t size;              // proxies under it
    uint32_t moved;             // how many of those moved, as of the last upkeep
    uint32_t wear;              // moves under it since it was built, which pay for building it again
    float best_cost;            // the lowest node_cost() since it was built
    uint8_t count, level;
} Node;

// What one slot holds, on its way to another.
typedef struct Entry {
    Bounds box;
    uint32_t child, marked;
} Entry;

// A place names a node and one of its slots.
ALWAYS_INLINE uint32_t place_of(uint32_t node, uint32_t slot)
{
    return node * NODE_SLOTS + slot;
}

ALWAYS_INLINE uint32_t place_node(uint32_t place)
{
    return place / NODE_SLOTS;
}

ALWAYS_INLINE uint32_t place_slot(uint32_t place)
{
    return place % NODE_SLOTS;
}

// Takes the lowest slot out of a set that is not empty.
ALWAYS_INLINE uint32_t take_slot(uint32_t *slots)
{
    const uint32_t slot = lowest_bit(*slots);
    *slots &= *slots - 1;
    return slot;
}

ALWAYS_INLINE uint32_t count_slots(uint32_t slots)
{
    const uint64_t bits_in_nibble = 0x4332322132212110U;
    return (uint32_t)((bits_in_nibble >> 4 * (slots & 15) & 15) + (bits_in_nibble >> 4 * (slots >> 4) & 15));
}

ALWAYS_INLINE uint32_t marked_slots(uint64_t marks, uint64_t epoch)
{
    return marks >> 8 == epoch ? (uint32_t)marks & 255 : 0;
}

// Slots 0 to 3, or 4 to 7, of a plane.
ALWAYS_INLINE Wide half_of(const float plane[NODE_SLOTS], int half)
{
    return ((const Quad *)plane)[half];
}

ALWAYS_INLINE Bounds node_box(const Node *node, uint32_t slot)
{
    return (Bounds){{node->lower[0][slot], node->lower[1][slot], node->lower[2][slot]},
                    {node->upper[0][slot], node->upper[1][slot], node->upper[2][slot]}};
}

ALWAYS_INLINE void node_set_box(Node *node, uint32_t slot, Bounds box)
{
    node->lower[0][slot] = box.lower.x, node->lower[1][slot] = box.lower.y, node->lower[2][slot] = box.lower.z;
    node->upper[0][slot] = box.upper.x, node->upper[1][slot] = box.upper.y, node->upper[2][slot] = box.upper.z;
}

ALWAYS_INLINE float plane_min(const float plane[NODE_SLOTS])
{
    const Wide four = wide_min(half_of(plane, 0), half_of(plane, 1));
    const Wide two = wide_min(four, (Wide){four[2], four[3], four[2], four[3]});
    return min_float(two[0], two[1]);
}

ALWAYS_INLINE float plane_max(const float plane[NODE_SLOTS])
{
    const Wide four = wide_max(half_of(plane, 0), half_of(plane, 1));
    const Wide two = wide_max(four, (Wide){four[2], four[3], four[2], four[3]});
    return max_float(two[0], two[1]);
}

ALWAYS_INLINE Bounds node_bounds(const Node *node)
{
    return (Bounds){{plane_min(node->lower[0]), plane_min(node->lower[1]), plane_min(node->lower[2])},
                    {plane_max(node->upper[0]), plane_max(node->upper[1]), plane_max(node->upper[2])}};
}

// One box in every lane.
typedef struct WideBounds {
    Wide lower[3], upper[3];
} WideBounds;

ALWAYS_INLINE WideBounds wide_bounds(Bounds box)
{
    return (WideBounds){{wide_splat(box.lower.x), wide_splat(box.lower.y), wide_splat(box.lower.z)},
                        {wide_splat(box.upper.x), wide_splat(box.upper.y), wide_splat(box.upper.z)}};
}

// The slots that overlap a finite box.
ALWAYS_INLINE uint32_t node_overlaps(const Node *node, const WideBounds *box)
{
    uint32_t slots = 0;
    UNROLLED for (int half = 0; half < 2; half++)
    {
        Mask inside = wide_splat_int(-1);
        UNROLLED for (int axis = 0; axis < 3; axis++)
        {
            inside &= (half_of(node->lower[axis], half) <= box->upper[axis]) &
                      (box->lower[axis] <= half_of(node->upper[axis], half));
        }
        slots |= mask_lanes(inside) << 4 * half;
    }
    return slots;
}

// As bounds_overlap(), without a branch. The loads stay within the boxes.
ALWAYS_INLINE bool boxes_overlap(const Bounds *a, const Bounds *b)
{
    Wide a_lower, a_upper, b_lower, b_upper;
    memcpy(&a_lower, a, sizeof(Wide));
    memcpy(&b_lower, b, sizeof(Wide));
    memcpy(&a_upper, (const char *)(a + 1) - sizeof(Wide), sizeof(Wide));
    memcpy(&b_upper, (const char *)(b + 1) - sizeof(Wide), sizeof(Wide));
    const Mask inside =
        (a_lower <= SHUFFLE(b_upper, b_upper, 1, 2, 3, 3)) & (b_lower <= SHUFFLE(a_upper, a_upper, 1, 2, 3, 3));
    return (mask_lanes(inside) & 7) == 7;
}

ALWAYS_INLINE float bounds_area(Bounds box)
{
    const Vec3 size = vec_sub(box.upper, box.lower);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

// In proportion to the chance that a query visits a leaf, or a child of any other node.
static inline float node_cost(const Node *node)
{
    if (node->level == 0)
        return node->count ? bounds_area(node_bounds(node)) : 0;
    Wide sum = wide_splat(0);
    for (int half = 0; half < 2; half++) {
        const Wide x = half_of(node->upper[0], half) - half_of(node->lower[0], half);
        const Wide y = half_of(node->upper[1], half) - half_of(node->lower[1], half);
        const Wide z = half_of(node->upper[2], half) - half_of(node->lower[2], half);
        sum += wide_keep(x >= 0.0f, x * y + y * z + z * x);
    }
    return sum[0] + sum[1] + sum[2] + sum[3];
}
