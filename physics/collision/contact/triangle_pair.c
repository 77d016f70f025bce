// A triangle of one surface against a triangle of another. Triangles that are apart say themselves which way the normal
// points. Triangles that cut through each other do not, having no inside, so their meshes are asked.
#include "physics/collision/contact/touch.h"

#define CLEARLY 0.05f // of the smaller mesh's radius: a triangle that reaches this far to one side belongs on that side

// The gaps along a unit direction and against it.
typedef struct Gaps {
    float along, against;
} Gaps;

static Gaps gaps_along(const Convex *a, const Convex *b, Vec3 direction)
{
    float low_a = HUGE_FLOAT, high_a = -HUGE_FLOAT, low_b = HUGE_FLOAT, high_b = -HUGE_FLOAT;
    for (int i = 0; i < 3; i++) {
        const float of_a = vec_dot(direction, a->corners[i]), of_b = vec_dot(direction, b->corners[i]);
        low_a = min_float(low_a, of_a), high_a = max_float(high_a, of_a);
        low_b = min_float(low_b, of_b), high_b = max_float(high_b, of_b);
    }
    return (Gaps){low_b - high_a, low_a - high_b};
}

static Axis better_way(Vec3 direction, Gaps gaps)
{
    return gaps.along >= gaps.against ? axis_along(direction, gaps.along)
                                      : axis_along(vec_negate(direction), gaps.against);
}

// 1 if the front of its triangles is its outside, -1 if the back is, and 0 if it has none. A closed mesh may be a room
// if it is much the larger of the two.
static float outside_of(const Piece *piece, const Piece *other)
{
    const Geometry *geometry = piece->member->geometry;
    if (triangles_one_sided(geometry))
        return 1;
    if (!(geometry->traits & SHAPE_CLOSED) || geometry->outer_radius >= 2 * other->member->geometry->outer_radius)
        return 0;
    return geometry->traits & SHAPE_INSIDE_OUT ? -1 : 1;
}

static Vec3 member_center(const Piece *piece)
{
    return transform_point(piece->member->pose, piece->member->geometry->unit_mass.center);
}

// The normal of `face`, turned toward the side on which `cutter` belongs.
static Axis side_of_face(const Piece *face, const Piece *cutter, Gaps gaps, float clearly)
{
    const Vec3 normal = face->convex.normal;
    const float outside = outside_of(face, cutter);
    const float facing = vec_dot(normal, cutter->convex.normal) * outside_of(cutter, face);
    const bool cutter_is_smaller = cutter->member->geometry->outer_radius <= face->member->geometry->outer_radius;
    const float height =
        vec_dot(normal, vec_sub(member_center(cutter_is_smaller ? cutter : face), face->convex.corners[0]));
    const bool by_center = cutter_is_smaller ? height >= 0 : height<0, by_reach = gaps.along> gaps.against;
    const bool reaches =
        min_float(gaps.along, gaps.against) < -clearly && max_float(gaps.along, gaps.against) > -clearly;

    // The flank of a pyramid faces away from the floor that its base has just dipped into, so facing can be outvoted.
    bool front = reaches ? by_reach : by_center;
    if (outside != 0)
        front = outside > 0;
    else if (fabsf(facing) > 0.2f && !(reaches && by_reach == by_center))
        front = facing < 0;
    return front ? axis_along(normal, gaps.along) : axis_along(vec_negate(normal), gaps.against);
}

static bool suits_both(const Piece *a, const Piece *b, Vec3 normal)
{
    return surface_faces(a, normal) && surface_faces(b, vec_negate(normal));
}

static bool comes_from_inside(const Piece *a, const Piece *b, Vec3 normal)
{
    return vec_dot(normal, a->convex.normal) * outside_of(a, b) < -0.2f ||
           vec_dot(normal, b->convex.normal) * outside_of(b, a) > 0.2f;
}

// The best axis across an edge of each, if it beats `least`.
static Axis best_edge_axis(const Convex *a, const Convex *b, float least)
{
    Axis best = axis_along(vec_splat(0), least);
    for (int i = 0; i < 3; i++) {
        const Vec3 edge_a = vec_sub(a->corners[(i + 1) % 3], a->corners[i]);
        for (int k = 0; k < 3; k++) {
            const Vec3 edge_b = vec_sub(b->corners[(k + 1) % 3], b->corners[k]), across = vec_cross(edge_a, edge_b);
            const float length_squared = vec_length_squared(across);
            if (!(length_squared > 1e-6f * vec_length_squared(edge_a) * vec_length_squared(edge_b)))
                continue;
            const Vec3 direction = vec_scale(across, 1 / sqrtf(length_squared));
            const Axis axis = better_way(direction, gaps_along(a, b, direction));
            if (axis.gap > best.gap)
                best = axis;
        }
    }
    return best;
}

TouchKind triangle_pair_touch(const Piece *a, const Piece *b, float margin, Axis *axis, float *clearance)
{
    const Gaps over_a = gaps_along(&a->convex, &b->convex, a->convex.normal);
    const Axis face_a = better_way(a->convex.normal, over_a);
    if (face_a.gap > margin)
        return TOUCH_NONE;
    const Gaps over_b = gaps_along(&b->convex, &a->convex, b->convex.normal);
    const Axis face_b = axis_flip(better_way(b->convex.normal, over_b));
    if (face_b.gap > margin)
        return TOUCH_NONE;

    const float radius = min_float(a->member->geometry->outer_radius, b->member->geometry->outer_radius);
    const float bias = 0.25f * AXIS_BIAS * radius;
    const Axis face = face_b.gap > face_a.gap + bias ? face_b : face_a;
    const Axis edges = best_edge_axis(&a->convex, &b->convex, face.gap + bias);
    const bool edges_win = !vec_is_zero(edges.normal);
    *axis = edges_win ? edges : face;
    if (axis->gap > margin)
        return TOUCH_NONE;
    *clearance = min_float(*clearance, axis->gap);
    const bool is_sound = !comes_from_inside(a, b, axis->normal) && suits_both(a, b, axis->normal);
    if (axis->gap > 0) {
        if (is_sound)
            return TOUCH_TRUE;
        *axis = face_a;
        return axis->gap > 0 && !comes_from_inside(a, b, axis->normal) ? TOUCH_PASSING : TOUCH_NONE;
    }
    if (edges_win && is_sound)
        return TOUCH_TRUE;

    const float best_gap = axis->gap;
    const Axis out_of_a = side_of_face(a, b, over_a, CLEARLY * radius);
    const Axis out_of_b = axis_flip(side_of_face(b, a, over_b, CLEARLY * radius));
    *axis = out_of_b.gap > out_of_a.gap + bias && surface_faces(a, out_of_b.normal) ? out_of_b : out_of_a;
    return axis->gap >= best_gap - 2 * bias && suits_both(a, b, axis->normal) ? TOUCH_TRUE : TOUCH_INNER;
}
