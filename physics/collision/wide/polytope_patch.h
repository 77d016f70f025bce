// The patch of two polytopes that touch at a point, or where an edge lies on a face; one pair per lane. It needs no
// faces: what matters of each polytope is the vertices that a slight tilt would bring to the plane between the two.
#pragma once

#include "physics/collision/wide/polytope_search.h"
#include "physics/tuning.h"

#define CROSSING_SINE 0.3f   // two edges that cross at less lie along each other
#define SHORTEST_PATCH 0.01f // of the size
#define MOST_NEAR 4

// What one of the two shows to the other.
typedef struct Side {
    const Polytope *polytope;
    Wide3 point;            // the nearest
    Wide3 edge;             // on which that lies, if it lies on one
    WideInt count, indices; // of the near vertices, with the last one's index lowest
    Wide3 near[MOST_NEAR];  // the last of them; places that are left over hold `point`
} Side;

ALWAYS_INLINE void find_nearest_point(const Simplex *simplex, const Wide3 corners[3], Side *side)
{
    const Wide3 one = wide3_keep(wide_positive(simplex->weights[0]), wide3_sub(corners[1], corners[0]));
    const Wide3 other = wide3_keep(wide_positive(simplex->weights[1]), wide3_sub(corners[2], corners[0]));
    side->point = wide3_add_scaled(wide3_add_scaled(corners[0], one, simplex->weights[0]), other, simplex->weights[1]);
    side->edge = wide3_select(wide_less(wide3_dot(one, one), wide3_dot(other, other)), other, one);
}

// `up` leads into the polytope. `tilt` is in rad, and `slack` in m.
ALWAYS_INLINE void find_near_vertices(const Polytope *polytope, Wide3 up, Wide tilt, Wide slack, Side *side)
{
    const Wide tilt_squared = tilt * tilt;
    Wide3 near[MOST_NEAR] = {side->point, side->point, side->point, side->point};
    WideInt count = wide_splat_int(0), indices = count;
    for (uint32_t i = 0; i < polytope->most; i++) {
        const Wide3 offset = wide3_sub(polytope->vertices[i], side->point);
        const Wide height = wide_max(wide3_dot(offset, up) - slack, wide_splat(0));
        const Mask is_near = ~wide_less(tilt_squared * wide3_dot(offset, offset), height * height) &
                             AS_MASK(polytope->count > (int32_t)i);
        UNROLLED
        for (int place = MOST_NEAR - 1; place; place--)
            near[place] = wide3_select(is_near, near[place - 1], near[place]);
        near[0] = wide3_select(is_near, polytope->vertices[i], near[0]);
        indices = (is_near & ((indices & INDEX_MASK) << INDEX_BITS | (int32_t)i)) | (~is_near & indices);
        count -= is_near;
    }
    side->polytope = polytope;
    side->count = count;
    side->indices = indices;
    memcpy(side->near, near, sizeof near);
}

// They look as far as any tilt that the margin allows for.
ALWAYS_INLINE void find_sides(const Polytope *a, const Polytope *b, const PolytopeSearch *search, Wide margin,
                              Side *of_a, Side *of_b)
{
    const Corner *c = search->simplex.corners;
    const Wide3 on_b[3] = {c[0].on_b, c[1].on_b, c[2].on_b};
    const Wide3 on_a[3] = {wide3_sub(c[0].on_b, c[0].point), wide3_sub(c[1].on_b, c[1].point),
                           wide3_sub(c[2].on_b, c[2].point)};
    find_nearest_point(&search->simplex, on_a, of_a);
    find_nearest_point(&search->simplex, on_b, of_b);
    const Wide size = wide_min(a->size, b->size), tilt = NEAR_TILT + margin / size, slack = AXIS_BIAS * size;
    find_near_vertices(a, wide3_negate(search->normal), tilt, slack, of_a);
    find_near_vertices(b, search->normal, tilt, slack, of_b);
}

// A lone vertex, or two lone edges that cross.
ALWAYS_INLINE Mask touch_at_a_point(const Side *a, const Side *b, Wide size)
{
    const Wide3 across = wide3_cross(a->edge, b->edge);
    const Wide of_a = wide3_dot(a->edge, a->edge), of_b = wide3_dot(b->edge, b->edge), least = SHORTEST_PATCH * size;
    const Mask cross = wide_less(square(CROSSING_SINE) * of_a * of_b, wide3_dot(across, across)) &
                       wide_less(least * least, wide_min(of_a, of_b));
    return AS_MASK(a->count == 1) | AS_MASK(b->count == 1) | (AS_MASK(a->count == 2) & AS_MASK(b->count == 2) & cross);
}

// A point near an edge: how far it is along that from 0 to 1, beside it in any unit, and from it along the normal in m.
typedef struct Place {
    Wide along, beside, gap;
} Place;

// Where the edge's line enters the outline of some points, and where it leaves.
typedef struct Passage {
    Place enters, leaves;
} Passage;

