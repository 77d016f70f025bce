// The way out for a shape that is sunk into a mesh or a height field. The shortest way off one triangle may lead
// sideways into the next. The shape then leaves along that triangle's normal. Either way it goes far enough to clear
// the others too.
#include "physics/collision/cast/core_box.h"
#include "physics/collision/cast/pair.h"
#include "physics/collision/cast/pieces.h"
#include "physics/collision/cast/seek.h"
#include "physics/shapes/compound.h"

#define BLOCKED_SINE 2e-3f // above EDGE_FLAT_SINE, so that a flat neighbour never blocks a face's own normal
#define SAME_SIDE_COSINE                                                                                               \
    0.5f // a triangle that faces farther from the way out is a wall beside it, not a floor under it

typedef struct Exit {
    const Geometry *surface;
    Transform pose;
    Vec3 direction; // unit
    Vec3 center;    // of the shape's mass
    float travel;   // m: triangles are looked for this far along the way
    float tolerance;
    float depth; // m: the most that any triangle has asked for

    // The piece of the shape in hand.
    const Convex *own;
    CoreBox box;
} Exit;

// `way` and `face`, the normal on the shape's side, are in the surface's axes.
static bool is_blocked(const Triangle *triangle, Vec3 face, Vec3 way)
{
    const Vec3 front = triangle_normal(triangle), *c = triangle->corners;
    int leading = 0;
    float most = 0, along = 0;
    for (int edge = 0; edge < 3; edge++) {
        const Vec3 side = vec_normalize_or(vec_sub(c[(edge + 1) % 3], c[edge]), vec_splat(0));
        const float lean = vec_dot(vec_cross(side, front), way);
        if (lean > most)
            leading = edge, most = lean, along = fabsf(vec_dot(side, way));
    }
    if (vec_dot(way, face) < -SAME_SIDE_COSINE)
        return true;
    if (most <= BLOCKED_SINE || triangle_edge_kind(triangle, leading) == EDGE_BOUNDARY)
        return false;
    // Past a convex corner, the neighbour also falls away along the edge.
    const Vec3 onward = triangle_neighbour_direction(triangle, leading);
    return vec_dot(onward, way) > BLOCKED_SINE + along * max_float(-vec_dot(onward, face), 0);
}

// How far the box must go to be clear along this axis, if it moves along it at `rate`.
ALWAYS_INLINE Wide clearing_distances(Shadows shadows, Wide rate, Wide others)
{
    const Wide distances =
        (wide_select(wide_positive(rate), shadows.high, -shadows.low) + shadows.radius) / wide_abs(rate);
    return wide_select(wide_abs(rate) > 1e-12f, wide_min(distances, others), others);
}

// How far the piece's box, with its rounding squared off, must go along the direction to be clear of each triangle.
ALWAYS_INLINE Wide box_exits(const FourTriangles *four, Vec3 half, Vec3 direction, float wanted)
{
    const Shadows face = triangle_face_shadows(four, half);
    Wide exits = clearing_distances(face, wide3_dot(face.axis, wide3_splat(direction)), wide_splat(HUGE_FLOAT));
    UNROLLED for (int axis = 0; axis < 3; axis++) exits =
        clearing_distances(box_face_shadows(four, half, axis), wide_splat(vec_at(direction, axis)), exits);
    if (!mask_lanes(exits > wanted))
        return exits;
    UNROLLED for (int i = 0; i < 9; i++)
    {
        const Shadows shadows = edge_shadows(four, half, i / 3, i % 3);
        exits = clearing_distances(shadows, edge_rates(&shadows, direction, i / 3), exits);
    }
    return exits;
}

