// Builds a tree from the top down, cutting where the binned surface area heuristic says (Wald, 2007).
#include "physics/shapes/bvh.h"

#define BINS 16
#define HALVING_DEPTH (BVH_MAX_DEPTH - 18) // from here on ranges are halved, which ends any count within 16 levels

typedef struct Range {
    uint32_t first, count;
    Bounds bounds;
} Range;

typedef struct Builder {
    Heap *heap;
    const Bounds *boxes;
    uint32_t leaf_size;
    BvhDraft *draft;
} Builder;

// Bins of the boxes' centres along one axis; a cut puts those below `bin` first.
typedef struct Cut {
    int axis, bin;
    float origin, per_metre;
    float cost;
} Cut;

static float half_area(Bounds box)
{
    const Vec3 size = vec_sub(box.upper, box.lower);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

static int bin_of(const Cut *cut, Bounds box)
{
    return (int)min_float((vec_at(bounds_center(box), cut->axis) - cut->origin) * cut->per_metre, BINS - 1);
}

static Range make_range(const Builder *builder, uint32_t first, uint32_t count)
{
    Range range = {first, count, BOUNDS_EMPTY};
    for (uint32_t i = first; i < first + count; i++)
        range.bounds = bounds_union(range.bounds, builder->boxes[builder->draft->order.items[i]]);
    return range;
}

static void try_axis(const Builder *builder, Range range, Cut cut, Cut *best)
{
    Range bins[BINS];
    for (int i = 0; i < BINS; i++)
        bins[i] = (Range){0, 0, BOUNDS_EMPTY};
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
        const Bounds box = builder->boxes[builder->draft->order.items[i]];
        Range *bin = &bins[bin_of(&cut, box)];
        bin->bounds = bounds_union(bin->bounds, box);
        bin->count++;
    }
    // The first and the last bin are never empty.
    float costs_above[BINS];
    Range side = {0, 0, BOUNDS_EMPTY};
    for (int i = BINS - 1; i > 0; i--) {
        side = (Range){0, side.count + bins[i].count, bounds_union(side.bounds, bins[i].bounds)};
        costs_above[i] = half_area(side.bounds) * (float)side.count;
    }
    side = (Range){0, 0, BOUNDS_EMPTY};
    for (cut.bin = 1; cut.bin < BINS; cut.bin++) {
        side = (Range){0, side.count + bins[cut.bin - 1].count, bounds_union(side.bounds, bins[cut.bin - 1].bounds)};
        cut.cost = half_area(side.bounds) * (float)side.count + costs_above[cut.bin];
        if (cut.cost < best->cost)
            *best = cut;
    }
}

// Reorders the range, and returns the length of its first half.
static uint32_t partition(const Builder *builder, Range range)
{
    uint32_t *order = &builder->draft->order.items[range.first];
    Bounds centers = BOUNDS_EMPTY;
    for (uint32_t i = 0; i < range.count; i++) {
        const Vec3 center = bounds_center(builder->boxes[order[i]]);
        centers = bounds_union(centers, (Bounds){center, center});
    }
    Cut best = {.cost = HUGE_FLOAT};
    for (int axis = 0; axis < 3; axis++) {
        const float origin = vec_at(centers.lower, axis), width = vec_at(centers.upper, axis) - origin;
        if (width > 1e-20f)
            try_axis(builder, range, (Cut){axis, 0, origin, BINS / width, 0}, &best);
    }
    if (!best.bin)
        return range.count / 2;
    uint32_t below = 0;
    for (uint32_t i = 0; i < range.count; i++) {
        const uint32_t item = order[i];
        if (bin_of(&best, builder->boxes[item]) < best.bin) {
            order[i] = order[below];
            order[below++] = item;
        }
    }
    return below;
}

// Cuts the longest range again and again, until there are four or all are leaves.
static uint32_t divide(const Builder *builder, Range children[4], int depth)
{
    uint32_t count = 1;
    for (; count < 4; count++) {
        Range *longest = &children[0];
        for (uint32_t i = 1; i < count; i++)
            if (children[i].count > longest->count)
                longest = &children[i];
        if (longest->count <= builder->leaf_size)
            break;
        const uint32_t below = depth < HALVING_DEPTH ? partition(builder, *longest) : longest->count / 2;
        children[count] = make_range(builder, longest->first + below, longest->count - below);
        *longest = make_range(builder, longest->first, below);
    }
    return count;
}

static bool build_node(const Builder *builder, Range range, int depth)
{
    BvhDraft *draft = builder->draft;
    if (!ARRAY_RESERVE(builder->heap, draft->nodes, (size_t)draft->nodes.count + 1))
        return false;
    const uint32_t index = draft->nodes.count;
    ARRAY_PUSH(draft->nodes, (BvhNode){0});
    Range children[4] = {range};
    const uint32_t count = divide(builder, children, depth);
    for (uint32_t lane = 0; lane < 4; lane++) {
        const Range child = lane < count ? children[lane] : (Range){NONE, 0, BOUNDS_EMPTY};
        const bool inner = child.count > builder->leaf_size;
        BvhNode *node = &draft->nodes.items[index];
        for (int axis = 0; axis < 3; axis++) {
            node->lower[axis][lane] = vec_at(child.bounds.lower, axis);
            node->upper[axis][lane] = vec_at(child.bounds.upper, axis);
        }
        node->child[lane] = inner ? draft->nodes.count : child.first;
        node->count[lane] = inner ? 0 : child.count;
        if (inner && !build_node(builder, child, depth + 1))
            return false;
    }
    return true;
}

bool bvh_build(Heap *heap, const Bounds *boxes, uint32_t count, uint32_t leaf_size, BvhDraft *draft)
{
    if (!ARRAY_RESERVE(heap, draft->order, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        ARRAY_PUSH(draft->order, i);
    const Builder builder = {heap, boxes, leaf_size, draft};
    return build_node(&builder, make_range(&builder, 0, count), 0);
}

void bvh_draft_release(Heap *heap, BvhDraft *draft)
{
    ARRAY_RELEASE(heap, draft->nodes);
    ARRAY_RELEASE(heap, draft->order);
}
