// A different polytope in each lane: a small hull, or the core of a sphere or a capsule. Its vertices are moved into
// lanes once, after which a search through all of them costs each pair only a few instructions.
#pragma once

#include "physics/collision/wide/collide_lanes.h"
#include "physics/shapes/hull.h"

// In the frame of the test. A lane with fewer vertices than the others repeats some of its own.
typedef struct Polytope {
    Wide3 vertices[MAX_POLYTOPE_VERTICES];
    WideInt count;
    uint32_t most; // of those counts
    Wide3 center;
    Wide rounding, radius, size; // m; the last as convex_size()
} Polytope;

// What a sphere or a capsule has in place of a hull. It is stretched to the core's length.
typedef struct UnitSegment {
    Hull hull;
    VertexQuad ends;
} UnitSegment;

// Where each lane's vertices are stored.
typedef struct VertexSources {
    Records geometries;
    const VertexQuad *quads[LANES];
    uint32_t last_quads[LANES];
    Mask is_round;
} VertexSources;

// Which form comes next cannot be predicted, so there is no branch on it.
ALWAYS_INLINE void find_vertices(const PairLanes *lanes, size_t side, VertexSources *sources, Polytope *polytope)
{
    static const UnitSegment segment = {{.vertex_count = 2, .vertex_quads_at = offsetof(UnitSegment, ends)},
                                        {.y = {-1, 1, -1, -1}}};
    uint32_t most = 0;
    for (int lane = 0; lane < LANES; lane++) {
        const Geometry *geometry = ((const Collider *)(const void *)(lanes->tests.at[lane] + side))->geometry;
        const bool is_hull = geometry->form == CONVEX_HULL;
        const Hull *const choices[2] = {&segment.hull, as_hull(geometry)}, *hull = choices[is_hull];
        const uint32_t count = hull->vertex_count - (geometry->form == CONVEX_POINT);
        sources->geometries.at[lane] = (char *)geometry;
        sources->quads[lane] = hull_vertex_quads(hull);
        sources->last_quads[lane] = (count - 1) / 4;
        LANE(sources->is_round, lane) = is_hull - 1;
        LANE(polytope->count, lane) = (int32_t)count;
        most = max_u32(count, most);
    }
    polytope->most = most;
}

// `side` is the offset of PairTest.a or PairTest.b.
ALWAYS_INLINE void load_polytope(const PairLanes *lanes, size_t side, Polytope *polytope)
{
    VertexSources sources;
    find_vertices(lanes, side, &sources, polytope);
    const WideCollider collider = load_collider(lanes, side);
    const Wide3 center = wide3_of(wide_load(&sources.geometries, offsetof(Geometry, unit_mass.center)));
    WideMat3 axes = wide_quat_to_matrix(collider.rotation);
    polytope->center = wide3_add(collider.position, wide_mat_apply(&axes, center));
    polytope->rounding = collider.rounding;
    polytope->radius = wide_load(&sources.geometries, offsetof(Geometry, outer_radius)).x;
    polytope->size = load_size(&sources.geometries);
    axes.y = wide3_scale(axes.y, wide_select(sources.is_round, collider.half.y, wide_splat(1)));
    for (uint32_t quad = 0; 4 * quad < polytope->most; quad++) {
        Records quads;
        UNROLLED
        for (int lane = 0; lane < LANES; lane++)
            quads.at[lane] = (char *)&sources.quads[lane][min_u32(quad, sources.last_quads[lane])];
        const Wide4 x = wide_load(&quads, offsetof(VertexQuad, x)), y = wide_load(&quads, offsetof(VertexQuad, y)),
                    z = wide_load(&quads, offsetof(VertexQuad, z));
        const Wide3 own[4] = {{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}, {x.w, y.w, z.w}};
        UNROLLED
        for (uint32_t i = 0; i < 4; i++)
            polytope->vertices[4 * quad + i] = wide3_add(collider.position, wide_mat_apply(&axes, own[i]));
    }
}

typedef struct Vertex {
    Wide3 point;
    WideInt index;
} Vertex;

// An index that is out of range gives vertex 0.
ALWAYS_INLINE Vertex vertex_at(const Polytope *polytope, WideInt index)
{
    Vertex vertex = {.index = index & AS_MASK(index < polytope->count)};
    for (int lane = 0; lane < LANES; lane++) {
        const Wide3 *source = &polytope->vertices[LANE(vertex.index, lane)];
        LANE(vertex.point.x, lane) = LANE(source->x, lane);
        LANE(vertex.point.y, lane) = LANE(source->y, lane);
        LANE(vertex.point.z, lane) = LANE(source->z, lane);
    }
    return vertex;
}

// A tie goes to the first, so never to a repeated vertex.
ALWAYS_INLINE Vertex farthest_vertex(const Polytope *polytope, Wide3 direction)
{
    Wide3 point = polytope->vertices[0];
    Wide level = wide3_dot(point, direction), index = wide_splat(0);
    for (uint32_t i = 1; i < polytope->most; i++) {
        const Wide candidate = wide3_dot(polytope->vertices[i], direction);
        const Mask farther = wide_less(level, candidate);
        point = wide3_select(farther, polytope->vertices[i], point);
        index = wide_select(farther, wide_from_bits(wide_splat_int((int32_t)i)), index);
        level = wide_max(candidate, level);
    }
    return (Vertex){point, wide_bits(index)};
}

ALWAYS_INLINE Wide polytope_extent(const Polytope *polytope, Wide3 direction)
{
    Wide level = wide3_dot(polytope->vertices[0], direction);
    for (uint32_t i = 1; i < polytope->most; i++)
        level = wide_max(wide3_dot(polytope->vertices[i], direction), level);
    return level;
}
