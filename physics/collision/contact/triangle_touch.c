// A convex piece against one triangle of a surface. A normal that comes from an edge or a corner counts only if the
// neighbouring triangles fall away from it; otherwise a body that slides along the surface would stumble there.
#include "physics/collision/contact/touch.h"
#include "physics/shapes/quads.h"

#define FACE_COSINE 0.99999f // wider than EDGE_FLAT_SINE, so that no direction is lost between two flat neighbours
#define EDGE_SINE 0.01f      // how far a direction may lean over an edge, or a neighbour rise toward it
#define FAN_SINE 0.25f // the same for a triangle that shares only a corner, whose own axis in an overlap differs more

static bool is_exposed(EdgeKind kind, bool front)
{
    return kind == EDGE_BOUNDARY || kind == (front ? EDGE_CONVEX : EDGE_CONCAVE);
}

static bool neighbour_falls_away(const Triangle *triangle, int edge, Vec3 direction)
{
    return triangle_edge_kind(triangle, edge) == EDGE_BOUNDARY ||
           vec_dot(direction, triangle_neighbour_direction(triangle, edge)) <= EDGE_SINE;
}

// A corner of a triangle, and its other two.
typedef struct Peak {
    Vec3 top, others[2], direction;
} Peak;

static bool falls_away_from_peak(void *context, const Triangle *triangle)
{
    const Peak *peak = context;
    int shared = 0;
    float rise = 0;
    for (int i = 0; i < 3; i++) {
        const Vec3 corner = triangle->corners[i], reach = vec_sub(corner, peak->top);
        shared += 2 * vec_is_zero(reach) +
                  (vec_is_zero(vec_sub(corner, peak->others[0])) || vec_is_zero(vec_sub(corner, peak->others[1])));
        rise = max_float(vec_dot(peak->direction, vec_normalize_or(reach, vec_splat(0))), rise);
    }
    return shared < 2 || rise <= (shared == 2 ? FAN_SINE : EDGE_SINE);
}

// Bends do not say how the triangles around a corner lie, so they are looked up. The two neighbours are not enough: in
// a straight crease, neither of them rises along it.
static bool is_peak(const Geometry *surface, Peak peak)
{
    return triangles_visit(surface, (Bounds){peak.top, peak.top}, falls_away_from_peak, &peak);
}

bool surface_faces(const Piece *piece, Vec3 direction)
{
    const float facing = vec_dot(piece->convex.normal, direction);
    if (facing < -EDGE_SINE && triangles_one_sided(piece->member->geometry))
        return false;
    if (fabsf(facing) >= FACE_COSINE)
        return true;

    const Triangle *triangle = piece->triangle;
    const Vec3 local = mat_apply_transposed(piece->member->axes, direction), *c = triangle->corners;
    int top = vec_dot(local, vec_sub(c[1], c[0])) > 0;
    top = vec_dot(local, vec_sub(c[2], c[top])) > 0 ? 2 : top;
    const int next = (top + 1) % 3, previous = (top + 2) % 3;
    const Vec3 leaving = vec_sub(c[next], c[top]), arriving = vec_sub(c[previous], c[top]);
    const float leaving_drop = -vec_dot(local, leaving) / vec_length(leaving);
    const float arriving_drop = -vec_dot(local, arriving) / vec_length(arriving);

    // Edge-on, either side of the triangle may be the one that is exposed.
    const bool front = facing > -EDGE_SINE, back = facing < EDGE_SINE;
    const EdgeKind after = triangle_edge_kind(triangle, top), before = triangle_edge_kind(triangle, previous);
    const bool after_exposed = (front && is_exposed(after, true)) || (back && is_exposed(after, false));
    const bool before_exposed = (front && is_exposed(before, true)) || (back && is_exposed(before, false));
    if (min_float(leaving_drop, arriving_drop) < EDGE_SINE * sqrtf(1 - square(facing))) {
        const bool on_leaving = leaving_drop < arriving_drop;
        return (on_leaving ? after_exposed : before_exposed) &&
               neighbour_falls_away(triangle, on_leaving ? top : previous, local);
    }
    return (after_exposed || before_exposed) &&
           is_peak(piece->member->geometry, (Peak){c[top], {c[next], c[previous]}, local});
}

bool is_along_face(const Convex *convex, uint32_t face, Vec3 direction)
{
    if (convex->kind == CONVEX_HULL && face == NONE && convex->geometry->traits & SHAPE_FILLS_CORE) {
        const Vec3 local = vec_abs(mat_apply_transposed(convex->axes, direction));
        return local.x + local.y + local.z < 1.00003f;
    }
    if (convex->kind == CONVEX_HULL)
        return face != NONE &&
               same_direction(mat_apply(convex->axes, hull_faces(as_hull(convex->geometry))[face].normal), direction);
    const Vec3 normal = convex->kind == CONVEX_TRIANGLE ? convex->normal : convex->axes.y;
    return convex->kind >= CONVEX_CYLINDER &&
           (same_direction(normal, direction) || same_direction(vec_negate(normal), direction));
}

