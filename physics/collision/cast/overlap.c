// Cheap bounds settle most pairs of pieces. Against triangles, the depth of a ball or a box comes from lanes alone, and
// its normal is left for the findings that are kept.
#include "physics/collision/cast/overlap.h"

#include "physics/collision/cast/boxes.h"
#include "physics/collision/cast/core_box.h"
#include "physics/collision/cast/pair.h"
#include "physics/collision/cast/pieces.h"
#include "physics/shapes/compound.h"
#include "physics/shapes/shape_type.h"

typedef struct Overlap {
    Seeker *seeker;
    Convex own;
    float tolerance; // m: no bound is trusted more closely
} Overlap;

// One surface, which is the target or a part of it.
typedef struct SurfaceSearch {
    const Overlap *overlap;
    Transform pose;
    uint32_t part;
    bool one_sided, stop;
    CoreBox box;
    float limit;      // m: only distances up to this still matter
    float ball_reach; // m: the same, from the centre of a ball
} SurfaceSearch;

static void report_separation(Seeker *seeker, Separation apart, Feature feature)
{
    const bool inside = apart.gap < 0;
    seeker->found(
        seeker, &(Finding){apart.gap, inside ? -apart.gap : 0, apart.point, vec_negate(apart.normal), feature, inside});
}

static void report_distance(Seeker *seeker, float distance, Feature feature)
{
    seeker->found(seeker, &(Finding){.distance = distance,
                                     .depth = distance < 0 ? -distance : 0,
                                     .feature = feature,
                                     .inside = distance < 0});
}

static bool is_its_core_box(const Convex *piece)
{
    return piece->kind == CONVEX_POINT || piece->kind == CONVEX_SEGMENT || piece->geometry->traits & SHAPE_FILLS_CORE;
}

// From the piece's core box with its rounding; 0 or less inside.
static float distance_to_point(const Convex *piece, Vec3 point)
{
    const Bounds core = piece->geometry->core;
    const Vec3 local = convex_localize(piece, point);
    return vec_length(vec_max(vec_max(vec_sub(core.lower, local), vec_sub(local, core.upper)), vec_splat(0))) -
           piece->geometry->rounding;
}

// It needs no depth, and so no EPA.
static bool within_reach(const Convex *own, const Convex *target, float reach)
{
    Separation apart;
    if (own->kind == CONVEX_POINT && ball_separation(own, target, &apart))
        return apart.gap <= reach;
    if (reach == 0 && is_ball_or_box(own) && is_ball_or_box(target))
        return balls_or_boxes_separation(own, target).gap <= 0;
    return !gjk_distance(own, target, vec_splat(0), 1.01f * reach + 1e-3f, &apart) || apart.gap <= reach;
}

// `distance` is that of the target's centre of mass.
static void overlap_convex(const Overlap *overlap, const Geometry *geometry, Transform pose, uint32_t part,
                           float distance)
{
    Seeker *seeker = overlap->seeker;
    const Convex *own = &overlap->own;
    const Feature feature = {part, NONE};
    const bool wants_any = seeker->interest == WANTS_ANY && geometry_is_convex(geometry);
    if (wants_any && is_its_core_box(own) && distance + overlap->tolerance < geometry->inner_radius) {
        report_distance(seeker, 0, feature);
        return;
    }
    const Convex target = convex_of(geometry, pose);
    const float least = geometry_is_convex(geometry) ? distance_to_point(&target, convex_center(own)) : 0;
    if (least - own->geometry->outer_radius > seeker->reach + overlap->tolerance)
        return;
    if (!wants_any) {
        const Separation apart = pair_separation(own, &target, 1.01f * seeker->reach + 1e-3f);
        if (apart.gap <= seeker->reach)
            report_separation(seeker, apart, feature);
    } else if ((is_its_core_box(&target) && least + overlap->tolerance < own->geometry->inner_radius) ||
               within_reach(own, &target, seeker->first_reach)) {
        report_distance(seeker, 0, feature);
    }
}

// Lower bounds on the signed distances of four triangles; infinite for those that the piece passes through.
ALWAYS_INLINE Wide least_distances(const SurfaceSearch *search, const PackedTriangle *triangles, uint32_t first,
                                   uint32_t count)
{
    const CoreBox *box = &search->box;
    Wide gaps;
    if (search->overlap->own.kind == CONVEX_POINT) {
        const FourTriangles four = load_triangles(triangles, first, count, box->region.center);
        gaps = triangle_distances(&four);
    } else {
        const FourTriangles four = load_triangles_in_box(triangles, first, count, box);
        gaps = face_gaps(&four, box->half);
        if (mask_lanes(gaps - box->rounding <= search->limit + search->overlap->tolerance))
            gaps = wide_max(edge_gaps(&four, box->half), gaps);
    }
    Mask counts = lanes_below(first / 4, count);
    if (search->one_sided) {
        const FourTriangles four = load_triangles(triangles, first, count, box->mass_center);
        counts &= wide3_dot(triangle_normals(&four), four.corners[0]) <= 0.0f;
    }
    return wide_select(counts, gaps - box->rounding, wide_splat(INFINITY));
}

