// Walks compounds, meshes and height fields down to pairs of convex pieces.
#include "physics/collision/contact/pieces.h"

#include "physics/collision/shapes/compound.h"
#include "physics/collision/shapes/mesh.h"
#include "physics/collision/shapes/plane.h"

static bool has_triangles(const Geometry *geometry)
{
    return geometry->kind == GEOMETRY_MESH || geometry->kind == GEOMETRY_HEIGHT_FIELD;
}

// The part of `frame`'s own bounds that `geometry` can come within `margin` of. `pose` is in the axes of `frame`.
static Bounds bounds_in(const Geometry *frame, const Geometry *geometry, Transform pose, float margin)
{
    if (geometry->core.lower.y <= -PLANE_REACH / 2)
        return bounds_grow(frame->core, frame->rounding); // turning a box that large would round away its top
    const Bounds box = bounds_grow(bounds_transform(geometry->core, pose), geometry->rounding + margin);
    if (!geometry_is_convex(geometry))
        return box;
    const Bounds ball =
        bounds_around(transform_point(pose, geometry->unit_mass.center), vec_splat(geometry->outer_radius + margin));
    return (Bounds){vec_max(box.lower, ball.lower), vec_min(box.upper, ball.upper)};
}

static Vec3 member_place(const Member *member, Vec3 local)
{
    return vec_add(member->pose.position, mat_apply(member->axes, local));
}

// The normal comes from the member's own coordinates, in which a flat floor is exactly flat.
static Piece triangle_piece(const Member *member, const Triangle *triangle)
{
    const Vec3 *c = triangle->corners;
    return (Piece){{.kind = CONVEX_TRIANGLE,
                    .corners = {member_place(member, c[0]), member_place(member, c[1]), member_place(member, c[2])},
                    .normal = mat_apply(member->axes, triangle_normal(triangle))},
                   member,
                   triangle};
}

