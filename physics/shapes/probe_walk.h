// A walk, nearest first, over the leaves of a tree that a probe reaches.
#pragma once

#include "physics/shapes/bvh.h"
#include "physics/shapes/probe.h"
#include "physics/shapes/quads.h"

typedef struct WideProbe {
    Wide lower[3], upper[3], inverse[3];
    bool spreads;
} WideProbe;

ALWAYS_INLINE WideProbe wide_probe(const Probe *probe)
{
    WideProbe wide;
    wide.spreads = vec_is_zero(probe->direction);
    // The triangle test rounds at the scale of the origin's largest coordinate, and must not be pruned by less.
    const Vec3 far = vec_abs(probe->origin);
    const float pad = 2 * FLOAT_ROUNDING * (far.x + far.y + far.z) + 1e-9f;
    UNROLLED for (int axis = 0; axis < 3; axis++)
    {
        const float half = vec_at(probe->half, axis) + pad, speed = vec_at(probe->direction, axis);
        wide.lower[axis] = wide_splat(vec_at(probe->origin, axis) - half);
        wide.upper[axis] = wide_splat(vec_at(probe->origin, axis) + half);
        wide.inverse[axis] = wide_splat(fabsf(speed) > 1e-25f ? 1 / speed : 1e25f);
    }
    return wide;
}

// The lanes in use that the probe comes to within `reach`, and a little less than the reach that each takes.
ALWAYS_INLINE uint32_t probe_lanes(const WideProbe *probe, Wide3 lowers, Wide3 uppers, float reach, Wide *entries)
{
    const Wide lower[3] = {lowers.x, lowers.y, lowers.z}, upper[3] = {uppers.x, uppers.y, uppers.z};
    Wide enter = wide_splat(0), leave = wide_splat(reach);
    if (probe->spreads) {
        UNROLLED for (int axis = 0; axis < 3; axis++)
        {
            const Wide gap = wide_max(lower[axis] - probe->upper[axis], probe->lower[axis] - upper[axis]);
            enter += wide_keep(wide_positive(gap), gap * gap);
        }
        enter = wide_sqrt(enter);
    } else {
        UNROLLED for (int axis = 0; axis < 3; axis++)
        {
            const Wide one = (lower[axis] - probe->upper[axis]) * probe->inverse[axis];
            const Wide other = (upper[axis] - probe->lower[axis]) * probe->inverse[axis];
            enter = wide_max(enter, wide_min(one, other));
            leave = wide_min(leave, wide_max(one, other));
        }
    }
    *entries = enter * (1 - 8 * FLOAT_ROUNDING);
    return mask_lanes((*entries <= leave) & (lower[0] <= upper[0]));
}

typedef struct TreeStop {
    float entry;
    uint32_t child, count; // as in a BvhNode
} TreeStop;

typedef struct TreeWalk {
    WideProbe probe;
    const BvhNode *nodes;
    uint32_t depth;
    TreeStop stack[BVH_STACK_SIZE];
} TreeWalk;

ALWAYS_INLINE void tree_walk_begin(TreeWalk *walk, const BvhNode *nodes, const Probe *probe)
{
    walk->probe = wide_probe(probe);
    walk->nodes = nodes;
    walk->stack[0] = (TreeStop){0, 0, 0};
    walk->depth = 1;
}

// The next leaf's count of items, or 0 at the end. `reach` may shrink from call to call.
ALWAYS_INLINE uint32_t tree_walk_next(TreeWalk *walk, float reach, uint32_t *first)
{
    for (uint32_t depth = walk->depth; depth;) {
        const TreeStop stop = walk->stack[--depth];
        if (stop.entry > reach)
            continue;
        if (stop.count) {
            walk->depth = depth;
            *first = stop.child;
            return stop.count;
        }
        const BvhNode *node = &walk->nodes[stop.child];
        const uint32_t base = depth;
        Wide entries;
        for (uint32_t lanes = probe_lanes(&walk->probe, quads_at(node->lower), quads_at(node->upper), reach, &entries);
             lanes; lanes &= lanes - 1) {
            const int lane = lowest_bit(lanes);
            uint32_t at = depth++;
            for (; at > base && walk->stack[at - 1].entry < entries[lane]; at--)
                walk->stack[at] = walk->stack[at - 1];
            walk->stack[at] = (TreeStop){entries[lane], node->child[lane], node->count[lane]};
        }
    }
    return 0;
}

// Of up to 32 boxes with these entries, takes the nearest out of the set. NONE if there is none within reach.
ALWAYS_INLINE uint32_t take_nearest(uint32_t *set, const Wide *entries, float reach)
{
    uint32_t nearest = NONE;
    for (uint32_t left = *set; left; left &= left - 1) {
        const uint32_t index = lowest_bit(left);
        if (entries[index / 4][index % 4] <= reach) {
            nearest = index;
            reach = entries[index / 4][index % 4];
        }
    }
    *set &= ~(1U << nearest % 32);
    return nearest;
}
