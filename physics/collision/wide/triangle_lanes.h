// What the triangle kernels share: triangles go into lanes, and columns hold them between kernels.
#pragma once

#include "physics/base/per_isa.h"
#include "physics/collision/triangle_kernels.h"
#include "physics/collision/wide/convex_lanes.h"

CullKernel PER_ISA(cull_triangles);
AxisKernel PER_ISA(find_triangle_axes);
ClipKernel PER_ISA(clip_triangles);

#define EACH_CORNER(i) UNROLLED for (int i = 0; i < 3; i++) // NOLINT(bugprone-macro-parentheses)

typedef struct WideTriangle {
    Wide3 corners[3];
    Wide3 front;  // its unit normal
    Wide3 normal; // the same, turned toward the piece's centre
    Mask behind;  // where those two differ
    WideInt bends;
} WideTriangle;

// Lanes past the end repeat the last triangle. The normal comes from the surface's own coordinates, in which a flat
// floor is exactly flat.
ALWAYS_INLINE WideTriangle load_triangles(const SurfaceTest *test, const PackedTriangle *packed, uint32_t first,
                                          uint32_t count)
{
    Records records;
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        records.at[lane] = (char *)&packed[min_u32(first + (uint32_t)lane, count - 1)];
    const Wide4 second = wide_load(&records, offsetof(PackedTriangle, b));
    const Wide3 given[3] = {wide3_of(wide_load(&records, offsetof(PackedTriangle, a))), wide3_of(second),
                            wide3_of(wide_load(&records, offsetof(PackedTriangle, c)))};
    const WideMat3 axes = {wide3_splat(test->axes.x), wide3_splat(test->axes.y), wide3_splat(test->axes.z)};
    const Wide3 area = wide3_cross(wide3_sub(given[1], given[0]), wide3_sub(given[2], given[0]));

    WideTriangle triangle;
    EACH_CORNER(i)
    {
        triangle.corners[i] = wide_mat_apply_transposed(&axes, wide3_sub(given[i], wide3_splat(test->position)));
    }
    triangle.front = wide_mat_apply_transposed(&axes, wide3_scale(area, wide_inverse_or_zero(wide3_length(area))));
    const Wide3 to_center = wide3_sub(wide3_splat(test->convex->unit_mass.center), triangle.corners[0]);
    triangle.behind = wide_less(wide3_dot(triangle.front, to_center), wide_splat(0));
    triangle.normal = wide3_select(triangle.behind, wide3_negate(triangle.front), triangle.front);
    triangle.bends = wide_bits(second.w);
    return triangle;
}

// Whether a gap along a unit axis outlasts the piece's move.
ALWAYS_INLINE Mask stays_apart(const SurfaceTest *test, Wide3 axis, Wide gap)
{
    return wide_less(wide_splat(test->margin), gap + wide_min(wide3_dot(axis, wide3_splat(test->move)), wide_splat(0)));
}

ALWAYS_INLINE void lower_clearance(SurfaceTest *test, Wide distances)
{
    float least = test->clearance;
    for (int lane = 0; lane < LANES; lane++)
        least = min_float(LANE(distances, lane), least);
    test->clearance = least;
}

ALWAYS_INLINE Wide load_column(const Column *column, uint32_t first)
{
    Wide values;
    memcpy(&values, &column->at[first], sizeof values);
    return values;
}

ALWAYS_INLINE Wide3 load_columns(const Column3 *column, uint32_t first)
{
    return (Wide3){load_column(&column->x, first), load_column(&column->y, first), load_column(&column->z, first)};
}

ALWAYS_INLINE void store_column(Column *column, uint32_t first, Wide values)
{
    memcpy(&column->at[first], &values, sizeof values);
}

ALWAYS_INLINE void store_columns(Column3 *column, uint32_t first, Wide3 values)
{
    store_column(&column->x, first, values.x);
    store_column(&column->y, first, values.y);
    store_column(&column->z, first, values.z);
}

ALWAYS_INLINE TriangleBits bits_of(Mask mask, uint32_t first)
{
    return (TriangleBits)mask_lanes(mask) << first;
}

ALWAYS_INLINE uint32_t lanes_of_bits(TriangleBits bits, uint32_t first)
{
    return (uint32_t)(bits >> first) & ((1U << LANES) - 1);
}

ALWAYS_INLINE Mask mask_of_bits(TriangleBits bits, uint32_t first)
{
    static const int32_t places[16] = {1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    WideInt place;
    memcpy(&place, places, sizeof place);
    return wide_positive(wide_from_ints(place & (int32_t)lanes_of_bits(bits, first)));
}

// `count` is at least 1.
ALWAYS_INLINE TriangleBits first_bits(uint32_t count)
{
    return ~(TriangleBits)0 >> (MAX_NEAR - count);
}
