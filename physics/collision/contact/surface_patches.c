// The triangles near the piece are culled, given their axes, sorted into clusters and clipped, MAX_NEAR at a time.
// Nothing is kept from one test to the next.
#include "physics/collision/contact/surface_patches.h"

#include "physics/base/bit_set.h"
#include "physics/collision/contact/clusters.h"
#include "physics/collision/contact/gather.h"
#include "physics/collision/contact/manifold.h"
#include "physics/collision/contact/surface_walk.h"
#include "physics/collision/reach.h"
#include "physics/shapes/quad_vectors.h"

_Static_assert(PACKED_BATCH <= MAX_NEAR, "a batch is culled at once");

typedef struct SurfacePair {
    Touches *touches;
    const TriangleKernels *kernels;
    const Member *surface;
    Piece piece;
    bool surface_is_a;
    SurfaceTest test;
    NearTriangles near;
} SurfacePair;

// A point far behind a triangle may have gone round its surface and not through it, which only a full search can tell.
// Returns the triangles that it has dealt with.
static TriangleBits search_deep_triangles(SurfacePair *pair, TriangleBits triangles)
{
    const float margin = pair->test.margin + vec_length(pair->test.move);
    TriangleBits searched = 0;
    while (triangles) {
        const uint32_t index = take_bit(&triangles);
        if (pair->near.gap.at[index] >= pair->test.deepest)
            continue;
        const Triangle triangle = triangle_unpack(&pair->near.packed[index]);
        const Piece piece = triangle_piece(pair->surface, &triangle);
        gather_pieces(pair->touches, pair->surface_is_a ? &piece : &pair->piece,
                      pair->surface_is_a ? &pair->piece : &piece, margin);
        searched |= (TriangleBits)1 << index;
    }
    return searched;
}

// From the piece's axes to those of the test, in which points are on B.
static void place_patch(const SurfacePair *pair, Patch *patch)
{
    const Convex *convex = &pair->piece.convex;
    const Vec3 normal = mat_apply(convex->axes, patch->normal);
    patch->normal = pair->surface_is_a ? normal : vec_negate(normal);
    for (uint32_t i = 0; i < patch->count; i++) {
        patch->points[i] = convex_place(convex, patch->points[i]);
        if (!pair->surface_is_a) {
            patch->points[i] = vec_add_scaled(patch->points[i], normal, -patch->separations[i]);
            patch->ids[i] |= ID_OF_A;
        }
    }
}

static void add_touch(SurfacePair *pair, const Cluster *cluster, SurfaceSpots *spots)
{
    const NearTriangles *near = &pair->near;
    const Convex *convex = &pair->piece.convex;
    Touch *touch = touches_next(pair->touches);
    Patch *patch = &touch->patch;
    patch->normal = cluster->normal;
    reduce_surface_spots(spots, pair->test.size, patch);
    place_patch(pair, patch);

    Convex *triangle = pair->surface_is_a ? &touch->a : &touch->b;
    *triangle = (Convex){.kind = CONVEX_TRIANGLE};
    triangle->normal = mat_apply(convex->axes, column_at(&near->normal, cluster->leader));
    for (int i = 0; i < 3; i++)
        triangle->corners[i] = convex_place(convex, column_at(&near->corners[i], cluster->leader));
    if (vec_dot(vec_cross(vec_sub(triangle->corners[1], triangle->corners[0]),
                          vec_sub(triangle->corners[2], triangle->corners[0])),
                triangle->normal) < 0)
        triangle->normal = vec_negate(triangle->normal);
    *(pair->surface_is_a ? &touch->b : &touch->a) = *convex;

    const Feature on_surface = {pair->surface->part, near->packed[cluster->leader].index};
    patch->feature_a = pair->surface_is_a ? on_surface : piece_feature(&pair->piece);
    patch->feature_b = pair->surface_is_a ? piece_feature(&pair->piece) : on_surface;
    touch->axis = axis_along(patch->normal, near->gap.at[cluster->leader]);
    touch->kind = cluster->exact ? TOUCH_TRUE : TOUCH_INNER;
    touch->margin = pair->touches->test->margin;
    touches_commit(pair->touches);
}

