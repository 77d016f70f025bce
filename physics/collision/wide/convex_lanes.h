// One convex piece, in its own axes, asked about a different direction or point in each lane.
#pragma once

#include "physics/base/wide.h"
#include "physics/shapes/hull.h"
#include "physics/shapes/round.h"

// The point of a core that lies farthest against a direction.
typedef struct Lowest {
    Wide3 point;
    Wide level; // its dot product with the direction
} Lowest;

// `size`, with the sign opposite to that of `direction`.
ALWAYS_INLINE Wide against(Wide direction, Wide size)
{
    return wide_from_bits(wide_bits(size) ^ (~wide_bits(direction) & INT32_MIN));
}

ALWAYS_INLINE Lowest lowest_at(Wide3 point, Wide3 up)
{
    return (Lowest){point, wide3_dot(point, up)};
}

ALWAYS_INLINE Lowest lowest_of_box(Vec3 half, Wide3 up)
{
    const Wide3 size = wide3_splat(half);
    return lowest_at((Wide3){against(up.x, size.x), against(up.y, size.y), against(up.z, size.z)}, up);
}

ALWAYS_INLINE Lowest lowest_of_hull(const Hull *hull, Wide3 up)
{
    const Vec3 *vertices = hull_vertices(hull);
    Lowest lowest = lowest_at(wide3_splat(vertices[0]), up);
    for (uint32_t i = 1; i < hull->vertex_count; i++) {
        const Lowest vertex = lowest_at(wide3_splat(vertices[i]), up);
        lowest.point = wide3_select(wide_less(vertex.level, lowest.level), vertex.point, lowest.point);
        lowest.level = wide_min(vertex.level, lowest.level);
    }
    return lowest;
}

// Of the hull of two discs or two balls, each of which reaches its radius less `rounding` along `outward`.
ALWAYS_INLINE Lowest lowest_of_ends(const Round *round, float rounding, Wide3 up, Wide3 outward)
{
    const Wide widening = (round->top_radius - round->bottom_radius) * wide3_dot(outward, up);
    const Mask top = wide_less(2 * round->half_height * up.y + widening, wide_splat(0));
    const Wide radius = wide_select(top, wide_splat(round->top_radius), wide_splat(round->bottom_radius)) - rounding;
    Wide3 point = wide3_scale(outward, radius);
    point.y += wide_select(top, wide_splat(round->half_height), wide_splat(-round->half_height));
    return lowest_at(point, up);
}

ALWAYS_INLINE Lowest lowest_of_cylinder(const Round *round, Wide3 up)
{
    const Wide scale = -1.0f / wide_sqrt(wide_max(up.x * up.x + up.z * up.z, wide_splat(1e-12f)));
    return lowest_of_ends(round, 0, up, (Wide3){up.x * scale, wide_splat(0), up.z * scale});
}

// `up` is unit.
ALWAYS_INLINE Lowest lowest_point(const Geometry *convex, Wide3 up)
{
    if (convex->form <= CONVEX_SEGMENT || convex->traits & SHAPE_FILLS_CORE)
        return lowest_of_box(convex->core.upper, up);
    if (convex->form == CONVEX_HULL)
        return lowest_of_hull(as_hull(convex), up);
    if (convex->form == CONVEX_CYLINDER)
        return lowest_of_cylinder(as_round(convex), up);
    return lowest_of_ends(as_round(convex), round_least_radius(as_round(convex)), up, wide3_negate(up));
}

// To a point, from the nearest place on a triangle's edges.
ALWAYS_INLINE Wide3 way_from_edges(const Wide3 corners[3], Wide3 point)
{
    Wide3 best = point;
    Wide least = wide_splat(HUGE_FLOAT);
    UNROLLED for (int edge = 0; edge < 3; edge++)
    {
        const Wide3 along = wide3_sub(corners[(edge + 1) % 3], corners[edge]), offset = wide3_sub(point, corners[edge]);
        const Wide share = wide_clamp(wide3_dot(offset, along) / wide3_dot(along, along), wide_splat(0), wide_splat(1));
        const Wide3 way = wide3_add_scaled(offset, along, -share);
        best = wide3_select(wide_less(wide3_dot(way, way), least), way, best);
        least = wide_min(wide3_dot(way, way), least);
    }
    return best;
}

// The shortest way from a point to a piece's surface.
typedef struct Approach {
    Wide3 direction; // unit, against the surface's normal; zero if there is none
    Wide distance;   // m; negative inside
} Approach;

