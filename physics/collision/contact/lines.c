// Along two flanks that cross at a small angle, the gap is a very flat parabola. The slightest tilt sends its lowest
// point far along, faster than tests can follow, and a log on one point would sink at each rock and be pushed out
// again, for ever. So it stands on a chord of the parabola.
#include "physics/collision/contact/lines.h"

#include "physics/tuning.h"

#define SHARPEST                                                                                                       \
    0.1f // of the smaller piece's size: the least radius of curvature that two lines are given between them

typedef struct Line {
    Vec3 start, along;
} Line;

// The edge of an outline that reaches farthest in a direction with both its ends.
static Line leading_edge(const Outline *outline, Vec3 direction)
{
    uint32_t tail = 0;
    if (outline->count > 2) {
        Leader leader = leader_none();
        for (uint32_t quad = 0; 4 * quad < outline->count; quad++) {
            const Wide3 middles =
                wide3_add_scaled(outline->corners[quad], outline_edges(outline, quad), wide_splat(0.5f));
            leader_offer(&leader,
                         wide_select(lanes_below(quad, outline->count), wide3_dot(middles, wide3_splat(direction)),
                                     leader.score),
                         quad);
        }
        tail = leader_winner(leader).index;
    }
    const Vec3 start = outline_corner(outline, tail);
    return (Line){start, vec_sub(outline_corner(outline, tail + 1 < outline->count ? tail + 1 : 0), start)};
}

static float flank_radius(const Convex *convex, const Outline *outline)
{
    return outline->count == 2 ? round_least_radius(as_round(convex->geometry)) : 0;
}

// The gap at a share t of B's line is height + climb * t + (aside + drift * t)^2 / (2 * radius).
typedef struct Parabola {
    float height, climb, aside, drift, radius; // m
    float low, high;                           // the shares between which it is beside A's line
    Vec3 sideways;                             // unit: the way in which `aside` counts
} Parabola;

static bool find_parabola(Line a, Line b, Vec3 normal, Parabola *gap)
{
    const Vec3 across = vec_cross(a.along, normal), offset = vec_sub(b.start, a.start);
    const float length_squared = vec_length_squared(across);
    if (!(length_squared > 0.5f * vec_length_squared(a.along)))
        return false;
    const float inverse = 1 / sqrtf(length_squared);
    const Vec3 sideways = vec_scale(across, inverse), forward = vec_scale(vec_cross(normal, sideways), inverse);
    const float start = vec_dot(forward, offset), rate = vec_dot(forward, b.along), rise = vec_dot(normal, a.along);
    if (fabsf(rate) < 1e-12f)
        return false;
    const float one = -start / rate, other = (1 - start) / rate;
    gap->low = max_float(min_float(one, other), 0);
    gap->high = min_float(max_float(one, other), 1);
    gap->height = vec_dot(normal, offset) - rise * start;
    gap->climb = vec_dot(normal, b.along) - rise * rate;
    gap->sideways = sideways;
    gap->aside = vec_dot(sideways, offset);
    gap->drift = vec_dot(sideways, b.along);
    return gap->low <= gap->high;
}

uint32_t clip_lines(const Convex *a, const Convex *b, const Outline outlines[2], const Axis *axis, Spot spots[2])
{
    const Line line = leading_edge(&outlines[1], vec_negate(axis->normal));
    const float size = pair_size(a, b), length = vec_length(line.along);
    const float of_b = flank_radius(b, &outlines[1]);
    Parabola gap = {.radius = max_float(flank_radius(a, &outlines[0]) + of_b, SHARPEST * size)};
    if (!find_parabola(leading_edge(&outlines[0], axis->normal), line, axis->normal, &gap))
        return 0;
    const float bend = max_float(square(gap.drift) / gap.radius, 1e-9f * size); // the second derivative
    const float half = min_float(sqrtf(2 * CHORD_SAG * size / bend), NEAR_TILT * length / bend);
    if (2 * half * length < SHORTEST_CHORD * size && axis->has_point)
        return 0;
    const float lowest = -(gap.climb + gap.aside * gap.drift / gap.radius) / bend;
    const float first = max_float(min_float(lowest - half, gap.high - 2 * half), gap.low);
    uint32_t count = 0;
    for (uint32_t i = 0; i < 2; i++) {
        const float t = i ? min_float(first + 2 * half, gap.high) : first, aside = gap.aside + gap.drift * t;
        const float height = gap.height + gap.climb * t + square(aside) / (2 * gap.radius);
        const float angle = aside / gap.radius; // by which the two touch to one side of their lines
        const Vec3 round_flank = vec_add_scaled(vec_scale(gap.sideways, -angle), axis->normal, 0.5f * square(angle));
        spots[count] = (Spot){vec_add_scaled(vec_add_scaled(line.start, line.along, t), round_flank, of_b),
                              max_float(height, axis->gap), i};
        count += fabsf(aside) <= 0.3f * gap.radius;
    }
    return count;
}
