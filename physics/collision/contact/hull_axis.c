// Separating axes for polyhedra: the faces of each, and the pairs of edges whose arcs cross on the Gauss map
// (Gregorius, 2013). Edges that are too far from the other hull's best face to hold the contact are never paired.
#include "physics/collision/contact/axis.h"
#include "physics/shapes/quads.h"

#define MAX_EDGE_QUADS ((HULL_MAX_EDGES + 3) / 4)

// A cache is a kind, an index into A and an index into B.
enum { CACHED_FACE_A = 1, CACHED_FACE_B, CACHED_EDGES };

static uint32_t cache_of(uint32_t kind, uint32_t index_a, uint32_t index_b)
{
    return kind << 20 | index_a << 10 | index_b;
}

// The face of `hull` that has all of `other` farthest above it.
static Winner best_face(const Hull *hull, const Hull *other, const Placement *other_in_hull)
{
    const Mat3 *m = &other_in_hull->axes;
    const WideMat3 axes = {wide3_splat(m->x), wide3_splat(m->y), wide3_splat(m->z)};
    const Wide3 position = wide3_splat(other_in_hull->position);
    Leader leader = leader_none();
    for (uint32_t quad = 0; 4 * quad < hull->face_count; quad++) {
        const Wide3 normals = plane_normals(&hull_plane_quads(hull)[quad]);
        const Wide3 turned = wide_mat_apply_transposed(&axes, normals);
        Wide lowest = wide_splat(HUGE_FLOAT);
        if (other->geometry.traits & SHAPE_FILLS_CORE) {
            lowest = -wide3_dot(wide3_abs(turned), wide3_splat(other->geometry.core.upper));
        } else {
            for (uint32_t i = 0; i < other->vertex_count; i++)
                lowest = wide_min(lowest, wide3_dot(turned, wide3_splat(hull_vertices(other)[i])));
        }
        leader_offer(&leader, lowest + (wide3_dot(normals, position) - hull_plane_quads(hull)[quad].offset), quad);
    }
    return leader_winner(leader);
}

// The quads that have edges of interest, and a bit for each such edge.
typedef struct EdgeList {
    uint8_t quads[MAX_EDGE_QUADS + 1], lanes[MAX_EDGE_QUADS + 1];
    uint32_t count;
} EdgeList;

// The edges that dip below a plane.
static void list_edges_below(const Hull *hull, Vec3 normal, float offset, EdgeList *list)
{
    const Wide3 up = wide3_splat(normal);
    uint32_t count = 0;
    for (uint32_t quad = 0; 4 * quad < hull->edge_count; quad++) {
        const EdgeQuad *edges = &hull_edge_quads(hull)[quad];
        const Wide drop = wide_min(wide3_dot(quads_at(edges->along), up), wide_splat(0));
        const uint32_t lanes = mask_lanes(wide_less(wide3_dot(quads_at(edges->tail), up) + drop, wide_splat(offset)));
        list->quads[count] = (uint8_t)quad;
        list->lanes[count] = (uint8_t)lanes;
        count += lanes != 0;
    }
    list->count = count;
}

static void list_edges_near(const Hull *hull, const HullFace *face, const Placement *hull_in_face, float reach,
                            EdgeList *list)
{
    list_edges_below(hull, mat_apply_transposed(hull_in_face->axes, face->normal),
                     face->offset + reach - vec_dot(face->normal, hull_in_face->position), list);
}

// An edge of B in A's axes, with a direction that leads from it into each of its two faces.
typedef struct Blade {
    Vec3 tail, along, into_left, into_right;
} Blade;

typedef struct EdgePair {
    float gap;
    Vec3 normal; // unit, in A's axes
    uint32_t edge_a, edge_b;
} EdgePair;

