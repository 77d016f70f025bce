// Cylinders and cones against each other, and against spheres and capsules. The axes are found one pair per lane, and
// those that touch are then clipped one by one.
#include "physics/collision/direction_cache.h"
#include "physics/collision/one_pair.h"
#include "physics/collision/rim_search.h"
#include "physics/collision/wide/collide_lanes.h"
#include "physics/shapes/round.h"

_Static_assert(offsetof(Round, top_radius) == offsetof(Round, half_height) + 8, "loaded as one quad");

// Lowers `size` to that of convex_size(). `side` is the offset of PairTest.a or PairTest.b.
ALWAYS_INLINE Spindle load_spindle(const PairLanes *lanes, size_t side, Wide *size)
{
    const Records geometries = geometries_of(lanes, side);
    const WideCollider collider = load_collider(lanes, side);
    const Wide4 round = wide_load(&geometries, offsetof(Round, half_height) - sizeof(float));
    *size = wide_min(load_size(&geometries), *size);
    return (Spindle){collider.position, wide_quat_to_matrix(collider.rotation).y,
                     round.y,           {round.z - collider.rounding, round.w - collider.rounding},
                     collider.rounding, ~wide_positive(collider.rounding)};
}

ALWAYS_INLINE Spindle spindle_select(Mask mask, const Spindle *yes, const Spindle *no)
{
    return (Spindle){wide3_select(mask, yes->center, no->center),
                     wide3_select(mask, yes->axis, no->axis),
                     wide_select(mask, yes->half_height, no->half_height),
                     {wide_select(mask, yes->radii[0], no->radii[0]), wide_select(mask, yes->radii[1], no->radii[1])},
                     wide_select(mask, yes->rounding, no->rounding),
                     (mask & yes->has_caps) | (~mask & no->has_caps)};
}

void PER_ISA(collide_cylinders)(PairTest *tests, Patch *patches, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += LANES) {
        const PairLanes lanes = pair_lanes(tests, patches, first, count);
        Wide size = wide_splat(HUGE_FLOAT);
        const Spindle a = load_spindle(&lanes, offsetof(PairTest, a), &size);
        const Spindle b = load_spindle(&lanes, offsetof(PairTest, b), &size);
        const Spindle capped = spindle_select(a.has_caps, &a, &b), other = spindle_select(a.has_caps, &b, &a);
        const Wide margin = load_margin(&lanes);
        const Wide3 guess = unpack_direction(load_cache(&lanes));
        RimAxis axis;
        const Mask known = search_rims(&capped, &other, size, guess, margin, &axis);
        const WideInt cache = pack_direction(axis.normal);
        const RimAxis flipped = flipped_axis(&axis);
        replace_axis(&axis, ~a.has_caps, &flipped);
        store_one_point(&lanes, axis.normal, axis.point, axis.gap);
        for (uint32_t lane = 0; lane < min_u32(count - first, LANES); lane++) {
            if (!LANE(known, lane)) {
                collide_one_pair(&tests[first + lane], &patches[first + lane]);
                continue;
            }
            tests[first + lane].cache = (uint32_t)LANE(cache, lane);
            if (patches[first + lane].count)
                widen_patch(&tests[first + lane], &patches[first + lane]);
        }
    }
}
