// Rejects triangles by the piece's own box, by their planes and along the way from each to the piece.
#include "physics/collision/wide/triangle_lanes.h"

#define FEW_TRIANGLES 8 // fill one register on most CPUs, so to reject more of them would gain nothing

ALWAYS_INLINE Wide largest(Wide3 a)
{
    return wide_max(a.x, wide_max(a.y, a.z));
}

// Along the axis of the box where the two are farthest apart.
ALWAYS_INLINE Wide gap_to_box(Wide3 low, Wide3 high, Bounds box)
{
    return largest(wide3_max(wide3_sub(low, wide3_splat(box.upper)), wide3_sub(wide3_splat(box.lower), high)));
}

// Unit, toward the piece's spine: its box, shrunk until it is flat. On level ground that parts a triangle from a piece
// that bulges over it, and a long triangle from one that lies beside it.
ALWAYS_INLINE Wide3 way_to_spine(const Geometry *convex, const WideTriangle *triangle)
{
    const Vec3 half = bounds_half(convex->core);
    const Wide3 spine = wide3_splat(vec_sub(half, vec_splat(min_float(half.x, min_float(half.y, half.z)))));
    const Wide3 way = way_from_edges(triangle->corners, wide3_splat(bounds_center(convex->core)));
    return wide3_normalize_or(wide3_sub(way, wide3_min(wide3_max(way, wide3_negate(spine)), spine)), triangle->normal);
}

TriangleBits PER_ISA(cull_triangles)(SurfaceTest *test, const PackedTriangle *triangles, uint32_t count)
{
    const Geometry *convex = test->convex;
    const Bounds box = bounds_grow(convex->core, convex->rounding), path = bounds_sweep(box, test->move);
    Wide clearance = wide_splat(HUGE_FLOAT);
    TriangleBits kept = 0;
    for (uint32_t first = 0; first < count; first += LANES) {
        const WideTriangle triangle = load_triangles(test, triangles, first, count);
        const Wide3 *c = triangle.corners, up = triangle.normal;
        const Wide3 low = wide3_min(wide3_min(c[0], c[1]), c[2]), high = wide3_max(wide3_max(c[0], c[1]), c[2]);
        const Wide height = lowest_point(convex, up).level - wide3_dot(up, c[0]) - test->rounding;
        Mask culled = wide_less(wide_splat(test->margin), gap_to_box(low, high, path)) | stays_apart(test, up, height) |
                      wide_equal(wide3_dot(up, up), wide_splat(0)) |
                      (triangle.behind & wide_splat_int(-test->one_sided));
        Wide distance = wide_max(gap_to_box(low, high, box), height);
        if (count > FEW_TRIANGLES && mask_lanes(~culled)) {
            const Wide3 axis = way_to_spine(convex, &triangle);
            const Wide top = largest((Wide3){wide3_dot(axis, c[0]), wide3_dot(axis, c[1]), wide3_dot(axis, c[2])});
            const Wide gap = lowest_point(convex, axis).level - top - test->rounding;
            distance = wide_select(culled, distance, wide_max(gap, distance));
            culled |= stays_apart(test, axis, gap);
        }
        clearance = wide_min(wide_select(culled, distance, clearance), clearance);
        kept |= bits_of(~culled, first);
    }
    lower_clearance(test, clearance);
    return kept & first_bits(count);
}
