#include "physics/fracture/neighbours.h"

#include "physics/base/sort.h"

// The later chunks that are near one, ascending. `found` has room for twice all.
static uint32_t find_later(const BvhDraft *tree, Bounds box, uint32_t chunk, uint64_t *found)
{
    BvhWalk walk;
    bvh_walk_begin(&walk, tree->nodes.items, box);
    uint32_t count = 0;
    for (uint32_t item; bvh_walk_next(&walk, &item);)
        if (tree->order.items[item] > chunk)
            found[count++] = tree->order.items[item];
    sort_keys(found, found + count, count);
    return count;
}

static Bounds blurred_bounds(const Part *part, float gap)
{
    return bounds_grow(chunk_bounds(part), chunk_blur(part) + gap);
}

bool visit_neighbours(Heap *heap, const Part *parts, uint32_t count, float gap, NeighbourVisitor *visit, void *context)
{
    if (count < 2)
        return true;
    BvhDraft tree = {0};
    KeyArray found = {0};
    const bool room = bvh_draft_reserve(heap, &tree, count) && ARRAY_RESERVE(heap, found, 2 * (size_t)count);
    for (uint32_t i = 0; room && i < count; i++)
        ARRAY_PUSH(tree.items, bvh_item(blurred_bounds(&parts[i], 0)));
    const bool built = room && bvh_build(heap, 1, &tree);
    bool going = built;
    for (uint32_t a = 0; going && a < count; a++) {
        found.count = find_later(&tree, blurred_bounds(&parts[a], gap), a, found.items);
        for (uint32_t i = 0; going && i < found.count; i++)
            going = visit(context, a, (uint32_t)found.items[i]);
    }
    ARRAY_RELEASE(heap, found);
    bvh_draft_release(heap, &tree);
    return built;
}

float chunk_blur(const Part *part)
{
    const float reach = vec_length(part->pose.position) + vec_length(part->geometry->unit_mass.center);
    return 2 * FLOAT_ROUNDING * reach + min_float(2e-4f * part->geometry->outer_radius, 1e-3f);
}

float allowed_overlap(const Part *a, const Part *b)
{
    return 0.5f * min_float(a->geometry->inner_radius, b->geometry->inner_radius) + chunk_blur(a) + chunk_blur(b);
}
