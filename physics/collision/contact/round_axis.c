// The nearest points of a sphere or a capsule and a polyhedron or a triangle: over a face, or else on one of the edges.
#include "physics/collision/contact/axis.h"
#include "physics/shapes/quads.h"

// The core runs from `start` to start + along.
typedef struct Core {
    Vec3 start, along;
} Core;

static Core core_of(const Convex *round)
{
    if (round->kind == CONVEX_POINT)
        return (Core){round->position, {0, 0, 0}};
    const Vec3 half = vec_scale(round->axes.y, round->geometry->core.upper.y);
    return (Core){vec_sub(round->position, half), vec_scale(half, 2)};
}

// From each of four edges to the core.
typedef struct Reach {
    Wide3 offset;
    Wide share; // how far along the core it ends, from 0 to 1
} Reach;

ALWAYS_INLINE Wide clamp_share(Wide share)
{
    return wide_clamp(share, wide_splat(0), wide_splat(1));
}

ALWAYS_INLINE Reach reach_point(const EdgeQuad *edges, Wide3 point)
{
    const Wide3 edge = quads_at(edges->along), offset = wide3_sub(point, quads_at(edges->tail));
    const Wide on_edge = clamp_share(wide3_dot(offset, edge) * edges->inverse_length_squared);
    return (Reach){wide3_add_scaled(offset, edge, -on_edge), wide_splat(0)};
}

ALWAYS_INLINE Reach reach_segment(const EdgeQuad *edges, Wide3 start, Wide3 along, float length_squared)
{
    const Wide3 edge = quads_at(edges->along), offset = wide3_sub(start, quads_at(edges->tail));
    const Wide both = wide3_dot(edge, along), behind = wide3_dot(offset, along);
    const Wide slope = both * edges->inverse_length_squared;
    const Wide foot = wide3_dot(offset, edge) * edges->inverse_length_squared;
    const Wide skew = wide_max(length_squared - slope * both, wide_splat(1e-7f * length_squared));
    const Wide crossing = clamp_share((foot * length_squared - slope * behind) / skew);
    const Wide share = clamp_share((crossing * both - behind) * (1 / length_squared));
    return (Reach){wide3_add_scaled(wide3_add_scaled(offset, along, share), edge, -clamp_share(foot + share * slope)),
                   share};
}

typedef struct NearestEdge {
    uint32_t index;
    Vec3 normal, on_core;
    float distance;
} NearestEdge;

static NearestEdge nearest_edge(const EdgeQuad *edges, uint32_t edge_count, Core core)
{
    const Wide3 start = wide3_splat(core.start), along = wide3_splat(core.along);
    const float length_squared = vec_length_squared(core.along);
    Leader leader = leader_none();
    for (uint32_t quad = 0; 4 * quad < edge_count && edge_count > 4; quad++) {
        const Reach reach = length_squared > 0 ? reach_segment(&edges[quad], start, along, length_squared)
                                               : reach_point(&edges[quad], start);
        leader_offer(&leader, -wide3_dot(reach.offset, reach.offset), quad);
    }
    const uint32_t quad = leader_winner(leader).index / 4;
    const Reach reach = length_squared > 0 ? reach_segment(&edges[quad], start, along, length_squared)
                                           : reach_point(&edges[quad], start);
    const Winner winner =
        leader_winner((Leader){-wide3_dot(reach.offset, reach.offset), wide_splat_int((int32_t)quad)});
    const int lane = (int)(winner.index % 4);
    const float distance = sqrtf(-winner.score);
    return (NearestEdge){winner.index, vec_scale(wide3_lane(&reach.offset, lane), inverse_or_zero(distance)),
                         vec_add_scaled(core.start, core.along, reach.share[lane]), distance};
}

static Axis axis_to_core(Vec3 normal, float distance, Vec3 on_core, float radius, uint32_t face)
{
    return (Axis){normal, distance - radius, face, NONE, vec_add_scaled(on_core, normal, -radius), true};
}

// Whether the point `height` above a face's plane is above the face itself.
static bool stands_over(const Hull *hull, const HullFace *face, Vec3 point, float height)
{
    const Wide3 foot = wide3_splat(vec_add_scaled(point, face->normal, -height));
    const float noise = 4 * FLOAT_ROUNDING * (vec_dot(vec_abs(point), vec_abs(face->normal)) + fabsf(face->offset));
    return hull_face_below(hull, &foot, 1).score <= noise;
}

