// A convex piece against one triangle of a surface. A normal that comes from an edge or a corner counts only if the
// neighbouring triangles fall away from it; otherwise a body that slides along the surface would stumble there.
#include "physics/collision/contact/touch.h"

#define FACE_COSINE 0.99999f // wider than EDGE_FLAT_SINE, so that no direction is lost between two flat neighbours
#define EDGE_SINE 0.01f      // how far a direction may lean over an edge, or a neighbour rise toward it

static bool is_exposed(EdgeKind kind, bool front)
{
    return kind == EDGE_BOUNDARY || kind == (front ? EDGE_CONVEX : EDGE_CONCAVE);
}

static bool neighbour_falls_away(const Piece *piece, int edge, Vec3 from, Vec3 direction)
{
    const Triangle *triangle = piece->triangle;
    if (triangle_edge_kind(triangle, edge) == EDGE_BOUNDARY)
        return true;
    const Vec3 to_wing = vec_sub(triangles_vertex(piece->member->geometry, triangle->wings[edge]), from);
    return vec_dot(direction, to_wing) <= EDGE_SINE * vec_length(to_wing);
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
               neighbour_falls_away(piece, on_leaving ? top : previous, c[top], local);
    }
    return (after_exposed || before_exposed) && neighbour_falls_away(piece, top, c[top], local) &&
           neighbour_falls_away(piece, previous, c[top], local);
}

TouchKind triangle_touch(const Piece *piece, const Convex *convex, float margin, Axis *axis, float *clearance)
{
    const Convex *triangle = &piece->convex;
    const Vec3 *c = triangle->corners;
    const bool front = vec_dot(triangle->normal, vec_sub(convex_center(convex), c[0])) >= 0;
    const Vec3 normal = front ? triangle->normal : vec_negate(triangle->normal);
    const Vec3 lowest = vec_add_scaled(convex_support(convex, vec_negate(normal)), normal, -convex->rounding);
    const float height = vec_dot(normal, vec_sub(lowest, c[0]));
    if (height > margin)
        return TOUCH_NONE;
    if (!front && triangles_one_sided(piece->member->geometry)) {
        *clearance = min_float(*clearance, max_float(height, 0));
        return TOUCH_NONE;
    }

    const float size = convex_size(convex);
    float inset = HUGE_FLOAT;
    bool has_exposed_edge = false;
    for (int i = 0; i < 3; i++) {
        const Vec3 inward = vec_normalize_or(vec_cross(triangle->normal, vec_sub(c[(i + 1) % 3], c[i])), normal);
        const float lowest_inset = vec_dot(inward, vec_sub(lowest, c[i]));
        const bool exposed = is_exposed(triangle_edge_kind(piece->triangle, i), front);
        inset = min_float(inset, lowest_inset);
        has_exposed_edge |= exposed;
        if (lowest_inset >= 0)
            continue;
        // What lies wholly beyond an inner edge is the neighbour's affair.
        const float outside = vec_dot(inward, c[i]) - convex_extent(convex, inward);
        if (outside > (exposed ? margin : AXIS_BIAS * size)) {
            *clearance = min_float(*clearance, max_float(outside, height));
            return TOUCH_NONE;
        }
    }

    *axis = axis_along(normal, height);
    const bool shallow = height > -SHALLOW * size;
    // Near an edge there may be a shorter way out than straight up.
    if (shallow && inset >= max_float(-4 * height, 0)) {
        axis->point = lowest;
        axis->has_point = true;
        return TOUCH_TRUE;
    }
    if (shallow && !has_exposed_edge)
        return TOUCH_INNER;

    uint32_t cache = 0;
    const Axis best = convex_axis(triangle, convex, margin, &cache);
    if (best.gap > margin)
        return TOUCH_NONE;
    if (!surface_faces(piece, best.normal))
        return best.gap > 0 ? TOUCH_PASSING : TOUCH_INNER;
    *axis = best;
    return TOUCH_TRUE;
}