// Brings the piece back from where it is surely clear of the triangle.
static void clear_triangle(Exit *out, const PackedTriangle *packed, float most)
{
    const Triangle triangle = triangle_unpack(packed);
    const Convex target = convex_of_triangle_at(&triangle, quat_to_matrix(out->pose.rotation), out->pose.position);
    most = min_float(most, -gap_along(&target, out->own, out->direction));
    if (most <= out->depth + out->tolerance)
        return;
    const float start = most + 2 * out->tolerance;
    const Convex clear = convex_shifted(out->own, vec_scale(out->direction, start));
    Approach approach;
    approach.apart = pair_separation(&clear, &target, HUGE_FLOAT);
    if (pair_approach(&clear, &target, vec_negate(out->direction), out->tolerance, start - out->depth, &approach))
        out->depth = min_float(start - approach.distance, most);
}

// The triangles that face along the way out and have the shape's centre on that side. All is in the box's axes.
ALWAYS_INLINE Mask lie_under(const FourTriangles *four, Vec3 direction, Vec3 center)
{
    const Wide3 normals = triangle_normals(four);
    const Wide facing = wide3_dot(normals, wide3_splat(direction));
    const Wide height = wide3_dot(normals, wide3_sub(wide3_splat(center), four->corners[0]));
    return (wide_abs(facing) > SAME_SIDE_COSINE * wide3_length(normals)) & (facing * height >= 0.0f);
}

// Whether the box touches each triangle once it has gone that far, or only passes it by.
ALWAYS_INLINE Mask touch_after(FourTriangles four, Vec3 half, Vec3 direction, Wide distances, float tolerance)
{
    UNROLLED for (int i = 0; i < 3; i++) four.corners[i] =
        wide3_add_scaled(four.corners[i], wide3_splat(direction), -distances);
    return wide_max(face_gaps(&four, half), edge_gaps(&four, half)) <= tolerance;
}

static void clear_batch(void *context, const PackedTriangle *triangles, uint32_t count)
{
    Exit *out = context;
    const Vec3 half = vec_add(out->box.half, vec_splat(out->box.rounding));
    const Vec3 direction = mat_apply_transposed(out->own->axes, out->direction);
    const Vec3 center = vec_sub(convex_localize(out->own, out->center), bounds_center(out->own->geometry->core));
    for (uint32_t first = 0; first < count; first += 4) {
        const FourTriangles four = load_triangles_in_box(triangles, first, count, &out->box);
        const Wide exits = box_exits(&four, half, direction, out->depth + out->tolerance);
        uint32_t lanes = mask_lanes((exits > out->depth + out->tolerance) & lanes_below(first / 4, count));
        if (lanes)
            lanes &= mask_lanes(lie_under(&four, direction, center) &
                                touch_after(four, half, direction, exits, out->tolerance));
        for (; lanes; lanes &= lanes - 1) {
            const uint32_t lane = lowest_bit(lanes);
            if (out->own->geometry->traits & SHAPE_FILLS_CORE)
                out->depth = max_float(out->depth, exits[lane]);
            else
                clear_triangle(out, &triangles[first + lane], exits[lane]);
        }
    }
}

static bool clear_with_triangle(void *context, const Triangle *triangle)
{
    const Vec3 *c = triangle->corners, normal = triangle_normal(triangle);
    Exit *out = context;
    const float facing = vec_dot(normal, quat_unrotate(out->pose.rotation, out->direction));
    const float height = vec_dot(normal, vec_sub(transform_point_back(out->pose, out->center), c[0]));
    if (fabsf(facing) > SAME_SIDE_COSINE && facing * height >= 0)
        clear_triangle(out, &(PackedTriangle){.a = c[0], .b = c[1], .c = c[2]}, HUGE_FLOAT);
    return true;
}

static void clear_piece(void *context, const Piece *piece)
{
    Exit *out = context;
    out->own = &piece->convex;
    if (piece->sensor)
        return;
    // A slanting piece comes out through other triangles than those that it starts in.
    const Vec3 move = quat_unrotate(out->pose.rotation, vec_scale(out->direction, out->travel));
    if (piece->convex.kind == CONVEX_TRIANGLE) {
        const Vec3 *c = piece->convex.corners;
        const Vec3 local[3] = {transform_point_back(out->pose, c[0]), transform_point_back(out->pose, c[1]),
                               transform_point_back(out->pose, c[2])};
        triangles_visit(out->surface, bounds_sweep(bounds_of_corners(local), move), clear_with_triangle, out);
    } else {
        out->box = core_box_of(out->own, out->pose, 0);
        OrientedBox way = out->box.region;
        way.center = vec_add_scaled(way.center, move, 0.5f);
        way.half = vec_add_scaled(way.half, vec_abs(mat_apply_transposed(way.axes, move)), 0.5f);
        way.bounds = bounds_sweep(way.bounds, move);
        triangles_gather(out->surface, &way, clear_batch, out);
    }
}