static Piece whole_piece(const Member *member)
{
    return (Piece){convex_of(member->geometry, member->pose), member, NULL};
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

// The triangles of one surface against a plane or another surface.
typedef struct MeshWalk {
    const PieceSearch *search;
    const Member *mesh, *other;
    Transform mesh_in_other;
    bool mesh_is_a;
} MeshWalk;

static bool visit_mesh_triangle(void *context, const Triangle *triangle)
{
    const MeshWalk *walk = context;
    const Piece piece = triangle_piece(walk->mesh, triangle);
    if (walk->other->geometry->kind == GEOMETRY_PLANE) {
        const Piece plane = whole_piece(walk->other);
        return visit_triangle(&(SurfaceWalk){walk->search, walk->mesh, &plane, walk->mesh_is_a}, triangle);
    }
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

static bool is_near_other(const MeshWalk *walk, Bounds bounds)
{
    const Transform pose = walk->mesh_in_other;
    TurnedBox box = {quat_to_matrix(pose.rotation), transform_point(pose, bounds_center(bounds)), bounds_half(bounds),
                     walk->search->margin};
    if (walk->other->geometry->kind == GEOMETRY_PLANE)
        return box.center.y <= box_reach(&box, (Vec3){0, 1, 0});
    return !triangles_visit(walk->other->geometry, bounds_grow(bounds_transform(bounds, pose), box.margin), misses_box,
                            &box);
}

static Bounds lane_bounds(const BvhNode *node, int lane)
{
    return (Bounds){{node->lower[0][lane], node->lower[1][lane], node->lower[2][lane]},
                    {node->upper[0][lane], node->upper[1][lane], node->upper[2][lane]}};
}

// Descends only where the other surface itself is near, since a terrain's bounds hold the whole of a mesh that lies on
// it.
static bool walk_mesh(MeshWalk *walk)
{
    const Mesh *mesh = as_mesh(walk->mesh->geometry);
    uint32_t stack[BVH_STACK_SIZE], depth = 0;
    stack[depth++] = 0;
    while (depth) {
        const BvhNode *node = &mesh->tree.nodes[stack[--depth]];
        for (int lane = 0; lane < 4 && node->child[lane] != NONE; lane++) {
            if (!is_near_other(walk, lane_bounds(node, lane)))
                continue;
            if (!node->count[lane])
                stack[depth++] = node->child[lane];
            for (uint32_t i = 0; i < node->count[lane]; i++) {
                const Triangle triangle = mesh_triangle(mesh, node->child[lane] + i);
                if (!visit_mesh_triangle(walk, &triangle))
                    return false;
            }
        }
    }
    return true;
}

// Neither member is convex, and at least one has triangles. A mesh is walked before a height field, and B before A.
static bool visit_surfaces(const PieceSearch *search, const Member *a, const Member *b)
{
    const bool walks_a = b->geometry->kind == GEOMETRY_PLANE ||
                         (a->geometry->kind == GEOMETRY_MESH && b->geometry->kind != GEOMETRY_MESH);
    const Member *mesh = walks_a ? a : b, *other = walks_a ? b : a;
    MeshWalk walk = {search, mesh, other, transform_relative(other->pose, mesh->pose), walks_a};
    if (mesh->geometry->kind == GEOMETRY_MESH)
        return walk_mesh(&walk);
    const Bounds box =
        bounds_in(mesh->geometry, other->geometry, transform_relative(mesh->pose, other->pose), search->margin);
    return triangles_visit(mesh->geometry, box, visit_mesh_triangle, &walk);
}

static bool visit_members(const PieceSearch *search, const Member *a, const Member *b)
{
    if (search->visit_members && !search->visit_members(search->context, a, b))
        return false;
    if (!has_triangles(a->geometry) && !has_triangles(b->geometry)) {
        if (a->geometry->kind == GEOMETRY_PLANE && b->geometry->kind == GEOMETRY_PLANE)
            return true;
        const Piece piece_a = whole_piece(a), piece_b = whole_piece(b);
        return search->visit(search->context, &piece_a, &piece_b);
    }
    if (!geometry_is_convex(a->geometry) && !geometry_is_convex(b->geometry))
        return visit_surfaces(search, a, b);

    const bool surface_is_a = has_triangles(a->geometry);
    const Member *surface = surface_is_a ? a : b, *convex = surface_is_a ? b : a;
    const Piece piece = whole_piece(convex);
    const Bounds box =
        bounds_in(surface->geometry, convex->geometry, transform_relative(surface->pose, convex->pose), search->margin);
    return triangles_visit(surface->geometry, box, visit_triangle,
                           &(SurfaceWalk){search, surface, &piece, surface_is_a});
}

static Member member_of(const Geometry *geometry, Transform pose, uint32_t part)
{
    return (Member){geometry, pose, quat_to_matrix(pose.rotation), part};
}

// One member of A against the parts of B.
typedef struct PartWalk {
    const PieceSearch *search;
    const Member *member;
    const Filter *filter;
} PartWalk;

static bool visit_part_of_b(void *context, const Part *part, uint32_t index)
{
    const PartWalk *walk = context;
    const Collider *b = walk->search->b;
    if (part->sensor || !filters_collide(walk->filter, part_filter(part, b->filter)))
        return true;
    const Member member = member_of(part->geometry, transform_mul(b->pose, part->pose), index);
    return visit_members(walk->search, walk->member, &member);
}

static bool visit_member_of_a(const PieceSearch *search, const Member *member, const Filter *filter)
{
    const Collider *b = search->b;
    if (b->geometry->kind == GEOMETRY_COMPOUND) {
        const Bounds box =
            bounds_in(b->geometry, member->geometry, transform_relative(b->pose, member->pose), search->margin);
        return parts_visit(as_compound(b->geometry), box, visit_part_of_b, &(PartWalk){search, member, filter});
    }
    if (member->part != NONE && !filters_collide(filter, b->filter))
        return true;
    const Member whole = member_of(b->geometry, b->pose, NONE);
    return visit_members(search, member, &whole);
}

static bool visit_part_of_a(void *context, const Part *part, uint32_t index)
{
    const PieceSearch *search = context;
    if (search->parts_of_a != ALL_PARTS && part->sensor != (search->parts_of_a == SENSOR_PARTS))
        return true;
    const Member member = member_of(part->geometry, transform_mul(search->a->pose, part->pose), index);
    return visit_member_of_a(search, &member, part_filter(part, search->a->filter));
}

bool piece_pairs_visit(const PieceSearch *search)
{
    const Collider *a = search->a, *b = search->b;
    if (a->geometry->kind == GEOMETRY_COMPOUND) {
        const Bounds box = bounds_in(a->geometry, b->geometry, transform_relative(a->pose, b->pose), search->margin);
        return parts_visit(as_compound(a->geometry), box, visit_part_of_a, (void *)search);
    }
    const Member whole = member_of(a->geometry, a->pose, NONE);
    return search->parts_of_a == SENSOR_PARTS || visit_member_of_a(search, &whole, a->filter);
}