ALWAYS_INLINE Approach approach_capsule(const Round *round, Wide3 point)
{
    const float half = round->half_height, widening = round->top_radius - round->bottom_radius;
    Wide height = point.y, radius = wide_splat(round->top_radius);
    const float slope = widening == 0 ? 0 : widening / max_float(2 * half, 1e-12f);
    if (widening != 0) {
        const float tangent = slope / sqrtf(max_float(1 - square(slope), 1e-12f));
        height += tangent * wide_sqrt(point.x * point.x + point.z * point.z);
    }
    height = wide_clamp(height, wide_splat(-half), wide_splat(half));
    radius += slope * (height - half);
    const Wide3 offset = {-point.x, height - point.y, -point.z};
    const Wide length = wide3_length(offset);
    return (Approach){wide3_scale(offset, wide_inverse_or_zero(length)), length - radius};
}

// In the plane through the axis and the point, the nearest is on the side's line, on a cap's, or at a rim between them.
ALWAYS_INLINE Approach approach_cylinder(const Round *round, Wide3 point)
{
    const float half = round->half_height, widening = round->top_radius - round->bottom_radius;
    const float slant = sqrtf(square(2 * half) + square(widening)), cosine = 2 * half / slant, sine = widening / slant;
    const Wide radial = wide_sqrt(point.x * point.x + point.z * point.z);
    const Wide out = radial - round->bottom_radius, above = point.y + half;
    const Wide to_side = out * cosine - above * sine, to_cap = wide_abs(point.y) - half;
    const Mask side = wide_less(to_cap, to_side);

    const Wide along = out * sine + above * cosine;
    const Mask past_top = wide_less(wide_splat(slant), along);
    const Wide rim_out = out - wide_keep(past_top, wide_splat(widening));
    const Wide rim_above = above - wide_keep(past_top, wide_splat(2 * half));
    const Wide to_rim = wide_sqrt(rim_out * rim_out + rim_above * rim_above), inverse = wide_inverse_or_zero(to_rim);
    const Mask rim = (past_top | wide_less(along, wide_splat(0))) & wide_positive(rim_out);

    const Wide inward = -wide_select(rim, rim_out * inverse, wide_keep(side, wide_splat(cosine)));
    const Wide upward =
        wide_select(rim, -rim_above * inverse, wide_select(side, wide_splat(sine), against(point.y, wide_splat(1))));
    const Wide scale = inward * wide_inverse_or_zero(radial);
    return (Approach){{point.x * scale, upward, point.z * scale}, wide_select(rim, to_rim, wide_max(to_side, to_cap))};
}

// The face above whose plane three points stand highest, taken for the way from the lowest of them.
ALWAYS_INLINE Approach approach_hull(const Hull *hull, const Wide3 points[3])
{
    Approach best = {points[0], wide_splat(-HUGE_FLOAT)};
    for (const HullFace *face = hull_faces(hull); face < hull_faces(hull) + hull->face_count; face++) {
        const Wide3 normal = wide3_splat(face->normal);
        const Wide lowest = wide_min(wide3_dot(normal, points[0]), wide3_dot(normal, points[1]));
        const Wide height = wide_min(lowest, wide3_dot(normal, points[2])) - face->offset;
        best.direction = wide3_select(wide_less(best.distance, height), normal, best.direction);
        best.distance = wide_max(height, best.distance);
    }
    return (Approach){wide3_negate(best.direction), best.distance};
}

// The same for a box.
ALWAYS_INLINE Approach approach_box(Vec3 half, const Wide3 points[3])
{
    const Wide3 low = wide3_min(wide3_min(points[0], points[1]), points[2]);
    const Wide3 high = wide3_max(wide3_max(points[0], points[1]), points[2]), middle = wide3_add(low, high);
    const Wide3 heights = wide3_sub(wide3_max(low, wide3_negate(high)), wide3_splat(half));
    const Mask y = ~wide_less(heights.y, wide_max(heights.x, heights.z)), x = ~y & ~wide_less(heights.x, heights.z);
    const Wide one = wide_splat(1);
    return (Approach){{wide_keep(x, against(middle.x, one)), wide_keep(y, against(middle.y, one)),
                       wide_keep(~(x | y), against(middle.z, one))},
                      wide_max(heights.y, wide_max(heights.x, heights.z))};
}

// How far a point is above the highest of a hull's planes.
ALWAYS_INLINE Wide height_over_hull(const Hull *hull, Wide3 point)
{
    Wide height = wide_splat(-HUGE_FLOAT);
    for (const HullFace *face = hull_faces(hull); face < hull_faces(hull) + hull->face_count; face++)
        height = wide_max(wide3_dot(wide3_splat(face->normal), point) - face->offset, height);
    return height;
}
