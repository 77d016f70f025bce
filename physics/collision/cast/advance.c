// Conservative advancement (Mirtich, 1996) on the signed distance. The gap along any fixed axis is a lower bound for
// it, and turning bends that gap by no more than a known curvature, so one look ahead clears a whole span of time.
#include "physics/collision/cast/advance.h"

#include "physics/collision/cast/boxes.h"
#include "physics/collision/cast/pair.h"
#include "physics/collision/cast/path.h"
#include "physics/tuning.h"

#define CENTER_NOISE 1e-3f // of the thickness: a centre that sinks by less in a sweep only slides

// Only relative movement matters, so the centre of `a` stays where it is.
typedef struct Encounter {
    Path a, b;
    Convex now_a, now_b; // where they were last placed
    float limit;
} Encounter;

// A stretch of time.
typedef struct Window {
    float start, end;
} Window;

ALWAYS_INLINE void place_both(Encounter *encounter, float time)
{
    if (encounter->a.lever > 0)
        path_place(&encounter->a, time, &encounter->now_a);
    path_place(&encounter->b, time, &encounter->now_b);
}

static float gap_at(Encounter *encounter, float time, Vec3 axis)
{
    place_both(encounter, time);
    return quick_gap(&encounter->now_a, &encounter->now_b, axis);
}

static Separation separation_at(Encounter *encounter, float time, Vec3 guess)
{
    place_both(encounter, time);
    const Convex *a = &encounter->now_a, *b = &encounter->now_b;
    return is_ball_or_box(a) && is_ball_or_box(b) ? balls_or_boxes_separation(a, b)
                                                  : convex_separation(a, b, guess, HUGE_FLOAT);
}

// A time up to which the gap along `axis`, which is `slack` above `target` at `time`, stays above it.
static float advance_along(Encounter *encounter, Vec3 axis, float time, float slack, float target)
{
    const Swing a = swing_along(&encounter->a, axis), b = swing_along(&encounter->b, axis);
    const float closing = a.speed + b.speed - vec_dot(encounter->b.move, axis), left = encounter->limit - time;
    if (closing * left <= slack)
        return encounter->limit;
    const float at_full_speed = slack / closing, curvature = a.curvature + b.curvature;
    const float span = curvature * square(left) > 8 * slack ? sqrtf(8 * slack / curvature) : left;
    if (a.speed + b.speed == 0 || span <= at_full_speed)
        return time + at_full_speed;

    // Over the span, the gap stays above the parabola of that curvature through its two ends.
    const float fall = (slack - (gap_at(encounter, time + span, axis) - target)) / span + 0.5f * curvature * span;
    const float discriminant = square(fall) - 2 * curvature * slack;
    const float clear = fall > 0 && discriminant > 0 ? min_float(2 * slack / (fall + sqrtf(discriminant)), span) : span;
    return clear >= left ? encounter->limit : time + max_float(clear, at_full_speed);
}

// The farthest that a piece can reach along an axis however it turns, without its move.
ALWAYS_INLINE float widest_extent(const Path *path, Vec3 axis)
{
    const Convex *piece = path->mover.start;
    return path->lever > 0 ? vec_dot(path->mover.sweep->center, axis) + 1.0001f * (path->lever + piece->rounding)
                           : quick_extent(piece, axis);
}

// Outside this window the gap along the axis is above the target, whichever way the pieces are turned.
static Window window_along(const Encounter *encounter, Vec3 axis, float target)
{
    const float slack = -widest_extent(&encounter->b, vec_negate(axis)) - widest_extent(&encounter->a, axis) - target;
    const float opening = vec_dot(encounter->b.move, axis), limit = encounter->limit;
    if (slack + opening * limit >= 0)
        return (Window){0, slack >= 0 ? 0 : -slack / opening};
    return (Window){slack > 0 ? slack / -opening : 0, limit};
}

// The time up to which `b` stays above a face of `a`, or slides along it. They start `gap` apart along its normal.
static float time_over_face(Encounter *encounter, Vec3 normal, float gap, float depth)
{
    if (gap < -GRAZE_DEPTHS * depth)
        return 0;
    const float target = min_float(gap, 0) - depth, tolerance = SWEEP_TOLERANCE * depth, limit = encounter->limit;
    const Window window = window_along(encounter, normal, target + 0.5f * tolerance);
    float time = window.start;
    if (time > 0)
        gap = gap_at(encounter, time, normal);
    encounter->limit = window.end;
    for (int i = 0; i < MAX_SWEEP_ADVANCES && time < window.end && gap - target > tolerance; i++) {
        time = advance_along(encounter, normal, time, gap - target, target);
        if (time < window.end)
            gap = gap_at(encounter, time, normal);
    }
    encounter->limit = limit;
    return time < window.end ? time : limit;
}