// By how much the hull reaches past an edge's nearest point. Only the nearest edge of all has nothing in front of it.
static float overhang(const Hull *hull, const NearestEdge *edge)
{
    return hull_extent(hull, edge->normal) - (vec_dot(edge->normal, edge->on_core) - edge->distance);
}

static Axis axis_from_edge(const Convex *convex, const NearestEdge *edge, uint32_t index, float radius)
{
    return axis_to_core(mat_apply(convex->axes, edge->normal), edge->distance, convex_place(convex, edge->on_core),
                        radius, face_beside(as_hull(convex->geometry), index, edge->normal));
}

bool hull_round_axis(const Convex *convex, const Convex *round, float margin, uint32_t *cache, Axis *axis)
{
    const Hull *hull = as_hull(convex->geometry);
    const Core placed = core_of(round);
    const Core core = {convex_localize(convex, placed.start), mat_apply_transposed(convex->axes, placed.along)};
    const float least_distance = 1e-3f * round->rounding;

    // The cache is one more than the quad that held the nearest edge.
    const uint32_t quad = *cache - 1;
    if (quad < divide_up(hull->edge_count, 4)) {
        const NearestEdge edge = nearest_edge(&hull_edge_quads(hull)[quad], 4, core);
        if (edge.distance >= least_distance && overhang(hull, &edge) <= 1e-5f * convex_size(convex)) {
            *axis = axis_from_edge(convex, &edge, 4 * quad + edge.index, round->rounding);
            return true;
        }
    }

    *cache = 0;
    const Wide3 ends[2] = {wide3_splat(core.start), wide3_splat(vec_add(core.start, core.along))};
    const bool is_point = round->kind == CONVEX_POINT;
    const Winner top = is_point ? hull_face_below(hull, ends, 1) : hull_face_below(hull, ends, 2);
    const HullFace *face = &hull_faces(hull)[top.index];
    const float lower_end = vec_dot(face->normal, core.along) < 0 ? 1.0f : 0.0f;
    if (top.score - round->rounding > margin ||
        (top.score <= 0 ? is_point
                        : stands_over(hull, face, vec_add_scaled(core.start, core.along, lower_end), top.score))) {
        *axis = axis_to_core(mat_apply(convex->axes, face->normal), top.score,
                             vec_add_scaled(placed.start, placed.along, lower_end), round->rounding, top.index);
        return true;
    }

    const NearestEdge edge = nearest_edge(hull_edge_quads(hull), hull->edge_count, core);
    if (edge.distance < least_distance || (top.score <= 0 && overhang(hull, &edge) > 0.01f * edge.distance))
        return false;
    *cache = edge.index / 4 + 1;
    *axis = axis_from_edge(convex, &edge, edge.index, round->rounding);
    return true;
}

bool triangle_round_axis(const Convex *triangle, const Convex *round, Axis *axis)
{
    const Vec3 *c = triangle->corners;
    const Core core = core_of(round);
    const Vec3 lower = vec_add_scaled(core.start, core.along, vec_dot(triangle->normal, core.along) < 0 ? 1.0f : 0.0f);
    const float height = vec_dot(triangle->normal, vec_sub(lower, c[0]));
    if (height <= 0)
        return false;

    const Wide3 tail = quad_of_points(c[0], c[1], c[2], c[0]), head = quad_of_points(c[1], c[2], c[0], c[1]);
    const Wide3 along = wide3_sub(head, tail), inward = wide3_cross(wide3_splat(triangle->normal), along);
    if (!mask_lanes(wide_less(wide3_dot(inward, wide3_sub(wide3_splat(lower), tail)), wide_splat(0)))) {
        *axis = axis_to_core(triangle->normal, height, lower, round->rounding, NONE);
        return true;
    }
    const EdgeQuad edges = {.tail = {tail.x, tail.y, tail.z},
                            .along = {along.x, along.y, along.z},
                            .inverse_length_squared = wide_inverse_or_zero(wide3_dot(along, along))};
    const NearestEdge edge = nearest_edge(&edges, 3, core);
    *axis = axis_to_core(edge.normal, edge.distance, edge.on_core, round->rounding, NONE);
    return edge.distance >= 1e-3f * round->rounding;
}