static bool is_exact(const Convex *own, float least)
{
    return own->kind == CONVEX_POINT || (own->geometry->traits & SHAPE_FILLS_CORE && least < 0);
}

// Returns the distance, or something above the limit.
static float test_triangle(const SurfaceSearch *search, const PackedTriangle *packed, float least)
{
    const Convex *own = &search->overlap->own;
    Seeker *seeker = search->overlap->seeker;
    const Feature feature = {search->part, packed->index};
    if (is_exact(own, least)) {
        if (least <= search->limit)
            report_distance(seeker, least, feature);
        return least;
    }
    const Triangle triangle = triangle_unpack(packed);
    const Convex target =
        convex_of_triangle_at(&triangle, quat_to_matrix(search->pose.rotation), search->pose.position);
    if (seeker->interest == WANTS_ANY) {
        if (within_reach(own, &target, seeker->first_reach))
            report_distance(seeker, 0, feature);
        return INFINITY;
    }
    const Separation apart = pair_separation(own, &target, 1.01f * max_float(search->limit, 0) + 1e-3f);
    if (apart.gap <= search->limit)
        report_separation(seeker, apart, feature);
    return apart.gap;
}

// The likeliest first, so that its distance rules out the others.
static void search_batch(void *context, const PackedTriangle *triangles, uint32_t count)
{
    SurfaceSearch *search = context;
    const Seeker *seeker = search->overlap->seeker;
    Wide least[PACKED_BATCH / 4];
    for (uint32_t first = 0; first < count; first += 4)
        least[first / 4] = least_distances(search, triangles, first, count);
    while (!search->stop) {
        const Winner next = take_least(least, count);
        if (next.score > search->limit + (is_exact(&search->overlap->own, next.score) ? 0 : search->overlap->tolerance))
            return;
        const float distance = test_triangle(search, &triangles[next.index], next.score);
        search->limit = min_float(search->limit, seeker->interest == WANTS_NEAREST ? min_float(distance, seeker->reach)
                                                                                   : seeker->reach);
        search->ball_reach = search->limit + search->box.rounding + search->overlap->tolerance;
        search->stop = seeker->reach < 0;
    }
}

static void overlap_surface(const Overlap *overlap, const Geometry *geometry, Transform pose, uint32_t part)
{
    const Seeker *seeker = overlap->seeker;
    const float reach = min_float(seeker->reach, seeker->first_reach);
    SurfaceSearch search = {overlap, pose,
                            part,    triangles_one_sided(geometry),
                            false,   core_box_of(&overlap->own, pose, reach),
                            reach,   reach + overlap->own.rounding + overlap->tolerance};
    // The deepest triangle in a ball is the nearest to its centre, so the search can close in on it.
    if (overlap->own.kind == CONVEX_POINT && seeker->interest == WANTS_NEAREST)
        shape_type(geometry)->triangles->probe(geometry, &(Probe){.origin = search.box.region.center},
                                               &search.ball_reach, search_batch, &search);
    else
        triangles_gather_until(geometry, &search.box.region, search_batch, &search,
                               seeker->interest == WANTS_ANY ? &search.stop : NULL);
}

static void overlap_geometry(const Overlap *overlap, const Geometry *geometry, Transform pose, uint32_t part)
{
    if (geometry_has_triangles(geometry)) {
        overlap_surface(overlap, geometry, pose, part);
        return;
    }
    const float distance = distance_to_point(&overlap->own, transform_point(pose, geometry->unit_mass.center));
    if (distance - 1.0001f * geometry->outer_radius <= overlap->seeker->reach + overlap->tolerance)
        overlap_convex(overlap, geometry, pose, part, distance);
}

static void overlap_parts(const Overlap *overlap, const Collider *target)
{
    const Seeker *seeker = overlap->seeker;
    const Compound *compound = as_compound(target->geometry);
    BvhWalk walk;
    bvh_walk_begin(&walk, compound_nodes(compound),
                   core_box_of(&overlap->own, target->pose, seeker->reach).region.bounds);
    for (uint32_t index; seeker->reach >= 0 && bvh_walk_next(&walk, &index);) {
        const Part *part = &compound_parts(compound)[index];
        if ((seeker->sensors || !part->sensor) && filters_collide(seeker->filter, part_filter(part, target->filter)))
            overlap_geometry(overlap, part->geometry, transform_mul(target->pose, part->pose), index);
    }
}

void seek_overlap(const Collider *target, const Collider *shape, Seeker *seeker)
{
    const Overlap overlap = {seeker, convex_of(shape->geometry, shape->pose), 2 * sweep_tolerance(shape->geometry)};
    if (geometry_has_parts(target->geometry))
        overlap_parts(&overlap, target);
    else
        overlap_geometry(&overlap, target->geometry, target->pose, NONE);
}
