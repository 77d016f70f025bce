// Conservative advancement (Mirtich, 1996) on the signed distance. The gap along any fixed axis is a lower bound for
// it, and turning bends that gap by no more than a known curvature, so one look ahead clears a whole span of time.
#include "physics/collision/cast/advance.h"

#include "physics/shapes/hull.h"
#include "physics/tuning.h"

typedef struct Path {
    Mover mover;
    float lever;     // m from the centre of mass to the farthest point of the piece's core
    float offset;    // the same for the piece's own centre
    float axis_turn; // rad: how far the axis of a round piece swings; for any other piece, the whole turn
    float turn;      // rad
} Path;

typedef struct Encounter {
    Path a, b;
    float limit;
} Encounter;

static Path path_of(Mover mover)
{
    const Convex *piece = mover.start;
    const Sweep *sweep = mover.sweep;
    Path path = {.mover = mover};
    if (vec_is_zero(sweep->turn))
        return path;
    path.turn = path.axis_turn = vec_length(sweep->turn);
    if (piece->kind == CONVEX_TRIANGLE) {
        for (int i = 0; i < 3; i++)
            path.lever = max_float(path.lever, vec_length(vec_sub(piece->corners[i], sweep->center)));
        return path;
    }
    path.offset = vec_length(vec_sub(convex_center(piece), sweep->center));
    path.lever = path.offset + max_float(piece->geometry->outer_radius - piece->rounding, 0);
    if (piece->kind != CONVEX_HULL && piece->kind != CONVEX_GENERAL)
        path.axis_turn = vec_length(vec_cross(sweep->turn, piece->axes.y));
    return path;
}

// Moved by `shift` as well as turned. Only relative movement matters, so `a` stays where it is.
static Convex piece_at(const Path *path, float time, Vec3 shift)
{
    Convex piece = *path->mover.start;
    const Sweep *sweep = path->mover.sweep;
    const bool triangle = piece.kind == CONVEX_TRIANGLE;
    Vec3 *points = triangle ? piece.corners : &piece.position;
    const int count = triangle ? 3 : 1;
    if (path->lever > 0 && time > 0) {
        const Mat3 m = quat_to_matrix(quat_normalize(quat_from_turn(vec_scale(sweep->turn, time))));
        for (int i = 0; i < count; i++)
            points[i] = vec_add(sweep->center, mat_apply(m, vec_sub(points[i], sweep->center)));
        if (triangle)
            piece.normal = mat_apply(m, piece.normal);
        else
            piece.axes = (Mat3){mat_apply(m, piece.axes.x), mat_apply(m, piece.axes.y), mat_apply(m, piece.axes.z)};
    }
    for (int i = 0; i < count; i++)
        points[i] = vec_add(points[i], shift);
    return piece;
}

static Vec3 relative_move(const Encounter *encounter)
{
    return vec_sub(encounter->b.mover.sweep->move, encounter->a.mover.sweep->move);
}

static void pieces_at(const Encounter *encounter, float time, Convex *a, Convex *b)
{
    *a = piece_at(&encounter->a, time, vec_splat(0));
    *b = piece_at(&encounter->b, time, vec_scale(relative_move(encounter), time));
}

// Bounds on how fast turning changes a piece's extent along an axis, and on how fast that rate changes.
typedef struct Swing {
    float speed, curvature;
} Swing;

static Swing swing_along(const Path *path, Vec3 axis)
{
    if (path->lever == 0)
        return (Swing){0, 0};
    const float across = 1.01f * vec_length(vec_cross(axis, path->mover.sweep->turn));
    const float speed = across * path->offset + min_float(across, path->axis_turn) * (path->lever - path->offset);
    return (Swing){speed, across * path->turn * path->lever};
}

// A time up to which the gap along `axis`, which is `slack` above `target` at `time`, stays above it.
static float advance_along(const Encounter *encounter, Vec3 axis, float time, float slack, float target)
{
    const Swing a = swing_along(&encounter->a, axis), b = swing_along(&encounter->b, axis);
    const float closing = a.speed + b.speed - vec_dot(relative_move(encounter), axis), left = encounter->limit - time;
    if (closing * left <= slack)
        return encounter->limit;
    const float at_full_speed = slack / closing, curvature = a.curvature + b.curvature;
    const float span = curvature * square(left) > 8 * slack ? sqrtf(8 * slack / curvature) : left;
    if (a.speed + b.speed == 0 || span <= at_full_speed)
        return time + at_full_speed;

    // Over the span, the gap stays above the parabola of that curvature through its two ends.
    Convex later_a, later_b;
    pieces_at(encounter, time + span, &later_a, &later_b);
    const float fall = (slack - (gap_along(&later_a, &later_b, axis) - target)) / span + 0.5f * curvature * span;
    const float discriminant = square(fall) - 2 * curvature * slack;
    const float clear = fall > 0 && discriminant > 0 ? min_float(2 * slack / (fall + sqrtf(discriminant)), span) : span;
    return clear >= left ? encounter->limit : time + max_float(clear, at_full_speed);
}

