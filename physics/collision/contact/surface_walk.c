// Finds the triangles of a mesh or a height field that are near another geometry.
#include "physics/collision/contact/surface_walk.h"

#include "physics/collision/contact/gjk.h"

static Vec3 member_place(const Member *member, Vec3 local)
{
    return vec_add(member->pose.position, mat_apply(member->axes, local));
}

// The normal comes from the member's own coordinates, in which a flat floor is exactly flat.
Piece triangle_piece(const Member *member, const Triangle *triangle)
{
    const Vec3 *c = triangle->corners;
    return (Piece){{.kind = CONVEX_TRIANGLE,
                    .corners = {member_place(member, c[0]), member_place(member, c[1]), member_place(member, c[2])},
                    .normal = mat_apply(member->axes, triangle_normal(triangle))},
                   member,
                   triangle};
}

// One piece against the triangles of a surface.
typedef struct SurfaceWalk {
    const PieceSearch *search;
    const Member *surface;
    const Piece *piece;
    bool surface_is_a;
} SurfaceWalk;

static bool visit_triangle(void *context, const Triangle *triangle)
{
    const SurfaceWalk *walk = context;
    const Piece piece = triangle_piece(walk->surface, triangle);
    const PieceSearch *search = walk->search;
    return walk->surface_is_a ? search->visit(search->context, &piece, walk->piece)
                              : search->visit(search->context, walk->piece, &piece);
}

// The triangles of one surface against another surface, a plane, or a convex piece that is larger than it is.
typedef struct MeshWalk {
    const PieceSearch *search;
    const Member *mesh, *other;
    Transform mesh_in_other;
    bool mesh_is_a;
} MeshWalk;

static bool visit_mesh_triangle(void *context, const Triangle *triangle)
{
    const MeshWalk *walk = context;
    if (!geometry_has_triangles(walk->other->geometry)) {
        const Piece whole = whole_piece(walk->other);
        return visit_triangle(&(SurfaceWalk){walk->search, walk->mesh, &whole, walk->mesh_is_a}, triangle);
    }
    const Piece piece = triangle_piece(walk->mesh, triangle);
    Bounds box = BOUNDS_EMPTY;
    for (int i = 0; i < 3; i++) {
        const Vec3 corner = transform_point(walk->mesh_in_other, triangle->corners[i]);
        box = bounds_union(box, (Bounds){corner, corner});
    }
    return triangles_visit(walk->other->geometry, bounds_grow(box, walk->search->margin), visit_triangle,
                           &(SurfaceWalk){walk->search, walk->other, &piece, !walk->mesh_is_a});
}

// A box of the mesh's tree, in the other's axes.
typedef struct TurnedBox {
    Mat3 axes;
    Vec3 center, half;
    float margin;
} TurnedBox;

static float box_reach(const TurnedBox *box, Vec3 direction)
{
    return vec_dot(vec_abs(mat_apply_transposed(box->axes, direction)), box->half) + box->margin;
}

static bool misses_box(void *context, const Triangle *triangle)
{
    const TurnedBox *box = context;
    const Vec3 normal = triangle_normal(triangle);
    return fabsf(vec_dot(normal, vec_sub(box->center, triangle->corners[0]))) > box_reach(box, normal);
}

static bool convex_nears_box(const Geometry *geometry, const TurnedBox *box)
{
    const Convex convex = convex_of(geometry, (Transform){{0, 0, 0}, QUAT_IDENTITY}),
                 center = convex_of_ball(box->center, 0);
    Separation apart;
    return !gjk_distance(&convex, &center, vec_splat(0), vec_length(box->half) + box->margin, &apart) ||
           apart.gap <= box_reach(box, apart.normal);
}

// The descent asks whether the other surface itself is near, since a terrain's bounds hold the whole of a mesh that
// lies on it.
static bool is_near_other(void *context, Bounds bounds)
{
    const MeshWalk *walk = context;
    const Transform pose = walk->mesh_in_other;
    TurnedBox box = {quat_to_matrix(pose.rotation), transform_point(pose, bounds_center(bounds)), bounds_half(bounds),
                     walk->search->margin};
    if (geometry_is_half_space(walk->other->geometry))
        return box.center.y <= box_reach(&box, (Vec3){0, 1, 0});
    if (geometry_is_convex(walk->other->geometry))
        return convex_nears_box(walk->other->geometry, &box);
    return !triangles_visit(walk->other->geometry, bounds_grow(bounds_transform(bounds, pose), box.margin), misses_box,
                            &box);
}

// `other` is a plane or has triangles, unless `surface` is a mesh.
static bool visit_by_triangle(const PieceSearch *search, const Member *surface, const Member *other, bool surface_is_a)
{
    MeshWalk walk = {search, surface, other, transform_relative(other->pose, surface->pose), surface_is_a};
    if (triangles_have_tree(surface->geometry))
        return triangles_descend(surface->geometry, is_near_other, visit_mesh_triangle, &walk);
    const Transform other_in_surface = transform_relative(surface->pose, other->pose);
    return triangles_visit(surface->geometry,
                           bounds_in(surface->geometry, other->geometry, other_in_surface, search->margin),
                           visit_mesh_triangle, &walk);
}

bool surface_pairs_visit(const PieceSearch *search, const Member *surface, const Member *other, bool surface_is_a)
{
    const Geometry *geometry = surface->geometry;
    if (!geometry_is_convex(other->geometry) ||
        (other->geometry->outer_radius > geometry->outer_radius && triangles_have_tree(geometry))) {
        lower_clearance(search, search->margin);
        return visit_by_triangle(search, surface, other, surface_is_a);
    }
    const Piece piece = whole_piece(other);
    const Bounds box =
        bounds_in(geometry, other->geometry, transform_relative(surface->pose, other->pose), search->margin);
    SurfaceWalk walk = {search, surface, &piece, surface_is_a};
    // With the gap, a body that is high above a terrain is not tested again until it has come down.
    float gap;
    const bool finished = triangles_visit_near(geometry, box, visit_triangle, &walk, &gap);
    lower_clearance(search, search->margin + gap);
    return finished;
}
