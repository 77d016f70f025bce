// A polyhedron against a cylinder or a cone. The best axis is a face's normal, lies on an edge's arc, or leads from the
// nearest vertex, and each of those has a closed form or a short search. All of it is in the cylinder's axes.
#include "physics/collision/contact/axis.h"
#include "physics/shapes/quads.h"
#include "physics/tuning.h"

#include "physics/collision/wide/arc_search.h" // after quads.h, which sets the width

#define PRECISION 2e-5f // of the size

typedef struct HullCylinder {
    const Hull *hull;
    const Geometry *cylinder;
    Placement placement; // of the hull
    WideMat3 axes;
    Vec3 center; // of the cylinder, in the hull's axes
    float size;
} HullCylinder;

ALWAYS_INLINE Wide3 place_points(const HullCylinder *pair, Wide3 points)
{
    return wide3_add(wide_mat_apply(&pair->axes, points), wide3_splat(pair->placement.position));
}

// The cylinder's height over four faces. Its centre is measured in the hull's axes, in which a wide floor is exact.
ALWAYS_INLINE Wide face_gaps(const HullCylinder *pair, uint32_t quad)
{
    const PlaneQuad *planes = &hull_plane_quads(pair->hull)[quad];
    const Wide3 normals = plane_normals(planes);
    return lowest_of_cylinder(as_round(pair->cylinder), wide_mat_apply(&pair->axes, normals)).level +
           (wide3_dot(normals, wide3_splat(pair->center)) - planes->offset);
}

// It has a point if the cylinder's lowest is above or below that face itself.
static Axis best_face(const HullCylinder *pair)
{
    const Hull *hull = pair->hull;
    Leader leader = leader_none();
    for (uint32_t quad = 0; 4 * quad < hull->face_count; quad++)
        leader_offer(&leader, face_gaps(pair, quad), quad);
    const Winner face = leader_winner(leader);
    const Vec3 normal = mat_apply(pair->placement.axes, hull_faces(hull)[face.index].normal);
    const Wide3 lowest = lowest_of_cylinder(as_round(pair->cylinder), wide3_splat(normal)).point;
    const Vec3 point = wide3_lane(&lowest, 0), foot = vec_add_scaled(point, normal, -face.score);
    const Wide3 local = wide3_splat(vec_add(pair->center, mat_apply_transposed(pair->placement.axes, foot)));
    const float noise = 4 * FLOAT_ROUNDING * fabsf(hull_faces(hull)[face.index].offset) + PRECISION * pair->size;
    return (Axis){normal, face.score, face.index, NONE, point, hull_face_below(hull, &local, 1).score <= noise};
}

static void search_edges(const HullCylinder *pair, uint32_t quad, Arc *arc, Mask lanes, Axis *best)
{
    const EdgeQuad *edges = &hull_edge_quads(pair->hull)[quad];
    const Wide3 right = wide_mat_apply(&pair->axes, quads_at(edges->right));
    const Wide inverse_length = wide_sqrt(edges->inverse_length_squared);
    arc->along = wide3_scale(arc->along, inverse_length);
    arc->normal = wide_mat_apply(&pair->axes, quads_at(edges->left));
    arc->outward = wide3_cross(arc->along, arc->normal);
    arc->sine = wide3_dot(right, arc->outward);
    arc->cosine = wide3_dot(right, arc->normal);
    const ArcProbe start = arc_probe(arc, wide_splat(0), wide_splat(1));
    lanes &= arc_may_gain(arc, &start);
    if (!mask_lanes(lanes))
        return;
    ArcProbe probe;
    lanes &= search_arc(arc, lanes, start, wide_splat(PRECISION * pair->size), false, &probe);
    const Winner winner = leader_winner((Leader){wide_select(lanes, probe_gap(&probe), wide_splat(-HUGE_FLOAT)), {0}});
    if (winner.score <= best->gap)
        return;
    const int lane = (int)winner.index;
    const Wide3 axis = arc_direction(arc, probe.sine, probe.cosine),
                on_edge = wide3_add_scaled(arc->tail, arc->along, probe.along);
    const Vec3 normal = wide3_lane(&axis, lane);
    const float share = probe.along[lane] * inverse_length[lane];
    *best = (Axis){normal,
                   winner.score,
                   face_beside(pair->hull, 4 * quad + winner.index, mat_apply_transposed(pair->placement.axes, normal)),
                   NONE,
                   vec_add_scaled(wide3_lane(&on_edge, lane), normal, winner.score),
                   share >= 0 && share <= 1};
}

