// Finds each triangle's axis among the directions from which the whole surface can be touched there: its normal, the
// arcs over its convex edges, and the cones at its corners. No other direction is ever tried, so an inner edge cannot
// trip a sliding body.
#include "physics/collision/wide/arc_search.h"
#include "physics/collision/wide/triangle_lanes.h"

// Shares of the piece's size.
#define SLACK 0.0005f   // of the triangle's outline; also by how much an axis without a point must win
#define PRECISION 0.02f // of the slack: where the search along an arc ends

#define FACE_BIAS 4.0f       // slacks: a difference in depth that matters
#define ROUNDING_SLACK 5e-7f // of the triangle's perimeter
#define CONE_SINE 1e-3f      // how far a direction may lean out of a corner's cone
#define SHARP_COSINE 0.985f  // 10 degrees

typedef struct WideEdge {
    Wide3 tail, along, outward; // the last two are unit
    Wide length;
    Wide cosine, sine; // of the angle by which the neighbour falls away
    Mask exposed, hollow, boundary;
} WideEdge;

typedef struct Candidate {
    Wide3 axis, point;
    Wide gap;
    Mask exact;
} Candidate;

typedef struct Search {
    const SurfaceTest *test;
    Wide3 normal;
    Wide slack;
    WideEdge edges[3];
    Lowest lowest; // along the normal
    Wide face_gap; // m: its height
    Candidate best;
    Wide distance; // m: the best gap along any axis, whether the surface can be touched from there or not
    Mask pending;  // a better axis may exist
    Mask apart;
} Search;

// Returned by value, an edge would be copied by a string instruction, which takes longer than measuring it.
ALWAYS_INLINE void measure_edge(const WideTriangle *triangle, int index, WideEdge *edge)
{
    const Wide3 side = wide3_sub(triangle->corners[(index + 1) % 3], triangle->corners[index]);
    edge->tail = triangle->corners[index];
    edge->length = wide3_length(side);
    edge->along = wide3_scale(side, wide_inverse_or_zero(edge->length));
    edge->outward = wide3_cross(edge->along, triangle->front);

    const Wide bend = wide_from_ints((((triangle->bends >> 8 * index) & 255) ^ 128) - 128);
    edge->boundary = wide_equal(bend, wide_splat(BEND_BOUNDARY));
    const Wide root = wide_select(triangle->behind, -bend, bend) * (1.0f / BEND_SCALE);
    const Wide tangent = wide_select(edge->boundary, wide_splat(1), root * wide_abs(root)); // of a quarter of the angle
    const Wide scale = 1.0f / (1.0f + tangent * tangent);
    const Wide half_cosine = (1.0f - tangent * tangent) * scale, half_sine = 2.0f * tangent * scale;
    edge->cosine = half_cosine * half_cosine - half_sine * half_sine;
    edge->sine = 2.0f * half_sine * half_cosine;
    edge->exposed = wide_positive(tangent);
    edge->hollow = wide_less(tangent, wide_splat(0));
}

// Any axis can show that the two are apart.
ALWAYS_INLINE void note_gap(Search *search, Mask lanes, Wide3 axis, Wide gap)
{
    search->distance = wide_select(lanes, wide_max(gap, search->distance), search->distance);
    search->apart |= lanes & stays_apart(search->test, axis, gap);
    search->pending &= ~search->apart;
}

ALWAYS_INLINE void offer(Search *search, Mask lanes, const Candidate *candidate)
{
    Candidate *best = &search->best;
    const Mask better = lanes & wide_less(best->gap + wide_keep(best->exact, search->slack),
                                          candidate->gap + wide_keep(candidate->exact, search->slack));
    best->axis = wide3_select(better, candidate->axis, best->axis);
    best->point = wide3_select(better, candidate->point, best->point);
    best->gap = wide_select(better, candidate->gap, best->gap);
    best->exact = (better & candidate->exact) | (~better & best->exact);
}

// How far a point is beyond the triangle's edges, as seen along its normal; negative inside.
ALWAYS_INLINE Wide outside_by(const Search *search, Wide3 point)
{
    Wide outside = wide_splat(-HUGE_FLOAT);
    EACH_CORNER(i)
    {
        outside = wide_max(wide3_dot(search->edges[i].outward, wide3_sub(point, search->edges[i].tail)), outside);
    }
    return outside;
}

