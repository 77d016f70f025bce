// Finds the triangles of a mesh or a height field that are near another geometry.
#include "physics/collision/contact/surface_walk.h"

#include "physics/collision/contact/gjk.h"
#include "physics/collision/contact/quads.h"
#include "physics/shapes/mesh.h"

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

// How far each of four boxes is from `box`, along the axis where that is farthest.
ALWAYS_INLINE Wide box_gaps(Wide3 lower, Wide3 upper, const Wide3 box[2])
{
    const Wide3 gaps = wide3_max(wide3_sub(lower, box[1]), wide3_sub(box[0], upper));
    return wide_max(wide_max(gaps.x, gaps.y), gaps.z);
}

// Returns a bit for each lane that overlaps, and keeps the least gap of the others.
ALWAYS_INLINE uint32_t overlapping_lanes(Wide gaps, Wide *least_gap)
{
    const Mask apart = wide_positive(gaps);
    *least_gap = wide_min(*least_gap, wide_select(apart, gaps, *least_gap));
    return mask_lanes(apart) ^ 15;
}

_Static_assert(MESH_LEAF_SIZE <= 4, "a leaf's triangles are tested as one quad");

static Wide leaf_gaps(const Mesh *mesh, uint32_t first, uint32_t count, const Wide3 box[2])
{
    Wide3 corners[3];
    UNROLLED
    for (int corner = 0; corner < 3; corner++) {
        Vec3 points[4];
        UNROLLED
        for (uint32_t lane = 0; lane < 4; lane++)
            points[lane] = mesh->vertices[mesh->triangles[first + min_u32(lane, count - 1)].vertices[corner]];
        corners[corner] = quad_of_points(points[0], points[1], points[2], points[3]);
    }
    return box_gaps(wide3_min(wide3_min(corners[0], corners[1]), corners[2]),
                    wide3_max(wide3_max(corners[0], corners[1]), corners[2]), box);
}

// As triangles_visit(), but the boxes that it passes over also tell how far off the mesh is. So a body that is high
// above a terrain is not tested again until it has come down.
static bool visit_mesh_in_box(SurfaceWalk *walk, Bounds bounds)
{
    const Mesh *mesh = as_mesh(walk->surface->geometry);
    const Wide3 box[2] = {wide3_splat(bounds.lower), wide3_splat(bounds.upper)};
    Wide least_gap = wide_splat(HUGE_FLOAT);
    uint32_t stack[BVH_STACK_SIZE], depth = 0;
    stack[depth++] = 0;
    while (depth) {
        const BvhNode *node = &mesh->tree.nodes[stack[--depth]];
        const Wide gaps = box_gaps(quads_at(node->lower), quads_at(node->upper), box);
        for (uint32_t lanes = overlapping_lanes(gaps, &least_gap); lanes; lanes &= lanes - 1) {
            const uint32_t first = node->child[__builtin_ctz(lanes)], count = node->count[__builtin_ctz(lanes)];
            if (!count) {
                __builtin_prefetch(&mesh->tree.nodes[first]);
                __builtin_prefetch(mesh->tree.nodes[first].child);
                stack[depth++] = first;
                continue;
            }
            uint32_t near = overlapping_lanes(leaf_gaps(mesh, first, count, box), &least_gap) & ((1U << count) - 1);
            for (; near; near &= near - 1) {
                const Triangle triangle = mesh_triangle(mesh, first + (uint32_t)__builtin_ctz(near));
                if (!visit_triangle(walk, &triangle))
                    return false;
            }
        }
    }
    lower_clearance(walk->search, walk->search->margin - largest_everywhere(-least_gap)[0]);
    return true;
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
    if (!has_triangles(walk->other->geometry)) {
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

static bool is_near_other(const MeshWalk *walk, Bounds bounds)
{
    const Transform pose = walk->mesh_in_other;
    TurnedBox box = {quat_to_matrix(pose.rotation), transform_point(pose, bounds_center(bounds)), bounds_half(bounds),
                     walk->search->margin};
    if (walk->other->geometry->kind == GEOMETRY_PLANE)
        return box.center.y <= box_reach(&box, (Vec3){0, 1, 0});
    if (geometry_is_convex(walk->other->geometry))
        return convex_nears_box(walk->other->geometry, &box);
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

// `other` is a plane or has triangles, unless `surface` is a mesh.
static bool visit_by_triangle(const PieceSearch *search, const Member *surface, const Member *other, bool surface_is_a)
{
    MeshWalk walk = {search, surface, other, transform_relative(other->pose, surface->pose), surface_is_a};
    if (surface->geometry->kind == GEOMETRY_MESH)
        return walk_mesh(&walk);
    const Transform other_in_surface = transform_relative(surface->pose, other->pose);
    return triangles_visit(surface->geometry,
                           bounds_in(surface->geometry, other->geometry, other_in_surface, search->margin),
                           visit_mesh_triangle, &walk);
}

bool surface_pairs_visit(const PieceSearch *search, const Member *surface, const Member *other, bool surface_is_a)
{
    const Geometry *geometry = surface->geometry;
    const bool is_mesh = geometry->kind == GEOMETRY_MESH;
    if (!geometry_is_convex(other->geometry) || (is_mesh && other->geometry->outer_radius > geometry->outer_radius)) {
        lower_clearance(search, search->margin);
        return visit_by_triangle(search, surface, other, surface_is_a);
    }
    const Piece piece = whole_piece(other);
    const Bounds box =
        bounds_in(geometry, other->geometry, transform_relative(surface->pose, other->pose), search->margin);
    SurfaceWalk walk = {search, surface, &piece, surface_is_a};
    if (is_mesh)
        return visit_mesh_in_box(&walk, box);
    lower_clearance(search, search->margin);
    return triangles_visit(geometry, box, visit_triangle, &walk);
}