// A body that is sunk into one tile meets the next one side on, though it only moves along the floor.
static bool grazes_a_face(Encounter *encounter, float depth)
{
    const Convex *a = encounter->a.mover.start;
    if (a->kind != CONVEX_HULL || as_hull(a->geometry)->face_count > MAX_GRAZED_FACES)
        return false;
    const Hull *hull = as_hull(a->geometry);
    for (uint32_t face = 0; face < hull->face_count; face++) {
        const Vec3 normal = mat_apply(a->axes, hull_faces(hull)[face].normal);
        const float gap = -quick_extent(encounter->b.mover.start, vec_negate(normal)) -
                          (vec_dot(a->position, normal) + hull_faces(hull)[face].offset);
        // From farther above, it could not have come to overlap while it passed over.
        if (gap < depth && time_over_face(encounter, normal, gap, depth) >= encounter->limit)
            return true;
    }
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
    const int axis = vec_greatest_axis(out);
    const Vec3 normal = axis == 0 ? a->axes.x : axis == 1 ? a->axes.y : a->axes.z;
    return vec_at(local, axis) < 0 ? vec_negate(normal) : normal;
}

static float thickness(const Convex *piece)
{
    return piece->geometry ? piece->geometry->inner_radius : 0;
}

// The first time at which the signed distance, which is as `apart` says at `time`, is within `tolerance` of `target`.
static float advance(Encounter *encounter, float time, Separation apart, float target, float tolerance)
{
    for (int i = 0; i < MAX_SWEEP_ADVANCES && apart.gap - target > tolerance; i++) {
        time = advance_along(encounter, apart.normal, time, apart.gap - target, target);
        if (time >= encounter->limit)
            return encounter->limit;
        apart = separation_at(encounter, time, apart.normal);
    }
    return time;
}

static void encounter_begin(Encounter *encounter, Mover a, Mover b, float limit)
{
    path_begin(&encounter->a, a, vec_splat(0));
    path_begin(&encounter->b, b, vec_sub(b.sweep->move, a.sweep->move));
    encounter->now_a = *a.start;
    encounter->now_b = *b.start;
    encounter->limit = limit;
}

static bool is_over_triangle(const Convex *triangle, Vec3 point)
{
    int turns = 0;
    for (int i = 0; i < 3; i++) {
        const Vec3 edge = vec_sub(triangle->corners[(i + 1) % 3], triangle->corners[i]);
        turns += vec_dot(vec_cross(edge, vec_sub(point, triangle->corners[i])), triangle->normal) > 0;
    }
    return turns % 3 == 0;
}

// For triangles that cut each other from the start. The corner of `b` that has gone through `a`, as seen from its
// body's centre, gets a share of the room that is left. Else a mesh could be let through a triangle at a time.
static float sink_further(Encounter *encounter, float depth)
{
    const Convex *a = encounter->a.mover.start, *b = encounter->b.mover.start;
    const float height = vec_dot(a->normal, vec_sub(encounter->b.mover.sweep->center, a->corners[0]));
    const Vec3 up = height < 0 ? vec_negate(a->normal) : a->normal;
    Vec3 corner = b->corners[0];
    for (int i = 1; i < 3; i++)
        corner = vec_dot(up, b->corners[i]) < vec_dot(up, corner) ? b->corners[i] : corner;
    if (!is_over_triangle(a, corner))
        return encounter->limit;
    const float gap = quick_gap(a, b, up), sinking = gap - gap_at(encounter, encounter->limit, up);
    const float allowed = clamp_float(0.25f * (depth / IMPACT_DEPTH + gap), 0.1f * depth, depth);
    return sinking > allowed ? encounter->limit * allowed / sinking : encounter->limit;
}

// Two triangles can pass through each other without ever overlapping, so `b` is stopped where it touches a copy of `a`
// that lies `depth` beyond.
static float triangles_impact(Encounter *encounter, Vec3 axis, float depth)
{
    const Mover a = encounter->a.mover, b = encounter->b.mover;
    const Vec3 away = vec_dot(encounter->b.move, axis) > 0 ? axis : vec_negate(axis);
    const Convex beyond = convex_shifted(a.start, vec_scale(away, 1.25f * depth));
    const Separation apart = convex_separation(&beyond, b.start, axis, HUGE_FLOAT);
    if (apart.gap <= 0.01f * depth)
        return sink_further(encounter, depth);
    Encounter shifted;
    encounter_begin(&shifted, (Mover){&beyond, a.sweep}, b, encounter->limit);
    return advance(&shifted, 0, apart, 0, min_float(SWEEP_TOLERANCE * depth, 0.5f * apart.gap));
}