ALWAYS_INLINE void try_face(Search *search)
{
    const SurfaceTest *test = search->test;
    search->lowest = lowest_point(test->convex, search->normal);
    const Wide gap = search->lowest.level - wide3_dot(search->normal, search->edges[0].tail) - test->rounding;
    const Wide outside = outside_by(search, search->lowest.point);
    const Wide3 point = wide3_add_scaled(search->lowest.point, search->normal, wide_splat(-test->rounding));
    search->best = (Candidate){search->normal, point, gap, wide_less(outside, search->slack)};
    search->distance = search->face_gap = gap;
    search->apart = wide_splat_int(0);
    // Near an edge there may be a shorter way out of an overlap than straight up.
    search->pending = wide_less(wide_min(4.0f * gap, wide_splat(0)), outside) &
                      (search->edges[0].exposed | search->edges[1].exposed | search->edges[2].exposed);
}

ALWAYS_INLINE void try_edge(Search *search, const WideEdge *edge)
{
    const SurfaceTest *test = search->test;
    const Arc arc = {test->convex, edge->tail, edge->along, search->normal, edge->outward, edge->sine, edge->cosine};
    const ArcProbe start = arc_probe_of(&arc, wide_splat(0), wide_splat(1), search->lowest.point);
    const Mask lanes = search->pending & edge->exposed & arc_may_gain(&arc, &start);
    if (!mask_lanes(lanes))
        return;
    ArcProbe best;
    const Mask found = search_arc(&arc, lanes, start, PRECISION * search->slack, test->one_sided, &best);
    Candidate candidate = {.axis = arc_direction(&arc, best.sine, best.cosine),
                           .gap = probe_gap(&best) - test->rounding};
    candidate.point =
        wide3_add_scaled(wide3_add_scaled(edge->tail, edge->along, best.along), candidate.axis, candidate.gap);
    candidate.exact =
        found & wide_less(-search->slack, best.along) & wide_less(best.along, edge->length + search->slack);
    note_gap(search, lanes, candidate.axis, candidate.gap);
    // A corner that has sunk into the seam between two flush meshes must still be pushed straight up. An edge that is a
    // worse way out than the face is not touched at all, and its point means nothing.
    const Mask is_seam =
        wide_less(edge->cosine, wide_splat(SHARP_COSINE)) & wide_splat_int(-(test->rounding == 0)) &
        wide_less(search->face_gap - search->slack, candidate.gap) &
        wide_less(candidate.gap, wide_min(search->face_gap + FACE_BIAS * search->slack, wide_splat(0)));
    candidate.axis = wide3_select(is_seam, search->normal, candidate.axis);
    candidate.gap = wide_select(is_seam, search->face_gap, candidate.gap);
    offer(search, lanes, &candidate);
}

// For a round piece, `from` is set to the corner that it is measured from.
ALWAYS_INLINE Approach approach_from_corners(const Geometry *convex, const Wide3 corners[3], Wide3 *from)
{
    if (convex->traits & SHAPE_FILLS_CORE)
        return approach_box(convex->core.upper, corners);
    if (convex->form == CONVEX_HULL)
        return approach_hull(as_hull(convex), corners);
    Approach nearest = {corners[0], wide_splat(HUGE_FLOAT)};
    for (int i = 0; i < 3; i++) {
        const Approach approach = convex->form == CONVEX_CYLINDER ? approach_cylinder(as_round(convex), corners[i])
                                                                  : approach_capsule(as_round(convex), corners[i]);
        const Mask nearer = wide_less(approach.distance, nearest.distance);
        nearest.direction = wide3_select(nearer, approach.direction, nearest.direction);
        *from = wide3_select(nearer, corners[i], *from);
        nearest.distance = wide_min(approach.distance, nearest.distance);
    }
    return nearest;
}

ALWAYS_INLINE Mask neighbour_falls_away(const WideEdge *edge, Wide3 axis, Wide facing)
{
    const Wide rise = edge->cosine * wide3_dot(edge->outward, axis) - edge->sine * facing;
    return edge->boundary | wide_less(rise, wide_splat(CONE_SINE));
}

