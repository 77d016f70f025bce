// Builds a tree from the top down, cutting where the binned surface area heuristic says (Wald, 2007). It counts the
// leaves that each side will need rather than its items, and so tends to fill them.
#include "physics/shapes/bvh_items.h"

#define BINS 16
#define MAX_SAMPLES 512                    // of a longer range, only about this many items are binned
#define HALVING_DEPTH (BVH_MAX_DEPTH - 18) // from here on ranges are halved, which ends any count within 16 levels

typedef struct Range {
    BvhItem bounds, centers;
    uint32_t first, count;
} Range;

typedef struct Builder {
    Heap *heap;
    uint32_t leaf_size;
    BvhDraft *draft;
} Builder;

// Bins of the items' centres, along each axis.
typedef struct Bins {
    Quad origin, per_metre;
    BvhItem bounds[3][BINS];
    uint32_t counts[3][BINS];
} Bins;

// Puts the bins below `bin` first.
typedef struct Cut {
    int axis, bin;
    float cost;
} Cut;

static Range make_range(const Builder *builder, uint32_t first, uint32_t count)
{
    BvhItem bounds = item_empty(), centers = item_empty();
    for (const BvhItem *item = &builder->draft->items.items[first], *end = item + count; item < end; item++) {
        bounds = item_union(bounds, *item);
        centers = item_union(centers, item_center(*item));
    }
    return (Range){bounds, centers, first, count};
}

ALWAYS_INLINE WideInt bins_of(const Bins *bins, BvhItem item)
{
    return quad_to_ints(wide_min((item_center(item).lower - bins->origin) * bins->per_metre, wide_splat(BINS - 1)));
}

static void fill_bins(const Builder *builder, const Range *range, Bins *bins)
{
    const Quad width = range->centers.upper - range->centers.lower;
    bins->origin = range->centers.lower;
    bins->per_metre = wide_keep(width > 1e-20f, BINS / wide_max(width, wide_splat(1e-20f)));
    memset(bins->counts, 0, sizeof bins->counts);
    for (int i = 0; i < 3 * BINS; i++)
        bins->bounds[i / BINS][i % BINS] = item_empty();
    const uint32_t stride = range->count / MAX_SAMPLES | 1;
    for (uint32_t i = 0; i < range->count; i += stride) {
        const BvhItem item = builder->draft->items.items[range->first + i];
        const WideInt bin = bins_of(bins, item);
        UNROLLED for (int axis = 0; axis < 3; axis++)
        {
            bins->bounds[axis][bin[axis]] = item_union(bins->bounds[axis][bin[axis]], item);
            bins->counts[axis][bin[axis]] += stride;
        }
    }
}

static float side_cost(const Builder *builder, BvhItem bounds, uint32_t count)
{
    return count ? item_half_area(bounds) * (float)divide_up(count, builder->leaf_size) : HUGE_FLOAT;
}

static void try_axis(const Builder *builder, const Bins *bins, int axis, Cut *best)
{
    float costs_above[BINS];
    BvhItem side = item_empty();
    uint32_t count = 0;
    for (int bin = BINS - 1; bin > 0; bin--) {
        side = item_union(side, bins->bounds[axis][bin]);
        count += bins->counts[axis][bin];
        costs_above[bin] = side_cost(builder, side, count);
    }
    side = item_empty();
    count = 0;
    for (int bin = 1; bin < BINS; bin++) {
        side = item_union(side, bins->bounds[axis][bin - 1]);
        count += bins->counts[axis][bin - 1];
        const float cost = side_cost(builder, side, count) + costs_above[bin];
        if (cost < best->cost)
            *best = (Cut){axis, bin, cost};
    }
}

// Reorders the range, and returns the length of its first half.
static uint32_t partition(const Builder *builder, const Range *range)
{
    Bins bins;
    fill_bins(builder, range, &bins);
    Cut best = {.cost = HUGE_FLOAT};
    for (int axis = 0; axis < 3; axis++)
        try_axis(builder, &bins, axis, &best);
    if (!best.bin)
        return range->count / 2;
    BvhItem *items = &builder->draft->items.items[range->first];
    uint32_t *order = &builder->draft->order.items[range->first], below = 0;
    for (uint32_t i = 0; i < range->count; i++) {
        const BvhItem item = items[i];
        const uint32_t number = order[i];
        items[i] = items[below];
        order[i] = order[below];
        items[below] = item;
        order[below] = number;
        below += mask_lanes(bins_of(&bins, item) < best.bin) >> best.axis & 1;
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
        const uint32_t below = depth < HALVING_DEPTH ? partition(builder, longest) : longest->count / 2;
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
        const Range child = lane < count ? children[lane] : (Range){.bounds = item_empty(), .first = NONE};
        const bool inner = child.count > builder->leaf_size;
        BvhNode *node = &draft->nodes.items[index];
        for (int axis = 0; axis < 3; axis++) {
            node->lower[axis][lane] = child.bounds.lower[axis];
            node->upper[axis][lane] = child.bounds.upper[axis];
        }
        node->child[lane] = inner ? draft->nodes.count : child.first;
        node->count[lane] = inner ? 0 : child.count;
        if (inner && !build_node(builder, child, depth + 1))
            return false;
    }
    return true;
}

bool bvh_draft_reserve(Heap *heap, BvhDraft *draft, uint32_t count)
{
    return ARRAY_RESERVE(heap, draft->items, count) && ARRAY_RESERVE(heap, draft->order, count);
}

bool bvh_build(Heap *heap, uint32_t leaf_size, BvhDraft *draft)
{
    for (uint32_t i = 0; i < draft->items.count; i++)
        ARRAY_PUSH(draft->order, i);
    const Builder builder = {heap, leaf_size, draft};
    return build_node(&builder, make_range(&builder, 0, draft->items.count), 0);
}

void bvh_draft_release(Heap *heap, BvhDraft *draft)
{
    ARRAY_RELEASE(heap, draft->items);
    ARRAY_RELEASE(heap, draft->nodes);
    ARRAY_RELEASE(heap, draft->order);
}
