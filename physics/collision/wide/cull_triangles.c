// Rejects triangles by the piece's own box and by their planes, which is cheap and leaves few.
#include "physics/collision/wide/triangle_lanes.h"

ALWAYS_INLINE Wide largest(Wide3 a)
{
    return wide_max(a.x, wide_max(a.y, a.z));
}

// Along the axis of the box where the two are farthest apart.
ALWAYS_INLINE Wide gap_to_box(Wide3 low, Wide3 high, Bounds box)
{
    return largest(wide3_max(wide3_sub(low, wide3_splat(box.upper)), wide3_sub(wide3_splat(box.lower), high)));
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
        const Mask culled = wide_less(wide_splat(test->margin), gap_to_box(low, high, path)) |
                            stays_apart(test, up, height) | wide_equal(wide3_dot(up, up), wide_splat(0)) |
                            (triangle.behind & wide_splat_int(-test->one_sided));
        clearance = wide_min(wide_select(culled, wide_max(gap_to_box(low, high, box), height), clearance), clearance);
        kept |= bits_of(~culled, first);
    }
    lower_clearance(test, clearance);
    return kept & first_bits(count);
}