// Returns the triangles that it has dealt with: all of the cluster's, or else the deep ones.
static TriangleBits settle_cluster(SurfacePair *pair, const Cluster *cluster, SurfaceSpots *spots)
{
    const bool is_in_doubt = spots->least_gap < pair->test.deepest && !(cluster->exact & pair->near.pierced);
    const TriangleBits deep = is_in_doubt ? search_deep_triangles(pair, cluster->triangles) : 0;
    if (deep)
        return deep;
    if (spots->count)
        add_touch(pair, cluster, spots);
    return cluster->triangles;
}

// Triangles that no exact one has claimed seldom have spots. Where they do, the nearest gives the normal.
static TriangleBits settle_stragglers(SurfacePair *pair, TriangleBits open, SurfaceSpots *spots)
{
    const NearTriangles *near = &pair->near;
    Cluster cluster = cluster_around(near, open, take_bit(&(TriangleBits){open}));
    find_cluster_spots(pair->kernels, &pair->test, near, &cluster, spots);
    if (vec_dot(column_at(&near->axis, spots->nearest_triangle), cluster.normal) < MERGE_COSINE) {
        cluster = cluster_around(near, open, spots->nearest_triangle);
        find_cluster_spots(pair->kernels, &pair->test, near, &cluster, spots);
    }
    return settle_cluster(pair, &cluster, spots);
}

static void settle_triangles(SurfacePair *pair, TriangleBits open)
{
    SurfaceSpots spots;
    while (open & pair->near.exact) {
        Cluster clusters[MAX_CLUSTERS];
        const uint32_t count = cluster_exact_triangles(&pair->near, open, pair->test.size, clusters);
        for (uint32_t i = 0; i < count; i++) {
            find_cluster_spots(pair->kernels, &pair->test, &pair->near, &clusters[i], &spots);
            open &= ~settle_cluster(pair, &clusters[i], &spots);
        }
    }
    while (open)
        open &= ~settle_stragglers(pair, open, &spots);
}

static TriangleBits of_first_material(const NearTriangles *near, TriangleBits open)
{
    const uint32_t material = near->packed[take_bit(&(TriangleBits){open})].material;
    TriangleBits same = 0;
    for (uint32_t i = 0; i < near->count; i++)
        same |= (TriangleBits)(near->packed[i].material == material) << i;
    return open & same;
}

static void settle_near_triangles(SurfacePair *pair)
{
    NearTriangles *near = &pair->near;
    pair->kernels->find_axes(&pair->test, near);
    pair->test.has_materials = geometry_material(pair->surface->geometry, (Feature){NONE, near->packed[0].index}, NULL);
    for (TriangleBits open = near->within_margin; open;) {
        const TriangleBits alike = pair->test.has_materials ? of_first_material(near, open) : open;
        settle_triangles(pair, alike);
        open &= ~alike;
    }
    near->count = 0;
}

static void take_triangles(void *context, const PackedTriangle *triangles, uint32_t count)
{
    SurfacePair *pair = context;
    NearTriangles *near = &pair->near;
    pair->touches->test->pieces_tested += count;
    pair->touches->test->triangles_tested += count;
    for (TriangleBits kept = pair->kernels->cull(&pair->test, triangles, count); kept;) {
        near->packed[near->count++] = triangles[take_bit(&kept)];
        if (near->count == MAX_NEAR)
            settle_near_triangles(pair);
    }
}

