#include "physics/collision/cast/boxes.h"

#include "physics/shapes/quads.h"

#define PARALLEL_SINE 1e-3f // edges that are more nearly parallel give no axis

// The core is a point or a segment.
static Separation ball_from_round(const Convex *round, const Convex *ball)
{
    const Vec3 between = vec_sub(ball->position, round->position);
    const float half = round->kind == CONVEX_SEGMENT ? as_round(round->geometry)->half_height : 0;
    const Vec3 offset =
        vec_add_scaled(between, round->axes.y, -clamp_float(vec_dot(between, round->axes.y), -half, half));
    return (Separation){.normal = vec_normalize_or(offset, round->axes.x),
                        .gap = vec_length(offset) - (round->rounding + ball->rounding)};
}

// In the half plane through the axis and the ball, x runs outward and the outline is a cap, the side and a cap.
static Separation ball_from_cylinder(const Convex *cylinder, const Convex *ball)
{
    const Round *round = as_round(cylinder->geometry);
    const Vec3 local = convex_localize(cylinder, ball->position),
               outward = vec_normalize_or((Vec3){local.x, 0, local.z}, (Vec3){1, 0, 0});
    const Vec3 point = {vec_dot(local, outward), local.y, 0};
    const Vec3 rims[2] = {{round->bottom_radius, -round->half_height, 0}, {round->top_radius, round->half_height, 0}};
    const Vec3 side = vec_sub(rims[1], rims[0]), rim = rims[point.y > 0], from_rim = vec_sub(point, rims[0]);
    const Vec3 side_normal = vec_normalize_or((Vec3){side.y, -side.x, 0}, (Vec3){1, 0, 0});
    const float over_side = vec_dot(from_rim, side_normal), over_cap = fabsf(point.y) - round->half_height;
    const float share = vec_dot(from_rim, side) / vec_length_squared(side);
    Vec3 normal = {0, point.y > 0 ? 1.0f : -1.0f, 0};
    float distance = over_cap;
    if (over_side <= 0 && over_cap <= 0 ? over_side > over_cap : over_side > 0 && share >= 0 && share <= 1) {
        normal = side_normal;
        distance = over_side;
    } else if ((over_side > 0 || over_cap > 0) && !(over_cap > 0 && point.x <= rim.x)) {
        const Vec3 offset = vec_sub(point, rims[share > 0.5f]);
        normal = vec_normalize_or(offset, side_normal);
        distance = vec_length(offset);
    }
    const Vec3 way = {outward.x * normal.x, normal.y, outward.z * normal.x};
    return (Separation){.normal = mat_apply(cylinder->axes, way), .gap = distance - ball->rounding};
}

static Separation ball_from_box(const Convex *box, const Convex *ball)
{
    const Vec3 local = convex_localize(box, ball->position), out = vec_sub(vec_abs(local), box->geometry->core.upper);
    Vec3 way = vec_max(out, vec_splat(0));
    float distance = vec_length(way);
    if (distance > 1e-12f) {
        way = vec_scale(way, 1 / distance);
    } else {
        const int axis = vec_greatest_axis(out);
        way = (Vec3){axis == 0, axis == 1, axis == 2};
        distance = vec_at(out, axis);
    }
    way = (Vec3){local.x < 0 ? -way.x : way.x, local.y < 0 ? -way.y : way.y, local.z < 0 ? -way.z : way.z};
    return (Separation){.normal = mat_apply(box->axes, way), .gap = distance - ball->rounding};
}

// Lane i has axis i, and the fourth lane repeats the first.
ALWAYS_INLINE Wide3 axes_in_lanes(const Mat3 *axes)
{
    return quad_of_points(axes->x, axes->y, axes->z, axes->x);
}

ALWAYS_INLINE Wide next_axis(Wide x)
{
    return SHUFFLE(x, x, 1, 2, 0, 1);
}

ALWAYS_INLINE Vec3 axis_of(const Mat3 *axes, uint32_t index)
{
    return index == 0 ? axes->x : index == 1 ? axes->y : axes->z;
}