// A ball that holds a piece however it turns.
static float turning_ball(Mover mover, Vec3 *center)
{
    const Vec3 own = convex_center(mover.start);
    *center = vec_is_zero(mover.sweep->turn) ? own : mover.sweep->center;
    return vec_length(vec_sub(own, *center)) + mover.start->geometry->outer_radius;
}

// Outside this window the balls around the two pieces are apart.
static Window window_of_balls(Mover a, Mover b, float limit)
{
    if (a.start->kind == CONVEX_TRIANGLE || b.start->kind == CONVEX_TRIANGLE)
        return (Window){0, limit};
    Vec3 center_a, center_b;
    const float radius = 1.0001f * (turning_ball(a, &center_a) + turning_ball(b, &center_b));
    const Vec3 between = vec_sub(center_b, center_a), move = vec_sub(b.sweep->move, a.sweep->move);
    const float speed_squared = vec_length_squared(move);
    if (speed_squared < 1e-20f)
        return (Window){0, vec_length_squared(between) < square(radius) ? limit : 0};
    const float nearest = -vec_dot(between, move) / speed_squared;
    const float half = sqrtf(max_float(square(radius) - vec_length_squared(vec_add_scaled(between, move, nearest)), 0) /
                             speed_squared);
    return (Window){max_float(nearest - half, 0), min_float(nearest + half, limit)};
}

// Contacts push a piece out on the side that its centre is on, so that centre must stay short of the other's middle,
// where the overlap would be `deepest`. The overlap cannot show this: a rod's is least as it passes flat through a
// wall.
static float time_of_center(Mover wall, Mover piece, float deepest, float limit)
{
    const Convex center = convex_of_ball(convex_center(piece.start), 0);
    Encounter encounter;
    encounter_begin(&encounter, wall, (Mover){&center, piece.sweep}, limit);
    const Separation apart = separation_at(&encounter, 0, likely_axis(wall.start, &center));
    const float room = apart.gap + thickness(wall.start) - SWEPT_ROOM * deepest, noise = CENTER_NOISE * deepest;
    const float allowed = max_float(0.75f * room, noise);
    const float time = advance(&encounter, 0, apart, apart.gap - allowed, SWEEP_TOLERANCE * allowed);
    return time < limit && room < noise ? 0 : time;
}

// A piece that overlaps a triangle at the start has a contact, whose normal is not the triangle's own but that of the
// ground as a whole. So the deeper it is, the more it is left to that contact, or it would be put back for ever.
static float advance_from_overlap(Encounter *encounter, Vec3 axis, float depth, float deepest)
{
    const Separation apart = separation_at(encounter, 0, axis);
    const float sunk = max_float(-apart.gap, 0);
    const float allowed = encounter->now_a.kind == CONVEX_TRIANGLE ? max_float(depth, sunk) : depth;
    const float time = advance(encounter, 0, apart, -sunk - allowed, SWEEP_TOLERANCE * allowed);
    if (sunk + allowed <= (1 - SWEPT_ROOM) * deepest)
        return time;
    return time_of_center(encounter->a.mover, encounter->b.mover, deepest, time);
}

float convex_impact(Mover a, Mover b, float depth, float limit)
{
    const Window window = window_of_balls(a, b, limit);
    if (window.start >= window.end)
        return limit;
    Encounter encounter; // large, so it is not cleared
    encounter_begin(&encounter, a, b, window.end);
    const bool both_flat = a.start->kind == CONVEX_TRIANGLE && b.start->kind == CONVEX_TRIANGLE;
    const float deepest = thickness(a.start) + thickness(b.start); // beyond this overlap, one is through the other
    if (!both_flat)
        depth = allowed_depth(depth, deepest);

    float time = window.start;
    Vec3 axis = vec_splat(0);
    if (time == 0) {
        axis = likely_axis(a.start, b.start);
        const float gap = quick_gap(a.start, b.start, axis), over = time_over_face(&encounter, axis, gap, depth);
        if (over >= window.end)
            return limit;
        if (both_flat)
            return triangles_impact(&encounter, axis, depth);
        time = gap >= 0 ? over : 0;
    }
    time = time > 0 ? advance(&encounter, time, separation_at(&encounter, time, axis), -depth, SWEEP_TOLERANCE * depth)
                    : advance_from_overlap(&encounter, axis, depth, deepest);
    return time >= window.end || (time > 0 && grazes_a_face(&encounter, depth)) ? limit : time;
}
