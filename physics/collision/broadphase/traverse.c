// Box queries and casts against the trees.
#include "physics/collision/broadphase/forest.h"

#define STACK_SIZE (MAX_TREE_LEVELS * NODE_SLOTS)

void forest_query(const Forest *forest, Bounds box, uint32_t layers, ProxyVisitor *visit, void *context)
{
    const WideBounds wide = wide_bounds(box);
    uint32_t stack[STACK_SIZE], depth = 0;
    for (uint32_t tree = 0; tree < TREE_COUNT; tree++)
        if (layers >> tree & 1 && forest->roots[tree] != NONE)
            stack[depth++] = forest->roots[tree];
    while (depth) {
        const Node *node = &forest->nodes[stack[--depth]];
        for (uint32_t slots = node_overlaps(node, &wide) & ((1U << node->count) - 1); slots;) {
            const uint32_t child = node->child[take_slot(&slots)];
            if (node->level > 0)
                stack[depth++] = child;
            else if (!visit(context, child))
                return;
        }
    }
}

// A cast, ready for slab tests. On each axis it enters a box by one plane and leaves by the other.
typedef struct Slabs {
    Wide enter_from[3], leave_from[3], inverse[3];
    size_t enter_plane[3], leave_plane[3]; // bytes into a node
} Slabs;

ALWAYS_INLINE void prepare_slabs(const ProxyCast *cast, Slabs *slabs)
{
    const Vec3 origin = position_round(cast->origin);
    UNROLLED for (int axis = 0; axis < 3; axis++)
    {
        const float at = vec_at(origin, axis), direction = vec_at(cast->direction, axis);
        const float half = vec_at(cast->half, axis);
        const float pad = half + (fabsf(at) + half) * FLOAT_ROUNDING + 1e-9f;
        const bool backward = direction < 0;
        const size_t lower = offsetof(Node, lower) + sizeof(float) * NODE_SLOTS * (size_t)axis;
        const size_t upper = offsetof(Node, upper) + sizeof(float) * NODE_SLOTS * (size_t)axis;
        const float sign = backward ? -1.0f : 1.0f;
        slabs->enter_plane[axis] = backward ? upper : lower;
        slabs->leave_plane[axis] = backward ? lower : upper;
        slabs->enter_from[axis] = wide_splat(at + sign * pad);
        slabs->leave_from[axis] = wide_splat(at - sign * pad);
        slabs->inverse[axis] = wide_splat(sign / max_float(fabsf(direction), 1e-25f));
    }
}

// The slots that the cast touches within `reach`, and a little less than the distance at which it enters each.
ALWAYS_INLINE uint32_t cast_slots(const Node *node, const Slabs *slabs, float reach, float entries[NODE_SLOTS])
{
    uint32_t slots = 0;
    UNROLLED for (int half = 0; half < 2; half++)
    {
        Wide enter = wide_splat(0), leave = wide_splat(reach);
        UNROLLED for (int axis = 0; axis < 3; axis++)
        {
            const Wide near = half_of((const float *)((const char *)node + slabs->enter_plane[axis]), half);
            const Wide far = half_of((const float *)((const char *)node + slabs->leave_plane[axis]), half);
            enter = wide_max(enter, (near - slabs->enter_from[axis]) * slabs->inverse[axis]);
            leave = wide_min(leave, (far - slabs->leave_from[axis]) * slabs->inverse[axis]);
        }
        enter *= 1 - 8 * FLOAT_ROUNDING;
        memcpy(entries + 4 * half, &enter, sizeof enter);
        slots |= mask_lanes(enter <= leave) << 4 * half;
    }
    return slots;
}

// The same for a cast with no direction, whose slabs all count as running forward.
static uint32_t spread_slots(const Node *node, const Slabs *slabs, float reach, float entries[NODE_SLOTS])
{
    uint32_t slots = 0;
    for (int half = 0; half < 2; half++) {
        Wide sum = wide_splat(0);
        UNROLLED for (int axis = 0; axis < 3; axis++)
        {
            const Wide gap = wide_max(half_of(node->lower[axis], half) - slabs->enter_from[axis],
                                      slabs->leave_from[axis] - half_of(node->upper[axis], half));
            sum += wide_keep(wide_positive(gap), gap * gap);
        }
        const Wide distance = wide_sqrt(sum) * (1 - 8 * FLOAT_ROUNDING);
        memcpy(entries + 4 * half, &distance, sizeof distance);
        slots |= mask_lanes(distance <= reach) << 4 * half;
    }
    return slots;
}

#define IS_PROXY 0x80000000U

typedef struct Pending {
    float entry;
    uint32_t child; // a node, or IS_PROXY | id
} Pending;

void forest_cast(const Forest *forest, const ProxyCast *cast, uint32_t layers, CastVisitor *visit, void *context)
{
    Slabs slabs;
    prepare_slabs(cast, &slabs);
    float reach = min_float(cast->reach, HUGE_FLOAT);
    const bool spreads = vec_is_zero(cast->direction);
    Pending stack[STACK_SIZE];
    uint32_t depth = 0;
    for (uint32_t tree = 0; tree < TREE_COUNT; tree++)
        if (layers >> tree & 1 && forest->roots[tree] != NONE)
            stack[depth++] = (Pending){0, forest->roots[tree]};
    while (depth) {
        const Pending next = stack[--depth];
        if (next.entry > reach)
            continue;
        if (next.child & IS_PROXY) {
            reach = min_float(reach, visit(context, next.child & ~IS_PROXY));
            continue;
        }
        const Node *node = &forest->nodes[next.child];
        const uint32_t base = depth, kind = node->level ? 0 : IS_PROXY;
        float entries[NODE_SLOTS];
        uint32_t slots =
            spreads ? spread_slots(node, &slabs, reach, entries) : cast_slots(node, &slabs, reach, entries);
        while (slots) {
            const uint32_t slot = take_slot(&slots);
            uint32_t at = depth++;
            for (; at > base && stack[at - 1].entry < entries[slot]; at--)
                stack[at] = stack[at - 1];
            stack[at] = (Pending){entries[slot], node->child[slot] | kind};
        }
    }
}
