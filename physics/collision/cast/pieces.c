// Takes compounds, meshes and height fields apart.
#include "physics/collision/cast/pieces.h"

#include "physics/shapes/compound.h"
#include "physics/shapes/probe_walk.h"
#include "physics/shapes/shape_type.h"

typedef struct Tour {
    const Probe *probe;
    const float *reach;
    PieceVisitor *visit;
    void *context;
    Piece piece;
    Mat3 axes; // of the triangles in hand
    Vec3 position;
} Tour;

static Probe probe_seen_from(const Probe *probe, Mat3 axes, Vec3 position)
{
    const Mat3 spread = {vec_abs(axes.x), vec_abs(axes.y), vec_abs(axes.z)};
    return (Probe){mat_apply_transposed(axes, vec_sub(probe->origin, position)),
                   mat_apply_transposed(spread, probe->half), mat_apply_transposed(axes, probe->direction)};
}

static bool visit_triangle(void *context, const Triangle *triangle)
{
    Tour *tour = context;
    Convex *convex = &tour->piece.convex;
    *convex = (Convex){.kind = CONVEX_TRIANGLE, .normal = mat_apply(tour->axes, triangle_normal(triangle))};
    for (int i = 0; i < 3; i++)
        convex->corners[i] = vec_add(tour->position, mat_apply(tour->axes, triangle->corners[i]));
    tour->piece.feature.triangle = triangle->index;
    tour->visit(tour->context, &tour->piece);
    return true;
}

static void tour_geometry(Tour *tour, const Geometry *geometry, Transform pose)
{
    tour->piece.one_sided = triangles_one_sided(geometry);
    if (geometry_has_triangles(geometry)) {
        tour->axes = quat_to_matrix(pose.rotation);
        tour->position = pose.position;
        const Probe local = probe_seen_from(tour->probe, tour->axes, pose.position);
        shape_type(geometry)->triangles->probe(geometry, &local, tour->reach, visit_triangle, tour);
    } else {
        tour->piece.convex = convex_of(geometry, pose);
        tour->piece.feature.triangle = NONE;
        tour->visit(tour->context, &tour->piece);
    }
}

static void tour_compound(Tour *tour, const Collider *collider)
{
    const Compound *compound = as_compound(collider->geometry);
    const Probe local = probe_seen_from(tour->probe, quat_to_matrix(collider->pose.rotation), collider->pose.position);
    TreeWalk walk;
    tree_walk_begin(&walk, &compound->tree, &local);
    while (tree_walk_next(&walk, *tour->reach, &tour->piece.feature.part)) {
        const Part *part = &compound->parts[tour->piece.feature.part];
        tour->piece.filter = part_filter(part, collider->filter);
        tour->piece.sensor = part->sensor;
        tour_geometry(tour, part->geometry, transform_mul(collider->pose, part->pose));
    }
}

void pieces_visit(const Collider *collider, const Probe *probe, const float *reach, PieceVisitor *visit, void *context)
{
    Tour tour = {.probe = probe,
                 .reach = reach,
                 .visit = visit,
                 .context = context,
                 .piece = {.feature = {NONE, NONE}, .filter = collider->filter}};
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