// The best of the 15 separating axes, three at a time.
static Separation box_from_box(const Convex *a, const Convex *b)
{
    const Vec3 between = vec_sub(b->position, a->position), half_a = a->geometry->core.upper,
               half_b = b->geometry->core.upper;
    const Wide3 axes_a = axes_in_lanes(&a->axes), axes_b = axes_in_lanes(&b->axes);
    const Wide halves_a = {half_a.x, half_a.y, half_a.z, half_a.x}, halves_b = {half_b.x, half_b.y, half_b.z, half_b.x};
    Wide cosines[3]; // of B's axis j with each of A's, without their signs
    Wide faces_a = wide_abs(wide3_dot(axes_a, wide3_splat(between))) - halves_a;
    Wide faces_b = wide_abs(wide3_dot(axes_b, wide3_splat(between))) - halves_b;
    UNROLLED for (uint32_t j = 0; j < 3; j++)
    {
        cosines[j] = wide_abs(wide3_dot(axes_a, wide3_splat(axis_of(&b->axes, j))));
        faces_a -= cosines[j] * halves_b[j];
        faces_b -= wide_abs(wide3_dot(axes_b, wide3_splat(axis_of(&a->axes, j)))) * halves_a[j];
    }
    Leader faces = leader_none(), edges = leader_none();
    leader_offer(&faces, faces_a, 0);
    leader_offer(&faces, faces_b, 1);
    UNROLLED for (uint32_t j = 0; j < 3; j++)
    {
        const Wide next = next_axis(cosines[j]), last = next_axis(next), sine = wide_sqrt(next * next + last * last);
        const Wide radii = next_axis(halves_a) * last + next_axis(next_axis(halves_a)) * next +
                           halves_b[(j + 1) % 3] * cosines[(j + 2) % 3] + halves_b[(j + 2) % 3] * cosines[(j + 1) % 3];
        const Wide centers = wide_abs(wide3_dot(axes_a, wide3_splat(vec_cross(axis_of(&b->axes, j), between))));
        leader_offer(&edges, wide_select(sine > PARALLEL_SINE, (centers - radii) / sine, wide_splat(-HUGE_FLOAT)), j);
    }
    const Winner face = leader_winner(faces), edge = leader_winner(edges);
    Vec3 normal = axis_of(face.index < 4 ? &a->axes : &b->axes, face.index % 4);
    const Separation best = {.normal = vec_dot(normal, between) < 0 ? vec_negate(normal) : normal, .gap = face.score};
    if (edge.score <= face.score)
        return best;
    // A short cross product has few digits, so the gap is measured along the axis as it has come out.
    normal = vec_normalize_or(vec_cross(axis_of(&a->axes, edge.index % 4), axis_of(&b->axes, edge.index / 4)), normal);
    normal = vec_dot(normal, between) < 0 ? vec_negate(normal) : normal;
    const float gap = quick_gap(a, b, normal);
    return gap > best.gap ? (Separation){.normal = normal, .gap = gap} : best;
}

Separation balls_or_boxes_separation(const Convex *a, const Convex *b)
{
    if (b->kind == CONVEX_POINT)
        return a->kind == CONVEX_POINT ? ball_from_round(a, b) : ball_from_box(a, b);
    if (a->kind != CONVEX_POINT)
        return box_from_box(a, b);
    Separation apart = ball_from_box(b, a);
    apart.normal = vec_negate(apart.normal);
    return apart;
}

bool ball_separation(const Convex *ball, const Convex *other, Separation *apart)
{
    if (other->kind == CONVEX_POINT || other->kind == CONVEX_SEGMENT)
        *apart = ball_from_round(other, ball);
    else if (other->kind == CONVEX_CYLINDER)
        *apart = ball_from_cylinder(other, ball);
    else if (is_ball_or_box(other))
        *apart = ball_from_box(other, ball);
    else
        return false;
    apart->normal = vec_negate(apart->normal);
    apart->point = vec_add_scaled(ball->position, apart->normal, apart->gap + ball->rounding);
    return true;
}
