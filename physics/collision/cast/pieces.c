// Takes compounds, meshes and height fields apart.
#include "physics/collision/cast/pieces.h"

#include "physics/shapes/compound.h"
#include "physics/shapes/mesh.h"

typedef struct Tour {
    const Probe *probe;
    const float *reach;
    PieceVisitor *visit;
    void *context;
    Piece piece;
} Tour;

static Probe probe_seen_from(const Probe *probe, Mat3 axes, Vec3 position)
{
    const Mat3 spread = {vec_abs(axes.x), vec_abs(axes.y), vec_abs(axes.z)};
    return (Probe){mat_apply_transposed(axes, vec_sub(probe->origin, position)),
                   mat_apply_transposed(spread, probe->half), mat_apply_transposed(axes, probe->direction)};
}

static void visit_triangle(Tour *tour, const Triangle *triangle, const Mat3 *axes, Vec3 position)
{
    Convex *convex = &tour->piece.convex;
    *convex = (Convex){.kind = CONVEX_TRIANGLE, .normal = mat_apply(*axes, triangle_normal(triangle))};
    for (int i = 0; i < 3; i++)
        convex->corners[i] = vec_add(position, mat_apply(*axes, triangle->corners[i]));
    tour->piece.feature.triangle = triangle->index;
    tour->visit(tour->context, &tour->piece);
}

static void tour_mesh(Tour *tour, const Mesh *mesh, Transform pose)
{
    const Mat3 axes = quat_to_matrix(pose.rotation);
    const Probe local = probe_seen_from(tour->probe, axes, pose.position);
    TreeWalk walk;
    tree_walk_begin(&walk, &mesh->tree, &local);
    for (uint32_t first, count; (count = tree_walk_next(&walk, *tour->reach, &first)) != 0;) {
        for (uint32_t slot = first; slot < first + count; slot++) {
            const Triangle triangle = mesh_triangle(mesh, slot);
            Quad lower[3] = {{0}}, upper[3] = {{0}};
            Wide entries;
            set_lane_box(lower, upper, 0, triangle_bounds(&triangle));
            if (probe_lanes(&walk.probe, lower, upper, *tour->reach, &entries) & 1)
                visit_triangle(tour, &triangle, &axes, pose.position);
        }
    }
}

static void tour_height_field(Tour *tour, const HeightField *field, Transform pose)
{
    const Mat3 axes = quat_to_matrix(pose.rotation);
    const Probe local = probe_seen_from(tour->probe, axes, pose.position);
    CellWalk walk;
    cell_walk_begin(&walk, field, &local, *tour->reach);
    for (uint32_t i, k; cell_walk_next(&walk, *tour->reach, &i, &k);) {
        for (uint32_t half = 0; half < 2 && *tour->reach >= 0; half++) {
            const Triangle triangle = height_field_triangle(field, i, k, half);
            visit_triangle(tour, &triangle, &axes, pose.position);
        }
    }
}

static void tour_geometry(Tour *tour, const Geometry *geometry, Transform pose)
{
    tour->piece.one_sided = geometry->kind == GEOMETRY_MESH && as_mesh(geometry)->one_sided;
    if (geometry->kind == GEOMETRY_MESH) {
        tour_mesh(tour, as_mesh(geometry), pose);
    } else if (geometry->kind == GEOMETRY_HEIGHT_FIELD) {
        tour_height_field(tour, as_height_field(geometry), pose);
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
    Tour tour = {probe, reach, visit, context, {.feature = {NONE, NONE}, .filter = collider->filter}};
    if (collider->geometry->kind == GEOMETRY_COMPOUND)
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