// Only an edge that comes within `reach` of the cylinder's box can hold the contact.
static Axis best_edge(const HullCylinder *pair, float reach, bool *any_near)
{
    const Wide3 half = wide3_splat(vec_add(pair->cylinder->core.upper, vec_splat(reach)));
    Axis best = axis_along(vec_splat(0), -HUGE_FLOAT);
    for (uint32_t quad = 0; 4 * quad < pair->hull->edge_count; quad++) {
        const EdgeQuad *edges = &hull_edge_quads(pair->hull)[quad];
        Arc arc;
        arc.convex = pair->cylinder;
        arc.tail = place_points(pair, quads_at(edges->tail));
        arc.along = wide_mat_apply(&pair->axes, quads_at(edges->along));
        const Wide3 head = wide3_add(arc.tail, arc.along);
        const Wide3 gaps =
            wide3_sub(wide3_max(wide3_min(arc.tail, head), wide3_negate(wide3_max(arc.tail, head))), half);
        const Mask near =
            ~wide_positive(wide_max(wide_max(gaps.x, gaps.y), gaps.z)) & lanes_below(quad, pair->hull->edge_count);
        *any_near |= mask_lanes(near) != 0;
        if (mask_lanes(near))
            search_edges(pair, quad, &arc, near, &best);
    }
    return best;
}

static float gap_along_local(const HullCylinder *pair, Vec3 normal)
{
    const float top = hull_extent(pair->hull, mat_apply_transposed(pair->placement.axes, normal)) +
                      vec_dot(normal, pair->placement.position);
    return lowest_of_cylinder(as_round(pair->cylinder), wide3_splat(normal)).level[0] - top;
}

static Axis nearest_vertex(const HullCylinder *pair)
{
    const Round *round = as_round(pair->cylinder);
    Leader leader = leader_none();
    for (uint32_t quad = 0; 4 * quad < pair->hull->vertex_count; quad++)
        leader_offer(&leader, -approach_cylinder(round, place_points(pair, vertex_quad(pair->hull, quad))).distance,
                     quad);
    const Wide3 vertex = place_points(pair, wide3_splat(hull_vertices(pair->hull)[leader_winner(leader).index]));
    const Approach approach = approach_cylinder(round, vertex);
    const Vec3 normal = vec_normalize_or(wide3_lane(&approach.direction, 0), (Vec3){1, 0, 0});
    const float gap = gap_along_local(pair, normal);
    return (Axis){normal,
                  gap,
                  NONE,
                  NONE,
                  vec_add_scaled(wide3_lane(&vertex, 0), normal, gap),
                  approach.distance[0] <= gap + PRECISION * pair->size};
}

// A face or a cap that does about as well as a curved part takes over, so that flush shapes keep one normal.
static Axis flatten_axis(const HullCylinder *pair, Axis curved)
{
    const float least = curved.gap - 0.5f * AXIS_BIAS * pair->size;
    const Wide3 normal = wide3_splat(mat_apply_transposed(pair->placement.axes, curved.normal));
    Leader leader = leader_none();
    for (uint32_t quad = 0; 4 * quad < pair->hull->face_count; quad++)
        leader_offer(&leader, wide3_dot(plane_normals(&hull_plane_quads(pair->hull)[quad]), normal), quad);
    const Winner face = leader_winner(leader);
    const float face_gap = face.score > MERGE_COSINE ? face_gaps(pair, face.index / 4)[face.index % 4] : -HUGE_FLOAT;
    if (face_gap >= least)
        return (Axis){mat_apply(pair->placement.axes, hull_faces(pair->hull)[face.index].normal),
                      face_gap,
                      face.index,
                      NONE,
                      curved.point,
                      curved.has_point};
    const Vec3 cap = {0, copysignf(1, curved.normal.y), 0};
    const float cap_gap = fabsf(curved.normal.y) > MERGE_COSINE ? gap_along_local(pair, cap) : -HUGE_FLOAT;
    return cap_gap >= least ? (Axis){cap, cap_gap, NONE, NONE, curved.point, curved.has_point} : curved;
}

// Sets `is_sure` if the axis is the best at any depth.
static Axis best_axis(const HullCylinder *pair, float margin, bool *is_sure)
{
    const Axis face = best_face(pair);
    if (face.gap > margin || (face.has_point && face.gap > -SHALLOW * pair->size))
        return face;
    bool any_near = false;
    Axis curved = best_edge(pair, max_float(margin, -face.gap), &any_near);
    *is_sure = face.has_point && !any_near;
    if (*is_sure)
        return face;
    if (curved.gap <= margin && !(curved.has_point && curved.gap > 0)) {
        const Axis vertex = nearest_vertex(pair);
        curved = vertex.gap > curved.gap ? vertex : curved;
    }
    if (curved.gap > margin)
        return curved;
    return curved.gap < face.gap - (face.has_point ? 0 : 0.5f * AXIS_BIAS * pair->size) ? face
                                                                                        : flatten_axis(pair, curved);
}

bool hull_cylinder_axis(const Convex *convex, const Convex *cylinder, float margin, Axis *axis)
{
    const Placement placement = placement_in(cylinder, convex);
    const HullCylinder pair = {
        as_hull(convex->geometry),
        cylinder->geometry,
        placement,
        {wide3_splat(placement.axes.x), wide3_splat(placement.axes.y), wide3_splat(placement.axes.z)},
        convex_localize(convex, cylinder->position),
        pair_size(convex, cylinder)};
    bool is_sure = false;
    *axis = best_axis(&pair, margin, &is_sure);
    axis->normal = mat_apply(cylinder->axes, axis->normal);
    axis->point = convex_place(cylinder, axis->point);
    return is_sure || axis->gap > margin || (axis->has_point && axis->gap > -SHALLOW * pair.size);
}