ALWAYS_INLINE void cross_chord(Passage *passage, const Place *from, const Place *to)
{
    const Mask crosses = wide_positive(from->beside) ^ wide_positive(to->beside);
    const Wide share = from->beside / wide_select(crosses, from->beside - to->beside, wide_splat(1));
    const Wide along = from->along + share * (to->along - from->along), gap = from->gap + share * (to->gap - from->gap);
    const Mask sooner = crosses & wide_less(along, passage->enters.along);
    const Mask later = crosses & wide_less(passage->leaves.along, along);
    passage->enters.along = wide_select(sooner, along, passage->enters.along);
    passage->enters.gap = wide_select(sooner, gap, passage->enters.gap);
    passage->leaves.along = wide_select(later, along, passage->leaves.along);
    passage->leaves.gap = wide_select(later, gap, passage->leaves.gap);
}

// The points are in no order, so every two of them are tried. `up` is unit, from them to the edge.
ALWAYS_INLINE Passage pass_over(Wide3 tail, Wide3 edge, Wide3 up, const Wide3 points[MOST_NEAR])
{
    const Wide3 sideways = wide3_cross(up, edge);
    const Wide3 forward = wide3_scale(wide3_cross(sideways, up), wide_inverse_or_zero(wide3_dot(sideways, sideways)));
    const Wide rise = wide3_dot(edge, up), zero = wide_splat(0);
    Place places[MOST_NEAR];
    UNROLLED
    for (int i = 0; i < MOST_NEAR; i++) {
        const Wide3 offset = wide3_sub(points[i], tail);
        const Wide along = wide3_dot(offset, forward);
        places[i] = (Place){along, wide3_dot(offset, sideways), along * rise - wide3_dot(offset, up)};
    }
    Passage passage = {{wide_splat(2), zero, zero}, {wide_splat(-1), zero, zero}};
    UNROLLED
    for (int i = 0; i < MOST_NEAR; i++) {
        UNROLLED
        for (int k = 0; k < i; k++)
            cross_chord(&passage, &places[i], &places[k]);
    }
    return passage;
}

// Whether the points lie in one plane, beyond which their polytope has nothing. That is A in the lanes `of_a`, and
// otherwise B. `up` leads out of it.
ALWAYS_INLINE Mask are_on_one_face(const Polytope *a, const Polytope *b, Mask of_a, const Wide3 points[MOST_NEAR],
                                   Wide3 up, Wide tolerance)
{
    const Wide3 area = wide3_cross(wide3_sub(points[1], points[0]), wide3_sub(points[2], points[0]));
    const Wide3 outward = wide3_select(wide_positive(wide3_dot(area, up)), area, wide3_negate(area));
    const Wide top = wide_select(of_a, polytope_extent(a, outward), polytope_extent(b, outward));
    const Wide lowest = wide_min(wide3_dot(outward, points[0]), wide3_dot(outward, points[3]));
    return wide_less(top - lowest, tolerance * wide3_length(area));
}

// The two ends of the stretch along which an edge lies on a face.
typedef struct Stretch {
    Wide3 points[2]; // on B's core
    Wide gaps[2];    // m between the cores
    WideInt id;
    Mask found; // and one of them is as near as the two polytopes are
} Stretch;

ALWAYS_INLINE Stretch lay_edge_on_face(const Side *a, const Side *b, const PolytopeSearch *search, Wide size)
{
    const Mask of_b = AS_MASK(b->count == 2);
    const WideInt corners = (of_b & a->count) | (~of_b & b->count);
    Wide3 face[MOST_NEAR];
    UNROLLED
    for (int i = 0; i < MOST_NEAR; i++)
        face[i] = wide3_select(of_b, a->near[i], b->near[i]);
    const Wide3 tail = wide3_select(of_b, b->near[0], a->near[0]);
    const Wide3 edge = wide3_sub(wide3_select(of_b, b->near[1], a->near[1]), tail);
    const Wide3 up = wide3_select(of_b, search->normal, wide3_negate(search->normal));
    const Passage passage = pass_over(tail, edge, up, face);

    const Wide ends[2] = {wide_max(passage.enters.along, wide_splat(0)), wide_min(passage.leaves.along, wide_splat(1))};
    const Wide slope =
        (passage.leaves.gap - passage.enters.gap) * wide_inverse_or_zero(passage.leaves.along - passage.enters.along);
    Stretch stretch = {.id = ((of_b & b->indices) | (~of_b & (a->indices | 1 << CORNER_BITS))) << 1};
    UNROLLED
    for (int i = 0; i < 2; i++) {
        stretch.gaps[i] = wide_max(passage.enters.gap + slope * (ends[i] - passage.enters.along), search->gap);
        stretch.points[i] =
            wide3_add_scaled(wide3_add_scaled(tail, edge, ends[i]), search->normal, wide_keep(~of_b, stretch.gaps[i]));
    }
    stretch.found = (of_b | AS_MASK(a->count == 2)) & AS_MASK(corners > 2) & AS_MASK(corners <= MOST_NEAR) &
                    are_on_one_face(a->polytope, b->polytope, of_b, face, up, AXIS_BIAS * size) &
                    wide_less(SHORTEST_PATCH * size, (ends[1] - ends[0]) * wide3_length(edge)) &
                    wide_less(wide_min(stretch.gaps[0], stretch.gaps[1]), search->gap + AXIS_BIAS * size);
    return stretch;
}
