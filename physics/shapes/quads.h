// Four of one shape's vertices, planes or edges at a time. The width is four on every CPU, so the results are the same.
#pragma once

#define LANES 4

#include "physics/base/wide.h"
#include "physics/shapes/hull.h"

// The three quads x, y and z that stand in a row at `quads`.
ALWAYS_INLINE Wide3 quads_at(const Quad *quads)
{
    return (Wide3){quads[0], quads[1], quads[2]};
}

ALWAYS_INLINE Wide3 vertex_quad(const Hull *hull, uint32_t quad)
{
    const VertexQuad *vertices = &hull_vertex_quads(hull)[quad];
    return (Wide3){vertices->x, vertices->y, vertices->z};
}

ALWAYS_INLINE Wide3 plane_normals(const PlaneQuad *planes)
{
    return (Wide3){planes->x, planes->y, planes->z};
}

ALWAYS_INLINE Wide largest_everywhere(Wide x)
{
    const Wide pairs = wide_max(x, SHUFFLE(x, x, 2, 3, 0, 1));
    return wide_max(pairs, SHUFFLE(pairs, pairs, 1, 0, 3, 2));
}

// A search for the highest score, a quad at a time.
typedef struct Leader {
    Wide score;
    WideInt quad;
} Leader;

typedef struct Winner {
    float score;
    uint32_t index;
} Winner;

ALWAYS_INLINE Leader leader_none(void)
{
    return (Leader){wide_splat(-HUGE_FLOAT), wide_splat_int(0)};
}

// Quads must come in rising order.
ALWAYS_INLINE void leader_offer(Leader *leader, Wide score, uint32_t quad)
{
    const Mask better = wide_less(leader->score, score);
    leader->quad ^= better & (leader->quad ^ (int32_t)quad);
    leader->score = wide_max(score, leader->score);
}

// A tie goes to the lowest lane, so never to the copies that fill up the last quad.
ALWAYS_INLINE Winner leader_winner(Leader leader)
{
    const Wide best = largest_everywhere(leader.score);
    const uint32_t lane = lowest_bit(mask_lanes(wide_equal(best, leader.score)) | 16U) & 3;
    return (Winner){best[0], 4 * (uint32_t)leader.quad[lane] + lane};
}

// The vertex that lies farthest along a direction in the hull's axes, and how far.
ALWAYS_INLINE Winner hull_farthest(const Hull *hull, Vec3 direction)
{
    const Wide3 along = wide3_splat(direction);
    Leader leader = leader_none();
    for (uint32_t quad = 0; 4 * quad < hull->vertex_count; quad++)
        leader_offer(&leader, wide3_dot(vertex_quad(hull, quad), along), quad);
    return leader_winner(leader);
}

ALWAYS_INLINE float hull_extent(const Hull *hull, Vec3 direction)
{
    const Wide3 along = wide3_splat(direction);
    Wide extent = wide3_dot(vertex_quad(hull, 0), along);
    for (uint32_t quad = 1; 4 * quad < hull->vertex_count; quad++)
        extent = wide_max(extent, wide3_dot(vertex_quad(hull, quad), along));
    return largest_everywhere(extent)[0];
}

// The face above whose plane all of the points stand highest, and how high.
ALWAYS_INLINE Winner hull_face_below(const Hull *hull, const Wide3 *points, uint32_t count)
{
    Leader leader = leader_none();
    for (uint32_t quad = 0; 4 * quad < hull->face_count; quad++) {
        const Wide3 normals = plane_normals(&hull_plane_quads(hull)[quad]);
        Wide lowest = wide3_dot(normals, points[0]);
        for (uint32_t i = 1; i < count; i++)
            lowest = wide_min(lowest, wide3_dot(normals, points[i]));
        leader_offer(&leader, lowest - hull_plane_quads(hull)[quad].offset, quad);
    }
    return leader_winner(leader);
}

// Of the faces around the farthest vertex, the one that looks most nearly along the direction.
ALWAYS_INLINE uint32_t leading_face(const Hull *hull, Vec3 direction)
{
    const Wide3 along = wide3_splat(direction);
    const Wide3 vertex = wide3_splat(hull_vertices(hull)[hull_farthest(hull, direction).index]);
    const float penalty = 2000 / hull->geometry.outer_radius;
    Leader leader = leader_none();
    for (uint32_t quad = 0; 4 * quad < hull->face_count; quad++) {
        const Wide3 normals = plane_normals(&hull_plane_quads(hull)[quad]);
        const Wide below = hull_plane_quads(hull)[quad].offset - wide3_dot(normals, vertex);
        leader_offer(&leader, wide3_dot(normals, along) - wide_max(penalty * below - 0.4f, wide_splat(0)), quad);
    }
    return leader_winner(leader).index;
}

// Of an edge's two faces, the one that looks more nearly along a direction in the hull's axes.
ALWAYS_INLINE uint32_t face_beside(const Hull *hull, uint32_t edge, Vec3 direction)
{
    const uint32_t left = hull_edges(hull)[edge].left, right = hull_edges(hull)[edge].right;
    return vec_dot(vec_sub(hull_faces(hull)[left].normal, hull_faces(hull)[right].normal), direction) >= 0 ? left
                                                                                                           : right;
}

ALWAYS_INLINE Wide3 quad_of_points(Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    return (Wide3){{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
}

// Each lane gets its successor, and the last lane the first of `next`.
ALWAYS_INLINE Wide shift_lanes(Wide quad, Wide next)
{
    const Wide seam = SHUFFLE(quad, next, 3, 3, 4, 4);
    return SHUFFLE(quad, seam, 1, 2, 4, 6);
}

ALWAYS_INLINE Wide3 shift_points(const Wide3 *quad, const Wide3 *next)
{
    return (Wide3){shift_lanes(quad->x, next->x), shift_lanes(quad->y, next->y), shift_lanes(quad->z, next->z)};
}

// The lanes of a quad whose index in the whole array is below `count`.
ALWAYS_INLINE Mask lanes_below(uint32_t quad, uint32_t count)
{
    return (WideInt){0, 1, 2, 3} < (int32_t)(count - 4 * quad);
}

ALWAYS_INLINE Wide quad_of_vec(Vec3 v)
{
    return (Wide){v.x, v.y, v.z, 0};
}

ALWAYS_INLINE Wide3 splat_xyz(Wide quad)
{
    return (Wide3){wide_splat(quad[0]), wide_splat(quad[1]), wide_splat(quad[2])};
}

// Four floats that need not be aligned.
ALWAYS_INLINE Wide quad_load(const void *floats)
{
    return *(const UnalignedQuad *)floats;
}

ALWAYS_INLINE void quad_store(void *floats, Wide quad)
{
    *(UnalignedQuad *)floats = quad;
}