// The axis is the blend of A's two face normals that is square to the blade, so it stays a true supporting direction of
// both hulls even where the edges are parallel.
static void try_blade(const Hull *hull, const EdgeList *list, const Blade *blade, uint32_t edge_b, EdgePair *best)
{
    const Wide3 along = wide3_splat(blade->along), tail = wide3_splat(blade->tail);
    const Wide3 into_left = wide3_splat(blade->into_left), into_right = wide3_splat(blade->into_right);
    for (uint32_t i = 0; i < list->count; i++) {
        const EdgeQuad *edges = &hull_edge_quads(hull)[list->quads[i]];
        const Wide3 left = quads_at(edges->left), right = quads_at(edges->right);
        const Wide on_left = wide3_dot(left, along), on_right = wide3_dot(right, along);
        const Wide3 axis = wide3_add_scaled(wide3_scale(left, wide_abs(on_right)), right, wide_abs(on_left));
        const Wide rise = wide_min(wide3_dot(axis, into_left), wide3_dot(axis, into_right));
        const Mask crosses = wide_positive(wide_min(-(on_left * on_right), rise));
        if (!(mask_lanes(crosses) & list->lanes[i]))
            continue;
        const Wide length = wide3_length(axis);
        const Wide gaps = wide3_dot(axis, wide3_sub(tail, quads_at(edges->tail))) / length;
        Leader leader = leader_none();
        leader_offer(&leader, wide_select(crosses & wide_positive(length), gaps, leader.score), list->quads[i]);
        const Winner winner = leader_winner(leader);
        if (winner.score > best->gap) {
            const int lane = (int)(winner.index % 4);
            *best =
                (EdgePair){winner.score, vec_scale(wide3_lane(&axis, lane), 1 / length[lane]), winner.index, edge_b};
        }
    }
}

static Blade blade_of(const Hull *hull, uint32_t index, const Placement *placement)
{
    const HullEdge edge = hull_edges(hull)[index];
    const Vec3 tail = hull_vertices(hull)[edge.tail];
    const Vec3 along = mat_apply(placement->axes, vec_sub(hull_vertices(hull)[edge.head], tail));
    return (Blade){vec_add(placement->position, mat_apply(placement->axes, tail)), along,
                   vec_cross(mat_apply(placement->axes, hull_faces(hull)[edge.left].normal), along),
                   vec_cross(along, mat_apply(placement->axes, hull_faces(hull)[edge.right].normal))};
}

static Axis face_axis(const Convex *convex, uint32_t face, float gap)
{
    Axis axis = axis_along(mat_apply(convex->axes, hull_faces(as_hull(convex->geometry))[face].normal), gap);
    axis.face_a = face;
    return axis;
}

static Axis edge_axis(const Convex *a, uint32_t edge_a, const Convex *b, uint32_t edge_b, Vec3 normal, float gap)
{
    Axis axis = axis_along(normal, gap);
    axis.face_a = face_beside(as_hull(a->geometry), edge_a, mat_apply_transposed(a->axes, normal));
    if (b->kind == CONVEX_HULL)
        axis.face_b = face_beside(as_hull(b->geometry), edge_b, mat_apply_transposed(b->axes, vec_negate(normal)));
    return axis;
}

// Two hulls, and the best face of each.
typedef struct HullPair {
    const Hull *a, *b;
    Placement a_in_b, b_in_a;
    Winner face_a, face_b;
} HullPair;

// Whether the other hull's lowest vertex is above or below the face itself, which no axis nearby can then better.
static bool face_holds_contact(const Hull *hull, Winner face, const Hull *other, const Placement *other_in_hull,
                               float size)
{
    if (face.score < -SHALLOW * size)
        return false;
    const Vec3 normal = hull_faces(hull)[face.index].normal;
    const uint32_t lowest = hull_farthest(other, mat_apply_transposed(other_in_hull->axes, vec_negate(normal))).index;
    const Vec3 vertex = vec_add(other_in_hull->position, mat_apply(other_in_hull->axes, hull_vertices(other)[lowest]));
    const Wide3 foot = wide3_splat(vec_add_scaled(vertex, normal, -face.score));
    return hull_face_below(hull, &foot, 1).score <= 1e-5f * size;
}