// How far the shape reaches against the direction.
static void lower_to_piece(void *context, const Piece *piece)
{
    Exit *out = context;
    if (!piece->sensor)
        out->depth = max_float(out->depth, convex_extent(&piece->convex, vec_negate(out->direction)));
}

static float deepest_of_pieces(const Collider *shape, PieceVisitor *visit, Exit *out, float least)
{
    const Bounds bounds = collider_bounds(shape);
    out->depth = least;
    pieces_visit(shape, &(Traveller){.probe = {bounds_center(bounds), bounds_half(bounds), {0, 0, 0}}}, &out->tolerance,
                 visit, out);
    return out->depth;
}

// A lesser triangle, with a corner at `corner`, never asks for more than the way out of the whole surface.
static void follow_deepest(Exit *out, const Collider *shape, Vec3 corner, const Finding *deepest, Finding *finding)
{
    const float under_plane =
        deepest_of_pieces(shape, lower_to_piece, out, -HUGE_FLOAT) + vec_dot(out->direction, corner);
    if (under_plane <= deepest->depth + out->tolerance) {
        finding->normal = out->direction;
        finding->depth = under_plane;
    } else if (vec_dot(out->direction, deepest->normal) > SAME_SIDE_COSINE) {
        finding->normal = deepest->normal;
        finding->depth = deepest->depth;
    }
}

void complete_finding(const Collider *target, const Collider *shape, const Finding *deepest, Finding *finding)
{
    Exit out = {.surface = target->geometry, .pose = target->pose, .tolerance = sweep_tolerance(shape->geometry)};
    if (finding->feature.part != NONE) {
        const Part *part = &compound_parts(as_compound(target->geometry))[finding->feature.part];
        out.surface = part->geometry;
        out.pose = transform_mul(target->pose, part->pose);
    }
    Triangle triangle;
    if (finding->feature.triangle == NONE || !triangles_find(out.surface, finding->feature.triangle, &triangle))
        return;
    const Convex placed = convex_of_triangle_at(&triangle, quat_to_matrix(out.pose.rotation), out.pose.position);
    if (vec_is_zero(finding->normal)) {
        const Convex own = convex_of(shape->geometry, shape->pose);
        const Separation apart = pair_separation(&own, &placed, HUGE_FLOAT);
        finding->point = apart.point;
        finding->normal = vec_negate(apart.normal);
    }
    out.center = transform_point(shape->pose, shape->geometry->unit_mass.center);
    const bool behind =
        !triangles_one_sided(out.surface) && vec_dot(placed.normal, vec_sub(out.center, placed.corners[0])) < 0;
    out.direction = behind ? vec_negate(placed.normal) : placed.normal;
    const Quat turn = out.pose.rotation;
    if (!finding->inside)
        return;
    const bool blocked =
        is_blocked(&triangle, quat_unrotate(turn, out.direction), quat_unrotate(turn, finding->normal));
    if (deepest && blocked) {
        follow_deepest(&out, shape, placed.corners[0], deepest, finding);
    } else if (!deepest && shape->geometry->form != CONVEX_POINT) { // a ball's nearest point is its way out
        finding->normal = out.direction = blocked ? out.direction : finding->normal;
        out.travel =
            deepest_of_pieces(shape, lower_to_piece, &out, -HUGE_FLOAT) + vec_dot(out.direction, finding->point);
        finding->depth = deepest_of_pieces(shape, clear_piece, &out, finding->depth);
    }
}
