// Takes compounds, meshes and height fields apart.
#include "physics/collision/cast/pieces.h"

#include "physics/collision/cast/screen.h"
#include "physics/collision/cast/sieve.h"
#include "physics/shapes/compound.h"
#include "physics/shapes/probe_walk.h"
#include "physics/shapes/shape_type.h"

typedef struct Tour {
    const Traveller *traveller;
    const float *reach;
    PieceVisitor *visit;
    void *context;
    Piece piece;

    // The surface in hand, and the traveller as it sees it.
    Mat3 axes;
    Vec3 position, direction;
    CoreBox box;
    enum { SIEVE_NONE, SIEVE_WANTED, SIEVE_READY } sieve; // most sweeps meet no triangle
    Flight flight;
} Tour;

static Probe probe_seen_from(const Probe *probe, Mat3 axes, Vec3 position)
{
    const Mat3 spread = {vec_abs(axes.x), vec_abs(axes.y), vec_abs(axes.z)};
    return (Probe){mat_apply_transposed(axes, vec_sub(probe->origin, position)),
                   mat_apply_transposed(spread, probe->half), mat_apply_transposed(axes, probe->direction)};
}

static bool has_sieve(Tour *tour)
{
    const Traveller *traveller = tour->traveller;
    if (tour->sieve == SIEVE_WANTED)
        tour->sieve = flight_begin(&tour->flight, (Mover){traveller->core, traveller->sweep},
                                   traveller->probe.direction, traveller->depth, &tour->axes, tour->position)
                          ? SIEVE_READY
                          : SIEVE_NONE;
    return tour->sieve == SIEVE_READY;
}

static void visit_nearest_first(Tour *tour, const PackedTriangle *triangles, uint32_t count)
{
    Wide entries[PACKED_BATCH / 4];
    screen_triangles(&tour->box, tour->direction, *tour->reach, triangles, count, entries);
    for (Winner next; (next = take_least(entries, count)).score <= min_float(*tour->reach, 0.5f * HUGE_FLOAT);) {
        const Triangle triangle = triangle_unpack(&triangles[next.index]);
        tour->piece.convex = convex_of_triangle_at(&triangle, tour->axes, tour->position);
        tour->piece.feature.triangle = triangle.index;
        tour->visit(tour->context, &tour->piece);
    }
}

static void visit_batch(void *context, const PackedTriangle *triangles, uint32_t count)
{
    Tour *tour = context;
    PackedTriangle kept[PACKED_BATCH];
    if (has_sieve(tour)) {
        count = sieve_triangles(&tour->flight, triangles, count, kept);
        triangles = kept;
    }
    if (count)
        visit_nearest_first(tour, triangles, count);
}

static void tour_triangles(Tour *tour, const Geometry *geometry, Transform pose)
{
    const Traveller *traveller = tour->traveller;
    const Mat3 axes = quat_to_matrix(pose.rotation);
    const Probe local = probe_seen_from(&traveller->probe, axes, pose.position);
    tour->axes = axes;
    tour->position = pose.position;
    tour->direction = local.direction;
    tour->sieve = traveller->core && traveller->sweep ? SIEVE_WANTED : SIEVE_NONE;
    if (traveller->core) {
        tour->box = core_box_of(traveller->core, pose, 0);
        tour->box.rounding += traveller->slack;
    } else {
        const Mat3 back = {
            {axes.x.x, axes.y.x, axes.z.x}, {axes.x.y, axes.y.y, axes.z.y}, {axes.x.z, axes.y.z, axes.z.z}};
        tour->box = (CoreBox){.region = {.axes = back, .center = local.origin}, .half = traveller->probe.half};
    }
    shape_type(geometry)->triangles->probe(geometry, &local, tour->reach, visit_batch, tour);
}

static void tour_geometry(Tour *tour, const Geometry *geometry, Transform pose)
{
    tour->piece.one_sided = triangles_one_sided(geometry);
    if (geometry_has_triangles(geometry)) {
        tour_triangles(tour, geometry, pose);
    } else {
        tour->piece.convex = convex_of(geometry, pose);
        tour->piece.feature.triangle = NONE;
        tour->visit(tour->context, &tour->piece);
    }
}

static void tour_compound(Tour *tour, const Collider *collider)
{
    const Compound *compound = as_compound(collider->geometry);
    const Probe local =
        probe_seen_from(&tour->traveller->probe, quat_to_matrix(collider->pose.rotation), collider->pose.position);
    TreeWalk walk;
    tree_walk_begin(&walk, compound_nodes(compound), &local);
    while (tree_walk_next(&walk, *tour->reach, &tour->piece.feature.part)) {
        const Part *part = &compound_parts(compound)[tour->piece.feature.part];
        tour->piece.filter = part_filter(part, collider->filter);
        tour->piece.sensor = part->sensor;
        tour_geometry(tour, part->geometry, transform_mul(collider->pose, part->pose));
    }
}

void pieces_visit(const Collider *collider, const Traveller *traveller, const float *reach, PieceVisitor *visit,
                  void *context)
{
    Tour tour; // large, so it is not cleared
    tour.traveller = traveller;
    tour.reach = reach;
    tour.visit = visit;
    tour.context = context;
    tour.piece.feature = (Feature){NONE, NONE};
    tour.piece.filter = collider->filter;
    tour.piece.sensor = false;
    if (geometry_has_parts(collider->geometry))
        tour_compound(&tour, collider);
    else
        tour_geometry(&tour, collider->geometry, collider->pose);
}

Bounds convex_bounds(const Convex *convex)
{
    if (convex->kind == CONVEX_TRIANGLE)
        return bounds_of_corners(convex->corners);
    const Bounds core = convex->geometry->core;
    const Mat3 spread = {vec_abs(convex->axes.x), vec_abs(convex->axes.y), vec_abs(convex->axes.z)};
    return bounds_grow(bounds_around(convex_place(convex, bounds_center(core)), mat_apply(spread, bounds_half(core))),
                       convex->geometry->rounding);
}
