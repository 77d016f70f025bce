#include "physics/constraints/path/spline.h"

#include "physics/base/trig.h"

#define SAMPLES 8        // of a segment, to search it or to carry a direction along it
#define MOST_ROUNDS 64   // of following a point; each goes as far as the next knot
#define NEAR_SHARE 1e-4f // of a segment: the round after such a step would change nothing

// One segment is start + a t + b t^2 + c t^3.
typedef struct Cubic {
    Vec3 start, a, b, c;
} Cubic;

// The speed at an end is that which makes a cubic follow an arc most closely.
static Vec3 end_rate(Vec3 tangent, Vec3 chord)
{
    const float length = vec_length(chord);
    return vec_scale(tangent, 2 * length * length / (length + max_float(vec_dot(tangent, chord), 0) + 1e-20f));
}

static Cubic cubic_from(const Knot *knot)
{
    const Vec3 chord = vec_sub(knot[1].position, knot[0].position);
    const Vec3 first = end_rate(knot[0].tangent, chord), last = end_rate(knot[1].tangent, chord);
    const Vec3 c = vec_add_scaled(vec_add(first, last), chord, -2);
    return (Cubic){knot->position, first, vec_sub(vec_sub(chord, first), c), c};
}

static Vec3 from_start(const Cubic *cubic, float t)
{
    return vec_scale(vec_add_scaled(cubic->a, vec_add_scaled(cubic->b, cubic->c, t), t), t);
}

static Vec3 rate_at(const Cubic *cubic, float t)
{
    return vec_add_scaled(cubic->a, vec_add_scaled(vec_scale(cubic->b, 2), cubic->c, 3 * t), t);
}

// By Gauss's rule of four points.
static float length_to(const Cubic *cubic, float t)
{
    static const float nodes[4] = {0.06943184f, 0.33000948f, 0.66999052f, 0.93056816f},
                       weights[4] = {0.17392742f, 0.32607258f, 0.32607258f, 0.17392742f};
    float sum = 0;
    for (int i = 0; i < 4; i++)
        sum += weights[i] * vec_length(rate_at(cubic, nodes[i] * t));
    return sum * t;
}

static Vec3 direction_between(const Knot *from, const Knot *to)
{
    return vec_normalize_or(vec_sub(to->position, from->position), (Vec3){1, 0, 0});
}

// The other end's tangent of an arc over a unit chord.
static Vec3 mirrored(Vec3 tangent, Vec3 chord)
{
    return vec_sub(vec_scale(chord, 2 * vec_dot(tangent, chord)), tangent);
}

// A tangent runs from the knot before to the knot after, so a long straight is hardly bent by a short curve beside it.
void spline_fit(Knot *knots, uint32_t segments, bool closed)
{
    Knot *last = &knots[segments];
    for (uint32_t i = 1; i < segments; i++)
        knots[i].tangent = direction_between(&knots[i - 1], &knots[i + 1]);
    if (closed || segments == 1) {
        knots->tangent = last->tangent = direction_between(last - 1, knots + 1);
    } else {
        knots->tangent = mirrored(knots[1].tangent, direction_between(knots, knots + 1));
        last->tangent = mirrored(last[-1].tangent, direction_between(last - 1, last));
    }
    double distance = 0;
    knots->distance = 0;
    for (uint32_t i = 0; i < segments; i++) {
        const Cubic cubic = cubic_from(&knots[i]);
        distance += (double)length_to(&cubic, 1);
        knots[i + 1].distance = (float)distance;
    }
}

static Vec3 unit_across(Vec3 v, Vec3 tangent)
{
    return vec_normalize_or(vec_add_scaled(v, tangent, -vec_dot(v, tangent)), vec_perpendicular(tangent));
}

// Turns `up` as the shortest turns from tangent to tangent do.
static Vec3 carried_along(const Knot *knot)
{
    const Cubic cubic = cubic_from(knot);
    Vec3 up = knot->up, tangent = knot->tangent;
    for (int i = 1; i <= SAMPLES; i++) {
        const Vec3 next = vec_normalize_or(rate_at(&cubic, (float)i / SAMPLES), tangent);
        up = vec_add_scaled(up, vec_add(tangent, next),
                            -vec_dot(up, next) / max_float(1 + vec_dot(tangent, next), 1e-3f));
        tangent = next;
    }
    return unit_across(up, tangent);
}

void spline_carry_ups(Knot *knots, uint32_t segments, bool closed)
{
    knots->up = unit_across((Vec3){0, 1, 0}, knots->tangent);
    for (uint32_t i = 0; i < segments; i++)
        knots[i + 1].up = carried_along(&knots[i]);
    if (!closed)
        return;
    // It comes home twisted, which is undone evenly along the way.
    const Knot *last = &knots[segments];
    const float twist =
        arc_tangent(vec_dot(vec_cross(last->up, knots->up), knots->tangent), vec_dot(last->up, knots->up));
    for (Knot *knot = knots + 1; knot <= last; knot++)
        knot->up = quat_rotate(quat_from_axis_angle(knot->tangent, twist * knot->distance / last->distance), knot->up);
}

