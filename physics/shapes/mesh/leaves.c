#include "physics/shapes/mesh/leaves.h"

#include "physics/shapes/bvh_items.h"
#include "physics/shapes/mesh/cluster.h"

#define KEY_STEPS 1024 // places along the axis; coarse, so that a row of a regular grid keeps the order that it had

// Along the axis on which their centres spread most. An item's place is the count of the keys below its own.
static void sort_by_center(BvhItem *items, uint32_t *numbers, uint32_t count)
{
    BvhItem centers = item_empty(), old_items[CLUSTER_TRIANGLES];
    for (uint32_t i = 0; i < count; i++)
        centers = item_union(centers, item_center(items[i]));
    const Quad width = centers.upper - centers.lower;
    const int axis = width[0] >= width[1] && width[0] >= width[2] ? 0 : width[2] > width[1] ? 2 : 1;
    const float scale = KEY_STEPS / max_float(width[axis], 1e-20f);

    int32_t keys[CLUSTER_TRIANGLES];
    uint32_t old_numbers[CLUSTER_TRIANGLES];
    for (uint32_t i = 0; i < count; i++) {
        const float along = items[i].lower[axis] + items[i].upper[axis] - centers.lower[axis];
        keys[i] = (int32_t)(along * scale) * CLUSTER_TRIANGLES + (int32_t)i;
        old_items[i] = items[i];
        old_numbers[i] = numbers[i];
    }
    for (uint32_t first = 0; first < count; first += 4) {
        const uint32_t last = count - 1;
        const WideInt own = {keys[first], keys[min_u32(first + 1, last)], keys[min_u32(first + 2, last)],
                             keys[min_u32(first + 3, last)]};
        WideInt places = wide_splat_int(0);
        for (uint32_t i = 0; i < count; i++)
            places -= own > keys[i];
        for (uint32_t i = first; i < first + 4 && i < count; i++) {
            items[places[i % 4]] = old_items[i];
            numbers[places[i % 4]] = old_numbers[i];
        }
    }
}

// By the surface area heuristic, between two leaves.
static uint32_t best_cut(const BvhItem *items, uint32_t count)
{
    const uint32_t leaves = divide_up(count, LEAF_TRIANGLES);
    float costs_above[CLUSTER_LEAVES] = {0}, least = INFINITY;
    BvhItem side = item_empty();
    for (uint32_t i = count; i-- > LEAF_TRIANGLES;) {
        side = item_union(side, items[i]);
        const uint32_t leaf = i / LEAF_TRIANGLES;
        if (i % LEAF_TRIANGLES == 0)
            costs_above[leaf] = item_half_area(side) * (float)(leaves - leaf);
    }
    side = item_empty();
    uint32_t best = 1;
    for (uint32_t leaf = 1; leaf < leaves; leaf++) {
        for (uint32_t i = LEAF_TRIANGLES * (leaf - 1); i < LEAF_TRIANGLES * leaf; i++)
            side = item_union(side, items[i]);
        const float cost = item_half_area(side) * (float)leaf + costs_above[leaf];
        best = cost < least ? leaf : best;
        least = min_float(cost, least);
    }
    return LEAF_TRIANGLES * best;
}

void sort_into_leaves(BvhItem *items, uint32_t *numbers, uint32_t count)
{
    if (count <= LEAF_TRIANGLES)
        return;
    sort_by_center(items, numbers, count);
    const uint32_t below = best_cut(items, count);
    sort_into_leaves(items, numbers, below);
    sort_into_leaves(items + below, numbers + below, count - below);
}
