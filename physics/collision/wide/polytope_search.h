// The axis of two polytopes, one pair per lane, by GJK on their Minkowski difference B - A.
//
// GJK needs a target outside the difference. So where the two overlap, the target is not the origin, but a point a
// little outside the best separating plane so far. Each better plane moves it, and the search ends when the difference
// has a point right beneath it. That plane is the best among its neighbours, whether the two are apart or not.
#pragma once

#include "physics/collision/wide/polytope_lanes.h"

#define MOST_PROBES 12
#define STANDOFF 0.01f   // of the size: how far outside the target stays
#define TOLERANCE 1e-5f  // of the two radii: the gap is known this well
#define ROUGH_SHARE 0.5f // of a gap's excess over the margin: so much more tolerance for a pair that has no contact
#define SLIVER 1e-6f     // the squared sine below which a triangle counts as its edges

#define INDEX_BITS 5
#define INDEX_MASK (MAX_POLYTOPE_VERTICES - 1)
#define CORNER_BITS (2 * INDEX_BITS)
#define HAS_CORNERS (1 << 3 * CORNER_BITS) // in a cache, above the ids of three corners

_Static_assert(MAX_POLYTOPE_VERTICES == 1 << INDEX_BITS, "three corners fit a cache");

// A vertex of the difference.
typedef struct Corner {
    Wide3 point, on_b;
    WideInt id;
} Corner;

typedef struct Simplex {
    Corner corners[3];
    Wide weights[2]; // of the second corner and the third, in its point that is nearest to the target
} Simplex;

typedef struct PolytopeSearch {
    Simplex simplex;
    Wide3 normal; // unit, from A to B
    Wide gap;     // m between the cores along it
    Mask settled;
} PolytopeSearch;

ALWAYS_INLINE Corner corner_of(Vertex a, Vertex b)
{
    return (Corner){wide3_sub(b.point, a.point), b.point, a.index << INDEX_BITS | b.index};
}

ALWAYS_INLINE Corner corner_select(Mask mask, const Corner *yes, const Corner *no)
{
    return (Corner){wide3_select(mask, yes->point, no->point), wide3_select(mask, yes->on_b, no->on_b),
                    (mask & yes->id) | (~mask & no->id)};
}

// The point of a triangle, or of its first edge, that is nearest to the target.
typedef struct Nearest {
    Wide weights[2];
    Wide3 direction; // from the target, of any length
    Wide distance_squared;
} Nearest;

// `apex` is from the target, and the edges are from the apex. The direction to a face is its normal, which stays
// exact however near the target is.
ALWAYS_INLINE Nearest nearest_from_apex(Wide3 apex, Wide3 edge, Wide3 other)
{
    const Wide zero = wide_splat(0), one = wide_splat(1), length_squared = wide3_dot(edge, edge);
    const Wide share = wide_clamp(-wide3_dot(apex, edge) * wide_inverse_or_zero(length_squared), zero, one);
    const Wide3 area = wide3_cross(edge, other);
    const Wide area_squared = wide3_dot(area, area), scale = wide_inverse_or_zero(area_squared);
    const Wide u = wide3_dot(wide3_cross(other, apex), area) * scale,
               v = wide3_dot(wide3_cross(apex, edge), area) * scale;
    const Mask inside = wide_positive(wide_min(wide_min(u, v), 1.0001f - (u + v))) &
                        wide_less(SLIVER * length_squared * wide3_dot(other, other), area_squared);
    Nearest nearest = {{wide_select(inside, u, share), wide_keep(inside, v)}, apex, zero};
    const Wide3 point = wide3_add_scaled(wide3_add_scaled(apex, edge, nearest.weights[0]), other, nearest.weights[1]);
    nearest.direction = wide3_select(inside, wide3_scale(area, wide3_dot(area, apex) * scale), point);
    nearest.distance_squared = wide3_dot(point, point);
    return nearest;
}

ALWAYS_INLINE Nearest nearest_select(Mask mask, const Nearest *yes, const Nearest *no)
{
    return (Nearest){
        {wide_select(mask, yes->weights[0], no->weights[0]), wide_select(mask, yes->weights[1], no->weights[1])},
        wide3_select(mask, yes->direction, no->direction),
        wide_select(mask, yes->distance_squared, no->distance_squared)};
}