SplinePoint spline_point(const Spline *spline, SplinePlace place)
{
    const Knot *knot = &spline->knots[place.segment];
    const Cubic cubic = cubic_from(knot);
    const Vec3 rate = rate_at(&cubic, place.share), tangent = vec_normalize_or(rate, (Vec3){1, 0, 0});
    const Vec3 bend = vec_add_scaled(vec_scale(cubic.b, 2), cubic.c, 6 * place.share);
    const float speed = vec_length(rate) + 1e-9f;
    const Vec3 curvature = vec_scale(vec_add_scaled(bend, tangent, -vec_dot(bend, tangent)), 1 / square(speed));

    const Vec3 up_rate = vec_sub(knot[1].up, knot[0].up), blend = vec_add_scaled(knot->up, up_rate, place.share);
    const Vec3 up = unit_across(blend, tangent), side = vec_cross(tangent, up);
    const float roll = (vec_dot(up_rate, side) / speed - vec_dot(blend, tangent) * vec_dot(curvature, side)) /
                       max_float(vec_dot(blend, up), 1e-3f);
    return (SplinePoint){vec_add(cubic.start, from_start(&cubic, place.share)),
                         {tangent, up, side},
                         curvature,
                         vec_add_scaled(vec_cross(tangent, curvature), tangent, roll)};
}

float spline_distance(const Spline *spline, SplinePlace place)
{
    const Cubic cubic = cubic_from(&spline->knots[place.segment]);
    return spline->knots[place.segment].distance + length_to(&cubic, place.share);
}

SplinePlace spline_place_at(const Spline *spline, float distance)
{
    const double length = spline_length(spline);
    if (spline->closed)
        distance = (float)((double)distance - length * floor((double)distance / length));
    uint32_t low = 0, high = spline->segments;
    while (high - low > 1)
        *(spline->knots[(low + high) / 2].distance <= distance ? &low : &high) = (low + high) / 2;
    const Cubic cubic = cubic_from(&spline->knots[low]);
    const float within = distance - spline->knots[low].distance;
    float share = 0.5f;
    for (int round = 0; round < SAMPLES; round++)
        share = clamp_float(share + (within - length_to(&cubic, share)) / (vec_length(rate_at(&cubic, share)) + 1e-9f),
                            0, 1);
    return (SplinePlace){low, share};
}

SplinePlace spline_follow(const Spline *spline, SplinePlace from, Vec3 point)
{
    SplinePlace place = from;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const Cubic cubic = cubic_from(&spline->knots[place.segment]);
        const Vec3 rate = rate_at(&cubic, place.share);
        const Vec3 miss = vec_sub(vec_sub(point, cubic.start), from_start(&cubic, place.share));
        const float wanted = place.share + vec_dot(miss, rate) / (vec_length_squared(rate) + 1e-18f);
        const float share = clamp_float(wanted, 0, 1), step = fabsf(share - place.share);
        place.share = share;
        if (wanted > 1 + NEAR_SHARE && (spline->closed || place.segment + 1 < spline->segments))
            place = (SplinePlace){(place.segment + 1) % spline->segments, 0};
        else if (wanted < -NEAR_SHARE && (spline->closed || place.segment))
            place = (SplinePlace){(place.segment + spline->segments - 1) % spline->segments, 1};
        else if (step < NEAR_SHARE)
            break;
    }
    return place;
}

static float miss_squared(const Spline *spline, SplinePlace place, Vec3 point)
{
    const Cubic cubic = cubic_from(&spline->knots[place.segment]);
    return vec_length_squared(vec_sub(vec_sub(point, cubic.start), from_start(&cubic, place.share)));
}

// Each segment's best sample is refined, since another stretch of the curve may pass nearer than the samples lie.
SplinePlace spline_nearest(const Spline *spline, Vec3 point)
{
    SplinePlace best = {0, 0};
    for (uint32_t segment = 0; segment < spline->segments; segment++) {
        const Spline alone = {spline->knots + segment, 1, false};
        SplinePlace sample = {0, 0};
        for (int i = 1; i <= SAMPLES; i++) {
            const SplinePlace next = {0, (float)i / SAMPLES};
            sample = miss_squared(&alone, next, point) < miss_squared(&alone, sample, point) ? next : sample;
        }
        const SplinePlace refined = spline_follow(&alone, sample, point);
        sample = miss_squared(&alone, refined, point) < miss_squared(&alone, sample, point) ? refined : sample;
        if (miss_squared(&alone, sample, point) < miss_squared(spline, best, point))
            best = (SplinePlace){segment, sample.share};
    }
    return best;
}