ALWAYS_INLINE void try_corners(Search *search, const Wide3 corners[3])
{
    const SurfaceTest *test = search->test;
    const Mask asked = search->pending;
    Wide3 nearest = corners[0];
    const Approach approach = approach_from_corners(test->convex, corners, &nearest);
    const Wide3 axis = approach.direction;
    const Wide facing = wide3_dot(search->normal, axis);
    const Wide levels[3] = {wide3_dot(axis, corners[0]), wide3_dot(axis, corners[1]), wide3_dot(axis, corners[2])};
    const Wide top = wide_max(wide_max(levels[0], levels[1]), levels[2]);
    const bool is_hull = test->convex->form == CONVEX_HULL;
    const Wide gap = is_hull ? approach.distance : lowest_point(test->convex, axis).level - top - test->rounding;
    const Mask lanes = asked & wide_less(wide_splat(0.99f), wide3_dot(axis, axis));
    note_gap(search, lanes, axis, gap);

    Mask falls[3], in_cone = wide_splat_int(0);
    Wide3 corner = corners[0];
    EACH_CORNER(i)
    {
        falls[i] = neighbour_falls_away(&search->edges[i], axis, facing);
    }
    EACH_CORNER(i)
    {
        const int before = (i + 2) % 3;
        const Mask holds = wide_equal(levels[i], top) & falls[i] & falls[before] &
                           (search->edges[i].exposed | search->edges[before].exposed);
        corner = wide3_select(holds, corners[i], corner);
        in_cone |= holds;
    }
    if (test->one_sided)
        in_cone &= wide_less(wide_splat(-CONE_SINE), facing);
    in_cone &= lanes & search->pending & wide_less(search->best.gap - search->slack, gap);
    if (!mask_lanes(in_cone))
        return;
    // Another corner may be just as high, and yet far beside a cap or a flank.
    Candidate candidate = {axis, wide3_add_scaled(is_hull ? corner : nearest, axis, gap), gap, in_cone};
    const Wide miss = is_hull ? height_over_hull(as_hull(test->convex), candidate.point) : approach.distance - gap;
    candidate.exact = wide_less(miss, search->slack);
    offer(search, in_cone, &candidate);
}

// Whether the line from the piece's centre to its lowest point passes through the triangle, which proves a deep overlap
// real. That point itself may be under quite another triangle, far from the piece.
ALWAYS_INLINE Mask is_pierced(const Search *search)
{
    const Mask deep =
        wide_less(search->face_gap, wide_splat(search->test->deepest)) & wide_equal(search->best.gap, search->face_gap);
    if (!mask_lanes(deep))
        return deep;
    const Wide3 center = wide3_splat(search->test->convex->unit_mass.center);
    const Wide3 down =
        wide3_sub(wide3_add_scaled(search->lowest.point, search->normal, wide_splat(-search->test->rounding)), center);
    const Wide height = wide3_dot(search->normal, wide3_sub(center, search->edges[0].tail));
    const Wide3 crossing = wide3_add_scaled(center, down, height * wide_inverse_or_zero(height - search->face_gap));
    return deep & wide_less(outside_by(search, crossing), search->slack);
}

ALWAYS_INLINE void store_search(const Search *search, NearTriangles *near, uint32_t first)
{
    EACH_CORNER(i)
    {
        const WideEdge *edge = &search->edges[i];
        store_columns(&near->corners[i], first, edge->tail);
        store_columns(&near->outward[i], first, edge->outward);
        near->exposed[i] |= bits_of(edge->exposed, first);
        near->hollow[i] |= bits_of(edge->hollow, first);
        near->sharp[i] |= bits_of(edge->exposed & wide_less(edge->cosine, wide_splat(SHARP_COSINE)), first);
    }
    store_columns(&near->normal, first, search->normal);
    store_column(&near->slack, first, search->slack);
    store_columns(&near->axis, first, search->best.axis);
    store_column(&near->gap, first, search->best.gap);
    store_columns(&near->point, first, search->best.point);
    near->pierced |= bits_of(is_pierced(search), first);
    near->within_margin |= bits_of(~search->apart, first);
    // An overlap is not what it seems if some other direction, open to the surface or not, leads out of it sooner.
    near->exact |=
        bits_of(search->best.exact & wide_less(search->distance - FACE_BIAS * search->slack, search->best.gap), first);
}

// Whole quads are filled in at every width, since the caller reads them.
void PER_ISA(find_triangle_axes)(SurfaceTest *test, NearTriangles *near)
{
    near->within_margin = near->exact = near->pierced = 0;
    EACH_CORNER(i)
    {
        near->exposed[i] = near->sharp[i] = near->hollow[i] = 0;
    }
    Wide clearance = wide_splat(HUGE_FLOAT);
    for (uint32_t first = 0; first < 4 * divide_up(near->count, 4); first += LANES) {
        const WideTriangle triangle = load_triangles(test, near->packed, first, near->count);
        Search search;
        search.test = test;
        search.normal = triangle.normal;
        EACH_CORNER(i)
        {
            measure_edge(&triangle, i, &search.edges[i]);
        }
        const Wide perimeter = search.edges[0].length + search.edges[1].length + search.edges[2].length;
        search.slack = SLACK * test->size + ROUNDING_SLACK * perimeter;
        try_face(&search);
        for (int i = 0; i < 3 && mask_lanes(search.pending); i++)
            try_edge(&search, &search.edges[i]);
        if (mask_lanes(search.pending))
            try_corners(&search, triangle.corners);
        store_search(&search, near, first);
        clearance = wide_min(search.distance, clearance);
    }
    near->within_margin &= first_bits(near->count);
    near->exact = (near->exact | near->pierced) & near->within_margin;
    lower_clearance(test, clearance);
}