// The two points of a contact are |gap| apart, so each is no higher than that above any face of the other hull. This
// finds every contact whose |gap| is within `reach`.
static void pair_edges(const HullPair *pair, float reach, EdgePair *best)
{
    EdgeList edges_a, edges_b;
    list_edges_near(pair->a, &hull_faces(pair->b)[pair->face_b.index], &pair->a_in_b, reach, &edges_a);
    list_edges_near(pair->b, &hull_faces(pair->a)[pair->face_a.index], &pair->b_in_a, reach, &edges_b);
    uint16_t blades[4 * MAX_EDGE_QUADS + 1];
    uint32_t count = 0;
    for (uint32_t i = 0; i < edges_b.count; i++) {
        UNROLLED
        for (uint32_t lane = 0; lane < 4; lane++) {
            blades[count] = (uint16_t)(4 * edges_b.quads[i] + lane);
            count += edges_b.lanes[i] >> lane & (blades[count] < pair->b->edge_count);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const Blade blade = blade_of(pair->b, blades[i], &pair->b_in_a);
        try_blade(pair->a, &edges_a, &blade, blades[i], best);
    }
}

Axis hulls_axis(const Convex *a, const Convex *b, float margin, uint32_t *cache)
{
    const float size = pair_size(a, b), bias = 0.5f * AXIS_BIAS * size;
    HullPair pair;
    pair.a = as_hull(a->geometry);
    pair.b = as_hull(b->geometry);
    pair.b_in_a = placement_in(a, b);
    pair.face_a = best_face(pair.a, pair.b, &pair.b_in_a);
    *cache = cache_of(CACHED_FACE_A, pair.face_a.index, 0);
    if (pair.face_a.score > margin)
        return face_axis(a, pair.face_a.index, pair.face_a.score);

    pair.a_in_b = placement_in(b, a);
    pair.face_b = best_face(pair.b, pair.a, &pair.a_in_b);
    const bool b_wins = pair.face_b.score > pair.face_a.score + bias;
    const float face_gap = b_wins ? pair.face_b.score : pair.face_a.score;
    const bool is_settled =
        face_gap > margin || (b_wins ? face_holds_contact(pair.b, pair.face_b, pair.a, &pair.a_in_b, size)
                                     : face_holds_contact(pair.a, pair.face_a, pair.b, &pair.b_in_a, size));
    EdgePair best = {.gap = face_gap + bias, .edge_a = NONE};
    if (!is_settled) {
        const float reach = max_float(margin, SHALLOW * size);
        pair_edges(&pair, reach, &best);
        if (best.gap < -reach)
            pair_edges(&pair, -best.gap, &best);
    }
    if (best.edge_a != NONE) {
        *cache = cache_of(CACHED_EDGES, best.edge_a, best.edge_b);
        return edge_axis(a, best.edge_a, b, best.edge_b, mat_apply(a->axes, best.normal), best.gap);
    }
    if (!b_wins)
        return face_axis(a, pair.face_a.index, pair.face_a.score);
    *cache = cache_of(CACHED_FACE_B, 0, pair.face_b.index);
    return axis_flip(face_axis(b, pair.face_b.index, pair.face_b.score));
}

static Axis measured_face_axis(const Convex *convex, uint32_t face, const Convex *other)
{
    Axis axis = face_axis(convex, face, 0);
    axis.gap = -convex_extent(other, vec_negate(axis.normal)) -
               (hull_faces(as_hull(convex->geometry))[face].offset + vec_dot(convex->position, axis.normal));
    return axis;
}

// Turns the axis to a face of `convex` that looks along it, if the gap is about as wide there.
static bool take_face(const Convex *convex, uint32_t face, const Convex *other, float sign, Axis *axis)
{
    const Vec3 normal = mat_apply(convex->axes, hull_faces(as_hull(convex->geometry))[face].normal);
    const Vec3 along = vec_scale(normal, sign);
    if (vec_dot(along, axis->normal) < MERGE_COSINE)
        return false;
    const float gap = same_direction(along, axis->normal) ? axis->gap : measured_face_axis(convex, face, other).gap;
    if (gap < axis->gap - 0.5f * AXIS_BIAS * pair_size(convex, other))
        return false;
    axis->normal = along;
    axis->gap = gap;
    return true;
}

// Between flush faces, vertices and edges take turns at being nearest, and the normal would tremble with them.
void hulls_prefer_face(const Convex *a, const Convex *b, Axis *axis)
{
    axis->face_a = leading_face(as_hull(a->geometry), mat_apply_transposed(a->axes, axis->normal));
    axis->face_b = leading_face(as_hull(b->geometry), mat_apply_transposed(b->axes, vec_negate(axis->normal)));
    if (!take_face(a, axis->face_a, b, 1, axis))
        take_face(b, axis->face_b, a, -1, axis);
}

static Vec3 edge_direction(const Convex *convex, uint32_t index)
{
    const Hull *hull = as_hull(convex->geometry);
    const HullEdge edge = hull_edges(hull)[index];
    return mat_apply(convex->axes, vec_sub(hull_vertices(hull)[edge.head], hull_vertices(hull)[edge.tail]));
}

bool hulls_cached_axis(const Convex *a, const Convex *b, uint32_t cache, Axis *axis)
{
    const Hull *hull_a = as_hull(a->geometry), *hull_b = as_hull(b->geometry);
    const uint32_t kind = cache >> 20, index_a = cache >> 10 & 1023, index_b = cache & 1023;
    if (kind == CACHED_FACE_A && index_a < hull_a->face_count) {
        *axis = measured_face_axis(a, index_a, b);
        return true;
    }
    if (kind == CACHED_FACE_B && index_b < hull_b->face_count) {
        *axis = axis_flip(measured_face_axis(b, index_b, a));
        return true;
    }
    if (kind != CACHED_EDGES || index_a >= hull_a->edge_count || index_b >= hull_b->edge_count)
        return false;

    Vec3 normal = vec_normalize_or(vec_cross(edge_direction(a, index_a), edge_direction(b, index_b)), a->axes.y);
    const Vec3 outward =
        vec_sub(hull_vertices(hull_a)[hull_edges(hull_a)[index_a].tail], a->geometry->unit_mass.center);
    normal = vec_scale(normal, copysignf(1, vec_dot(normal, mat_apply(a->axes, outward))));
    *axis = edge_axis(a, index_a, b, index_b, normal, gap_along(a, b, normal));
    return true;
}

Axis triangle_hull_axis(const Convex *triangle, const Convex *convex, float margin)
{
    const Hull *hull = as_hull(convex->geometry);
    const Vec3 corners[3] = {convex_localize(convex, triangle->corners[0]),
                             convex_localize(convex, triangle->corners[1]),
                             convex_localize(convex, triangle->corners[2])};
    const Wide3 spread[3] = {wide3_splat(corners[0]), wide3_splat(corners[1]), wide3_splat(corners[2])};
    const Winner face = hull_face_below(hull, spread, 3);
    if (face.score > margin)
        return axis_flip(face_axis(convex, face.index, face.score));

    Axis axis = axis_along(triangle->normal, gap_along(triangle, convex, triangle->normal));
    const float bias = AXIS_BIAS * convex_size(convex);
    if (face.score > axis.gap + bias)
        axis = axis_flip(face_axis(convex, face.index, face.score));

    EdgeList edges;
    const Vec3 up = mat_apply_transposed(convex->axes, triangle->normal);
    list_edges_below(hull, up, vec_dot(up, corners[0]) + max_float(-axis.gap, margin) + bias, &edges);
    EdgePair best = {.gap = axis.gap + bias, .edge_a = NONE};
    for (uint32_t i = 0; i < 3; i++) {
        const Vec3 along = vec_sub(corners[(i + 1) % 3], corners[i]), inward = vec_cross(up, along);
        try_blade(hull, &edges, &(Blade){corners[i], along, inward, inward}, i, &best);
    }
    if (best.edge_a == NONE)
        return axis;
    return axis_flip(edge_axis(convex, best.edge_a, triangle, 0, mat_apply(convex->axes, best.normal), best.gap));
}