// Keeps the new corner, and the two old ones with which it comes nearest to the target.
ALWAYS_INLINE Nearest add_corner(Simplex *simplex, Mask lanes, const Corner *corner, Wide3 target)
{
    Corner *old = simplex->corners;
    const Wide3 apex = wide3_sub(corner->point, target);
    const Wide3 edges[3] = {wide3_sub(old[0].point, corner->point), wide3_sub(old[1].point, corner->point),
                            wide3_sub(old[2].point, corner->point)};
    const Nearest from_0 = nearest_from_apex(apex, edges[0], edges[1]);
    const Nearest from_1 = nearest_from_apex(apex, edges[1], edges[2]);
    const Nearest from_2 = nearest_from_apex(apex, edges[2], edges[0]);
    const Mask takes_0 = wide_less(from_0.distance_squared, from_1.distance_squared);
    Nearest best = nearest_select(takes_0, &from_0, &from_1);
    const Mask takes_2 = wide_less(from_2.distance_squared, best.distance_squared);
    best = nearest_select(takes_2, &from_2, &best);

    const Mask moves_0 = lanes & takes_0 & ~takes_2, moves_2 = lanes & takes_2;
    const Corner second_0 = corner_select(moves_0, &old[0], &old[1]),
                 third_0 = corner_select(moves_0, &old[1], &old[2]);
    old[1] = corner_select(moves_2, &old[2], &second_0);
    old[2] = corner_select(moves_2, &old[0], &third_0);
    old[0] = corner_select(lanes, corner, &old[0]);
    simplex->weights[0] = wide_select(lanes, best.weights[0], simplex->weights[0]);
    simplex->weights[1] = wide_select(lanes, best.weights[1], simplex->weights[1]);
    return best;
}

// Corners that have no weight are kept as copies of the first.
ALWAYS_INLINE WideInt cache_of_simplex(const Simplex *simplex)
{
    const WideInt first = simplex->corners[0].id;
    const Mask second = wide_positive(simplex->weights[0]), third = wide_positive(simplex->weights[1]);
    return HAS_CORNERS | first | ((second & simplex->corners[1].id) | (~second & first)) << CORNER_BITS |
           ((third & simplex->corners[2].id) | (~third & first)) << 2 * CORNER_BITS;
}

// Takes up the last search's simplex, and returns its normal. That usually needs only to be confirmed.
ALWAYS_INLINE Wide3 resume_search(const Polytope *a, const Polytope *b, WideInt cache, Simplex *simplex)
{
    for (int i = 0; i < 3; i++) {
        const WideInt id = cache >> i * CORNER_BITS;
        simplex->corners[i] = corner_of(vertex_at(a, id >> INDEX_BITS & INDEX_MASK), vertex_at(b, id & INDEX_MASK));
    }
    simplex->weights[0] = simplex->weights[1] = wide_splat(0);
    const Wide3 apex = simplex->corners[0].point, between = wide3_sub(b->center, a->center);
    const Wide3 edge = wide3_sub(simplex->corners[1].point, apex), other = wide3_sub(simplex->corners[2].point, apex);
    const Wide3 area = wide3_cross(edge, other);
    const Wide length_squared = wide3_dot(edge, edge);
    const Wide share =
        wide_clamp(-wide3_dot(apex, edge) * wide_inverse_or_zero(length_squared), wide_splat(0), wide_splat(1));
    const Mask is_face = wide_less(SLIVER * length_squared * wide3_dot(other, other), wide3_dot(area, area));
    const Wide3 last = wide3_select(is_face, area, wide3_add_scaled(apex, edge, share));
    const Wide3 outward = wide3_select(wide_less(wide3_dot(last, between), wide_splat(0)), wide3_negate(last), last);
    return wide3_normalize_or(wide3_select(wide_has_bits(cache, HAS_CORNERS), outward, between),
                              wide3_splat((Vec3){0, 1, 0}));
}

// `reach` is the gap between the cores beyond which they have no contact.
ALWAYS_INLINE void search_polytopes(const Polytope *a, const Polytope *b, WideInt cache, Wide reach,
                                    PolytopeSearch *search)
{
    const Wide standoff = STANDOFF * wide_min(a->size, b->size), tolerance = TOLERANCE * (a->radius + b->radius);
    Wide3 direction = resume_search(a, b, cache, &search->simplex);
    search->normal = direction;
    search->gap = wide_splat(-HUGE_FLOAT);
    Mask open = wide_splat_int(-1);
    for (int probe = 0; probe < MOST_PROBES && mask_lanes(open); probe++) {
        const Corner corner = corner_of(farthest_vertex(a, direction), farthest_vertex(b, wide3_negate(direction)));
        const Wide gap = wide3_dot(direction, corner.point);
        const Mask better = open & wide_less(search->gap, gap);
        search->normal = wide3_select(better, direction, search->normal);
        search->gap = wide_select(better, gap, search->gap);

        const Wide height = wide_max(search->gap, standoff); // of the target over the best plane
        const Nearest nearest =
            add_corner(&search->simplex, open, &corner, wide3_scale(search->normal, search->gap - height));
        const Wide enough = height + wide_max(ROUGH_SHARE * (search->gap - reach), tolerance);
        open &= wide_less(enough * enough, nearest.distance_squared);
        direction = wide3_normalize_or(nearest.direction, direction);
    }
    search->settled = ~open;
}