// Whether `b` stays above a face of `a`, or slides along it, for the whole time.
static bool passes_over(const Encounter *encounter, Vec3 normal, float depth)
{
    float gap = gap_along(encounter->a.mover.start, encounter->b.mover.start, normal), time = 0;
    const float target = min_float(gap, 0) - depth;
    if (gap < -GRAZE_DEPTHS * depth)
        return false;
    for (int i = 0; i < MAX_SWEEP_ADVANCES && gap - target > SWEEP_TOLERANCE * depth; i++) {
        time = advance_along(encounter, normal, time, gap - target, target);
        if (time >= encounter->limit)
            return true;
        Convex a, b;
        pieces_at(encounter, time, &a, &b);
        gap = gap_along(&a, &b, normal);
    }
    return false;
}

// A body that is sunk into one tile meets the next one side on, though it only moves along the floor.
static bool grazes_a_face(const Encounter *encounter, float depth)
{
    const Convex *a = encounter->a.mover.start;
    if (a->kind != CONVEX_HULL || as_hull(a->geometry)->face_count > MAX_GRAZED_FACES)
        return false;
    const Hull *hull = as_hull(a->geometry);
    for (uint32_t face = 0; face < hull->face_count; face++)
        if (passes_over(encounter, mat_apply(a->axes, hull->faces[face].normal), depth))
            return true;
    return false;
}

// The outward normal of the face of `a` that the centre of `b` stands highest above, or a fair guess at it.
static Vec3 likely_axis(const Convex *a, const Convex *b)
{
    const Vec3 center = convex_center(b);
    if (a->kind == CONVEX_TRIANGLE)
        return vec_dot(a->normal, vec_sub(center, a->corners[0])) < 0 ? vec_negate(a->normal) : a->normal;
    if (!(a->geometry->traits & SHAPE_FILLS_CORE))
        return vec_normalize_or(vec_sub(center, convex_center(a)), (Vec3){0, 1, 0});
    const Vec3 local = convex_localize(a, center), out = vec_sub(vec_abs(local), a->geometry->core.upper);
    const int axis = out.x > out.y && out.x > out.z ? 0 : out.z > out.y ? 2 : 1;
    const Vec3 normal = axis == 0 ? a->axes.x : axis == 1 ? a->axes.y : a->axes.z;
    return vec_at(local, axis) < 0 ? vec_negate(normal) : normal;
}

static float thickness(const Convex *piece)
{
    return piece->geometry ? piece->geometry->inner_radius : 0;
}

// The first time at which the signed distance, which starts as `apart` says, is within `tolerance` of `target`.
static float advance(const Encounter *encounter, Separation apart, float target, float tolerance)
{
    float time = 0;
    for (int i = 0; i < MAX_SWEEP_ADVANCES && apart.gap - target > tolerance; i++) {
        time = advance_along(encounter, apart.normal, time, apart.gap - target, target);
        if (time >= encounter->limit)
            return encounter->limit;
        Convex a, b;
        pieces_at(encounter, time, &a, &b);
        apart = convex_separation(&a, &b, apart.normal, HUGE_FLOAT);
    }
    return time;
}

// Two triangles can pass through each other without ever overlapping, so `b` is stopped where it touches a copy of `a`
// that lies `depth` beyond.
static float triangles_impact(Encounter *encounter, Vec3 axis, float depth)
{
    const Convex *b = encounter->b.mover.start;
    const Vec3 away = vec_dot(relative_move(encounter), axis) > 0 ? axis : vec_negate(axis);
    const Convex beyond = piece_at(&encounter->a, 0, vec_scale(away, 1.25f * depth));
    const Separation apart = convex_separation(&beyond, b, axis, HUGE_FLOAT);
    Encounter shifted = *encounter;
    shifted.a.mover.start = &beyond;
    const float tolerance = min_float(SWEEP_TOLERANCE * depth, 0.5f * apart.gap);
    return apart.gap > 0.01f * depth ? advance(&shifted, apart, 0, tolerance) : encounter->limit;
}

float convex_impact(Mover a, Mover b, float depth, float limit)
{
    Encounter encounter = {path_of(a), path_of(b), limit};
    const Vec3 axis = likely_axis(a.start, b.start);
    const bool both_flat = a.start->kind == CONVEX_TRIANGLE && b.start->kind == CONVEX_TRIANGLE;
    const float deepest = thickness(a.start) + thickness(b.start); // beyond this overlap, one is through the other
    if (!both_flat)
        depth = min_float(depth, 0.2f * deepest + 1e-3f * depth);
    if (passes_over(&encounter, axis, depth))
        return limit;
    if (both_flat)
        return triangles_impact(&encounter, axis, depth);

    // A body that starts deep gets a share of the room that is left, so no number of steps takes it through.
    const Separation apart = convex_separation(a.start, b.start, axis, HUGE_FLOAT);
    const float sunk = min_float(apart.gap, 0), allowed = clamp_float(0.25f * (deepest + sunk), 0.01f * depth, depth);
    const bool at_the_limit = deepest + sunk < 0.2f * depth;
    if (at_the_limit && -vec_dot(relative_move(&encounter), apart.normal) * limit > depth)
        return 0;
    const float time = advance(&encounter, apart, sunk - allowed, SWEEP_TOLERANCE * allowed);
    return time < limit && grazes_a_face(&encounter, depth) ? limit : time;
}
