// Small hulls against each other, and against spheres and capsules, one pair per lane. Most such pairs are apart, or
// touch at a point or along an edge, and end here. Those that lie flush go on to be clipped one by one, and deep ones
// to a full search.
#include "physics/collision/one_pair.h"
#include "physics/collision/wide/polytope_patch.h"

// Gives every lane at least its nearest point. Returns those whose patch is then complete.
ALWAYS_INLINE Mask store_patches(const PairLanes *lanes, const Polytope *a, const Polytope *b,
                                 const PolytopeSearch *search, Wide margin)
{
    const Wide size = wide_min(a->size, b->size), rounding = a->rounding + b->rounding, gap = search->gap - rounding;
    Side of_a, of_b;
    find_sides(a, b, search, margin, &of_a, &of_b);
    const Stretch stretch = lay_edge_on_face(&of_a, &of_b, search, size);
    const Wide3 first =
        wide3_add_scaled(wide3_select(stretch.found, stretch.points[0], of_b.point), search->normal, -b->rounding);
    const Wide3 second = wide3_add_scaled(stretch.points[1], search->normal, -b->rounding);
    const Wide first_gap = wide_select(stretch.found, stretch.gaps[0] - rounding, gap);
    const Wide second_gap = stretch.gaps[1] - rounding;
    const Wide ids[2] = {wide_from_bits(stretch.found & stretch.id), wide_from_bits(stretch.id | 1)};
    store_verdict(lanes, search->normal, gap, ~wide_less(margin, gap) & (1 - stretch.found));
    wide_store(&lanes->patches, offsetof(Patch, points[0]), wide4_of(first, second.x));
    wide_store(&lanes->patches, offsetof(Patch, points[1]), wide4_of(second, second.x));
    wide_store(&lanes->patches, offsetof(Patch, separations), (Wide4){first_gap, second_gap, second_gap, second_gap});
    wide_store(&lanes->patches, offsetof(Patch, ids), (Wide4){ids[0], ids[1], ids[1], ids[1]});
    return stretch.found | touch_at_a_point(&of_a, &of_b, size);
}

static void test_afresh(PairTest *test, Patch *patch)
{
    const uint32_t simplex = test->cache;
    test->cache = 0;
    collide_one_pair(test, patch);
    test->cache = simplex;
}

void PER_ISA(collide_polytopes)(PairTest *tests, Patch *patches, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += LANES) {
        const PairLanes lanes = pair_lanes(tests, patches, first, count);
        Polytope a, b;
        load_polytope(&lanes, offsetof(PairTest, a), &a);
        load_polytope(&lanes, offsetof(PairTest, b), &b);
        const Wide margin = load_margin(&lanes), rounding = a.rounding + b.rounding;
        PolytopeSearch search;
        search_polytopes(&a, &b, load_cache(&lanes), margin + rounding, &search);
        const WideInt cache = cache_of_simplex(&search.simplex);
        const uint32_t live = min_u32(count - first, LANES);
        for (uint32_t lane = 0; lane < live; lane++)
            tests[first + lane].cache = (uint32_t)LANE(cache, lane);

        const uint32_t in_reach = mask_lanes(~wide_less(margin, search.gap - rounding)) & ((1U << live) - 1);
        if (!in_reach) {
            store_verdict(&lanes, search.normal, search.gap - rounding, wide_splat_int(0));
            continue;
        }
        const Mask complete = store_patches(&lanes, &a, &b, &search, margin);
        const Mask trusted = search.settled & wide_less(-SHALLOW * wide_min(a.size, b.size), search.gap);
        for (uint32_t flush = in_reach & mask_lanes(trusted & ~complete); flush; flush &= flush - 1)
            widen_patch(&tests[first + lowest_bit(flush)], &patches[first + lowest_bit(flush)]);
        for (uint32_t deep = in_reach & ~mask_lanes(trusted); deep; deep &= deep - 1)
            test_afresh(&tests[first + lowest_bit(deep)], &patches[first + lowest_bit(deep)]);
    }
}
