// What the narrowphase kernels share: pair tests go into lanes, and patches come out of them.
#pragma once

#include "physics/base/per_isa.h"
#include "physics/base/wide.h"
#include "physics/collision/collide_kernels.h"

CollideKernel PER_ISA(collide_spheres), PER_ISA(collide_capsules), PER_ISA(collide_box_sphere), PER_ISA(collide_boxes),
    PER_ISA(collide_polytopes), PER_ISA(collide_cylinders);
PartPairKernel PER_ISA(visit_part_pairs);

typedef struct PairLanes {
    Records tests, patches;
} PairLanes;

typedef struct WideCollider {
    Wide3 position;
    WideQuat rotation;
    Wide3 half; // of the core
    Wide rounding;
} WideCollider;

// Lanes past the end repeat the last pair, and so store the same result again.
ALWAYS_INLINE PairLanes pair_lanes(PairTest *tests, Patch *patches, uint32_t first, uint32_t count)
{
    PairLanes lanes;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++) {
        const uint32_t index = min_u32(first + (uint32_t)lane, count - 1);
        lanes.tests.at[lane] = (char *)&tests[index];
        lanes.patches.at[lane] = (char *)&patches[index];
    }
    return lanes;
}

_Static_assert(offsetof(Geometry, rounding) == offsetof(Geometry, core.upper) + 12, "loaded as one quad");
_Static_assert(offsetof(Patch, count) == offsetof(Patch, normal) + 12, "stored as one quad");
_Static_assert(offsetof(Patch, feature_b) == offsetof(Patch, feature_a) + 8, "stored as one quad");

_Static_assert(offsetof(Geometry, inner_radius) == offsetof(Geometry, outer_radius) + 4, "loaded as one quad");
_Static_assert(offsetof(PairTest, cache) == offsetof(PairTest, margin) + 4, "loaded as one quad");

// `side` is the offset of PairTest.a or PairTest.b.
ALWAYS_INLINE Records geometries_of(const PairLanes *lanes, size_t side)
{
    Records geometries;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        geometries.at[lane] = (char *)((const Collider *)(const void *)(lanes->tests.at[lane] + side))->geometry;
    return geometries;
}

// As convex_size().
ALWAYS_INLINE Wide load_size(const Records *geometries)
{
    const Wide4 radii = wide_load(geometries, offsetof(Geometry, outer_radius));
    return wide_min(radii.x, 3.0f * radii.y);
}

ALWAYS_INLINE WideCollider load_collider(const PairLanes *lanes, size_t side)
{
    const Records geometries = geometries_of(lanes, side);
    const Wide4 size = wide_load(&geometries, offsetof(Geometry, core.upper));
    return (WideCollider){wide3_of(wide_load(&lanes->tests, side + offsetof(Collider, pose.position))),
                          wide_quat_of(wide_load(&lanes->tests, side + offsetof(Collider, pose.rotation))),
                          wide3_of(size), size.w};
}

ALWAYS_INLINE Wide load_margin(const PairLanes *lanes)
{
    return wide_load(&lanes->tests, offsetof(PairTest, margin)).x;
}

ALWAYS_INLINE WideInt load_cache(const PairLanes *lanes)
{
    return wide_bits(wide_load(&lanes->tests, offsetof(PairTest, margin)).y);
}

// Everything but the points. A true mask is -1, so a count is minus the sum of its points' masks.
ALWAYS_INLINE void store_verdict(const PairLanes *lanes, Wide3 normal, Wide gap, WideInt count)
{
    wide_store(&lanes->tests, offsetof(PairTest, clearance), wide4_of(normal, gap));
    wide_store(&lanes->patches, offsetof(Patch, normal), wide4_of(normal, wide_from_bits(count)));
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        memset(lanes->patches.at[lane] + offsetof(Patch, feature_a), 0xFF, 2 * sizeof(Feature));
}

// The ids of a patch of one or two points are their places in it.
ALWAYS_INLINE void store_ids_in_order(const PairLanes *lanes)
{
    static const uint32_t ids[4] = {0, 1, 2, 3};
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        memcpy(lanes->patches.at[lane] + offsetof(Patch, ids), ids, sizeof ids);
}

ALWAYS_INLINE void store_one_point(const PairLanes *lanes, Wide3 normal, Wide3 point, Wide gap)
{
    store_verdict(lanes, normal, gap, 1 + wide_less(load_margin(lanes), gap));
    wide_store(&lanes->patches, offsetof(Patch, points), wide4_of(point, gap));
    wide_store(&lanes->patches, offsetof(Patch, separations), (Wide4){gap, gap, gap, gap});
    store_ids_in_order(lanes);
}