// A convex piece over the side of a triangle that it belongs on.
typedef struct Stance {
    const Piece *piece;
    const Convex *convex;
    bool front;
    bool is_ground; // it is larger than the whole surface, which so rests on it
    Vec3 normal, lowest;
    float height, size;
} Stance;

ALWAYS_INLINE Stance stance_of(const Piece *piece, const Convex *convex)
{
    const Vec3 up = piece->convex.normal, corner = piece->convex.corners[0];
    const float surface_radius = piece->member->geometry->outer_radius;
    const bool is_ground = convex->geometry->outer_radius > surface_radius;
    // The ground's centre may be far off to one side, and then says nothing.
    const bool front = is_ground
                           ? gap_along(&piece->convex, convex, up) >= gap_along(&piece->convex, convex, vec_negate(up))
                           : vec_dot(up, vec_sub(convex_center(convex), corner)) >= 0;
    const Vec3 normal = front ? up : vec_negate(up);
    const Vec3 lowest = vec_add_scaled(convex_support(convex, vec_negate(normal)), normal, -convex->rounding);
    return (Stance){piece,
                    convex,
                    front,
                    is_ground,
                    normal,
                    lowest,
                    vec_dot(normal, vec_sub(lowest, corner)),
                    min_float(convex_size(convex), surface_radius)};
}

static bool has_exposed_edge(const Stance *stance)
{
    for (int edge = 0; edge < 3; edge++)
        if (is_exposed(triangle_edge_kind(stance->piece->triangle, edge), stance->front))
            return true;
    return false;
}

static TouchKind searched_touch(const Stance *stance, float margin, Axis *axis, float *clearance)
{
    uint32_t cache = 0;
    const Axis best = convex_axis(&stance->piece->convex, stance->convex, margin, &cache);
    *clearance = min_float(*clearance, best.gap);
    if (best.gap > margin)
        return TOUCH_NONE;
    if (surface_faces(stance->piece, best.normal) ||
        (stance->is_ground && is_along_face(stance->convex, best.face_b, vec_negate(best.normal)))) {
        *axis = best;
        // A search may end just beside the normal, and would tilt the patch of a level floor.
        if (!stance->is_ground && vec_dot(best.normal, stance->normal) >= FACE_COSINE && !has_exposed_edge(stance))
            axis->normal = stance->normal;
        return TOUCH_TRUE;
    }
    if (!stance->front && triangles_one_sided(stance->piece->member->geometry))
        return TOUCH_NONE;
    if (best.gap > 0)
        return TOUCH_PASSING;
    const float deepest = 4 * best.gap - SHALLOW * stance->size;
    axis->gap = max_float(axis->gap, deepest);
    return stance->height < deepest ? TOUCH_SUNK : TOUCH_INNER;
}

static TouchKind no_touch(float distance, float *clearance)
{
    *clearance = min_float(*clearance, distance);
    return TOUCH_NONE;
}

TouchKind triangle_touch(const Piece *piece, const Convex *convex, float margin, Axis *axis, float *clearance)
{
    const Stance stance = stance_of(piece, convex);
    if (stance.height > margin || (!stance.front && !stance.is_ground && triangles_one_sided(piece->member->geometry)))
        return no_touch(stance.height, clearance);

    const Vec3 *c = piece->convex.corners;
    const Wide3 tails = quad_of_points(c[0], c[1], c[2], c[0]);
    const Wide3 across = wide3_cross(wide3_splat(piece->convex.normal), wide3_sub(shift_points(&tails, &tails), tails));
    const Wide3 inward = wide3_scale(across, wide_inverse_or_zero(wide3_length(across)));
    const Wide insets = wide3_dot(inward, wide3_sub(wide3_splat(stance.lowest), tails));
    for (uint32_t edges = mask_lanes(wide_less(insets, wide_splat(0))); edges; edges &= edges - 1) {
        // What lies wholly beyond an inner edge is the neighbour's affair.
        const int edge = lowest_bit(edges);
        const Vec3 direction = wide3_lane(&inward, edge);
        const float outside = vec_dot(direction, c[edge]) - convex_extent(convex, direction);
        if (outside >
            (is_exposed(triangle_edge_kind(piece->triangle, edge), stance.front) ? margin : AXIS_BIAS * stance.size))
            return no_touch(max_float(outside, stance.height), clearance);
    }

    *axis = axis_along(stance.normal, stance.height);
    if (stance.height < -SHALLOW * stance.size || stance.is_ground)
        return searched_touch(&stance, margin, axis, clearance);
    // Near an edge there may be a shorter way out than straight up.
    if (!(mask_lanes(wide_less(insets, wide_splat(max_float(-4 * stance.height, 0)))) & 7)) {
        axis->point = stance.lowest;
        axis->has_point = true;
        return TOUCH_TRUE;
    }
    return has_exposed_edge(&stance) ? searched_touch(&stance, margin, axis, clearance) : TOUCH_INNER;
}