// All that the piece can come within its margin of, in the surface's axes. It is turned by `axes`, is at `position`,
// and makes `move` in its own axes.
ALWAYS_INLINE void find_path(const SurfaceTest *test, const QuadMat3 *axes, Wide position, Wide move, OrientedBox *path)
{
    const Geometry *convex = test->convex;
    const Wide lower = quad_at(&convex->core.lower), upper = quad_at(&convex->core.upper), zero = wide_splat(0);
    const Wide middle = 0.5f * (lower + upper), half = 0.5f * (upper - lower);
    const QuadMat3 spread = quad_mat_abs(axes);
    const Wide center = position + quad_mat_apply(axes, middle), way = quad_mat_apply(axes, move);
    const Wide box = quad_mat_apply(&spread, half) + convex->rounding;
    const Wide ball = position + quad_mat_apply(axes, quad_at(&convex->unit_mass.center));
    quad_mat_store(&path->axes, axes);
    quad_store(&path->center, center + 0.5f * way);
    quad_store(&path->half, half + 0.5f * wide_abs(move) + (convex->rounding + test->margin));
    quad_store(&path->bounds.lower,
               wide_max(center - box, ball - convex->outer_radius) - test->margin + wide_min(way, zero));
    path->bounds.upper =
        vec_of_quad(wide_min(center + box, ball + convex->outer_radius) + test->margin + wide_max(way, zero));
}

ALWAYS_INLINE void place_piece(SurfacePair *pair, const Member *convex, OrientedBox *path)
{
    const Member *surface = pair->surface;
    SurfaceTest *test = &pair->test;
    const QuadMat3 of_surface = quad_mat_at(&surface->axes), of_piece = quad_mat_at(&convex->axes);
    const QuadMat3 to_surface = quad_mat_transposed(&of_surface), to_piece = quad_mat_transposed(&of_piece);
    const QuadMat3 axes = {quad_mat_apply(&to_surface, of_piece.x), quad_mat_apply(&to_surface, of_piece.y),
                           quad_mat_apply(&to_surface, of_piece.z)};
    const Wide place = quad_at(&convex->pose.position);
    const Wide position = quad_mat_apply(&to_surface, place - quad_at(&surface->pose.position));

    // A solid of revolution comes no nearer to anything by turning about its own axis.
    const PairMotion *motion = &pair->touches->test->motion;
    const Bounds *core = &convex->geometry->core;
    const Wide lower = quad_at(&core->lower), upper = quad_at(&core->upper), turn = quad_at(&motion->turn);
    const Wide center = place + quad_mat_apply(&of_piece, 0.5f * (lower + upper));
    const Wide move = (quad_at(&motion->move) + quad_cross(turn, center)) * (pair->surface_is_a ? 1.0f : -1.0f);
    const Wide own_turn = quad_mat_apply(&to_piece, turn) * (Wide){1, convex->geometry->form == CONVEX_HULL, 1, 0};
    const Reach reach = reach_within(pair->touches->test, vec_of_quad(quad_mat_apply(&to_piece, move)),
                                     swing_of_box(vec_of_quad(0.5f * (upper - lower)), vec_of_quad(own_turn)));
    quad_mat_store(&test->axes, &axes);
    test->position = vec_of_quad(position);
    test->move = reach.move;
    test->margin = reach.margin;
    find_path(test, &axes, position, quad_of_vec(reach.move), path);
}

void gather_surface(Touches *touches, const Member *surface, const Member *convex, bool surface_is_a)
{
    SurfacePair pair; // large, so it is not cleared
    pair.touches = touches;
    pair.kernels = touches->kernels->triangles;
    pair.surface = surface;
    set_whole_piece(&pair.piece, convex);
    pair.surface_is_a = surface_is_a;
    pair.near.count = 0;
    SurfaceTest *test = &pair.test;
    test->convex = convex->geometry;
    test->rounding = pair.piece.convex.rounding;
    test->size = convex_size(&pair.piece.convex);
    test->deepest = -SURFACE_DEPTH * test->size;
    test->one_sided = triangles_one_sided(surface->geometry);
    test->has_materials = false;
    test->clearance = touches->clearance;
    OrientedBox path;
    place_piece(&pair, convex, &path);
    // A clearance that the next step uses up is not worth measuring.
    const PairTest *whole = touches->test;
    const bool measure = !whole->touched && touches->clearance > whole->margin + whole->motion.lead;
    const float beyond = triangles_gather_and_measure(surface->geometry, &path, measure, take_triangles, &pair, NULL);
    if (pair.near.count)
        settle_near_triangles(&pair);
    touches->clearance = min_float(touches->clearance, min_float(test->clearance, test->margin + beyond));
}
