// A cylinder or a cone against another solid of revolution. Toward any direction, each shows one line from rim to rim,
// and curves away to both sides of it. So the best axis is a cap's, or else Newton's method finds it: each step is the
// nearest points of two segments, in a metric that the curvatures give.
#include "physics/collision/contact/axis.h"
#include "physics/tuning.h"

#define MOST_STEPS 10
#define LONGEST_STEP 0.5f // rad
#define SETTLED 2e-3f     // rad: after a step this short, the error is far smaller still
#define STIFFNESS 0.01f   // of the size: the least curvature assumed, which keeps steps finite where two lines cross

// A piece's core, with the axis that its other end lies along.
typedef struct Spindle {
    Vec3 center, axis;
    float half_height, radii[2]; // of the bottom and top ends, less the rounding
    bool has_caps;               // or else its ends are balls
} Spindle;

static Spindle spindle_of(const Convex *convex)
{
    if (!convex->geometry)
        return (Spindle){.center = convex->position, .axis = {0, 1, 0}};
    const Round *round = as_round(convex->geometry);
    return (Spindle){convex->position,
                     convex->axes.y,
                     round->half_height,
                     {round->bottom_radius - convex->rounding, round->top_radius - convex->rounding},
                     convex->kind == CONVEX_CYLINDER};
}

// The line that a spindle shows toward a direction.
typedef struct Flank {
    Vec3 start, along;
    Vec3 outward; // unit, from the axis
    float sine;   // between the direction and the axis; 1 for balls
    float extent; // along the direction
} Flank;

ALWAYS_INLINE Flank flank_toward(const Spindle *spindle, Vec3 direction)
{
    Flank flank = {.outward = direction, .sine = 1};
    if (spindle->has_caps) {
        const Vec3 radial = vec_cross(vec_cross(spindle->axis, direction), spindle->axis);
        flank.sine = vec_length(radial);
        flank.outward = flank.sine > 1e-4f ? vec_scale(radial, 1 / flank.sine) : vec_perpendicular(spindle->axis);
    }
    flank.start = vec_add_scaled(vec_add_scaled(spindle->center, spindle->axis, -spindle->half_height), flank.outward,
                                 spindle->radii[0]);
    flank.along = vec_add_scaled(vec_scale(spindle->axis, 2 * spindle->half_height), flank.outward,
                                 spindle->radii[1] - spindle->radii[0]);
    flank.extent = vec_dot(flank.start, direction) + max_float(vec_dot(flank.along, direction), 0);
    return flank;
}

ALWAYS_INLINE Vec3 flank_tip(const Flank *flank, Vec3 direction)
{
    return vec_add_scaled(flank->start, flank->along, vec_dot(flank->along, direction) > 0 ? 1.0f : 0.0f);
}

// The normal of the cap of `capped` that faces the other. It has a point if the other's nearest lies over the cap.
ALWAYS_INLINE Axis cap_axis(const Spindle *capped, const Spindle *other)
{
    const bool top = vec_dot(vec_sub(other->center, capped->center), capped->axis) > 0;
    const Vec3 normal = top ? capped->axis : vec_negate(capped->axis);
    const Flank flank = flank_toward(other, vec_negate(normal));
    const Vec3 tip = flank_tip(&flank, vec_negate(normal)), offset = vec_sub(tip, capped->center);
    const float height = vec_dot(offset, normal);
    return (Axis){normal, height - capped->half_height,
                  NONE,   NONE,
                  tip,    vec_length_squared(offset) - square(height) <= square(capped->radii[top])};
}

// From one axis to the other where they are nearest, which is close to the answer unless a cap holds the contact.
static Vec3 between_axes(const Spindle *a, const Spindle *b)
{
    const Vec3 offset = vec_sub(b->center, a->center);
    const float cosine = vec_dot(a->axis, b->axis), on_a = vec_dot(offset, a->axis), on_b = vec_dot(offset, b->axis);
    const float crossing =
        clamp_float((on_a - cosine * on_b) / max_float(1 - square(cosine), 1e-6f), -a->half_height, a->half_height);
    const float t = clamp_float(crossing * cosine - on_b, -b->half_height, b->half_height);
    const float s = clamp_float(t * cosine + on_a, -a->half_height, a->half_height);
    return vec_normalize_or(vec_add_scaled(vec_add_scaled(offset, b->axis, t), a->axis, -s),
                            vec_perpendicular(a->axis));
}

typedef struct Vec2 {
    float x, y;
} Vec2;

// The plane square to the present direction, in which steps are taken.
typedef struct Tangent {
    Vec3 x, y;
    float xx, xy, yy; // the inverse of the gap's curvature
} Tangent;

ALWAYS_INLINE Vec2 flatten(const Tangent *plane, Vec3 v)
{
    return (Vec2){vec_dot(plane->x, v), vec_dot(plane->y, v)};
}

// The turn that an offset between the two points calls for.
ALWAYS_INLINE Vec2 turn_for(const Tangent *plane, Vec2 v)
{
    return (Vec2){plane->xx * v.x + plane->xy * v.y, plane->xy * v.x + plane->yy * v.y};
}

ALWAYS_INLINE float dot2(Vec2 a, Vec2 b)
{
    return a.x * b.x + a.y * b.y;
}

typedef struct Newton {
    Spindle a, b;
    float size;
    Vec3 normal;
    float shares[2]; // where the points lie on the two flanks, from 0 to 1
} Newton;

ALWAYS_INLINE float radius_at(const Spindle *spindle, float share)
{
    return spindle->radii[0] + share * (spindle->radii[1] - spindle->radii[0]);
}

// A rim of radius r, seen at an angle from its axis, curves with a radius of r over the angle's sine.
ALWAYS_INLINE Tangent tangent_plane(const Newton *newton, const Flank *a, const Flank *b, float gap)
{
    Tangent plane;
    plane.x = vec_cross(newton->a.axis, a->outward);
    plane.y = vec_cross(newton->normal, plane.x);
    const float of_a = radius_at(&newton->a, newton->shares[0]) / max_float(a->sine, 1e-4f);
    const float radius_b = radius_at(&newton->b, newton->shares[1]);
    const float of_b = newton->b.has_caps ? radius_b / max_float(b->sine, 1e-4f) : 0;
    const float all_round =
        max_float(gap + (newton->b.has_caps ? 0 : radius_b),
                  STIFFNESS * max_float(newton->size, 0.2f * (newton->a.half_height + newton->b.half_height)));
    const Vec2 rim = flatten(&plane, vec_cross(newton->b.axis, b->outward));
    const float xx = of_a + of_b * square(rim.x) + all_round, yy = of_b * square(rim.y) + all_round;
    const float scale = 1 / (of_a * yy + all_round * (of_b * dot2(rim, rim) + all_round));
    plane.xx = yy * scale;
    plane.xy = -of_b * rim.x * rim.y * scale;
    plane.yy = xx * scale;
    return plane;
}

// Moves the points to where the gap between them, after the best turn for them, is least. Returns that turn.
ALWAYS_INLINE Vec3 newton_step(Newton *newton, const Flank *a, const Flank *b, float gap)
{
    const Tangent plane = tangent_plane(newton, a, b, gap);
    const Vec2 offset = flatten(&plane, vec_sub(b->start, a->start));
    const Vec2 along_a = flatten(&plane, a->along), along_b = flatten(&plane, b->along);
    const Vec2 by_offset = turn_for(&plane, offset), by_a = turn_for(&plane, along_a), by_b = turn_for(&plane, along_b);
    const float tiny = 1e-9f * newton->size;
    const float aa = dot2(along_a, by_a) + tiny, bb = dot2(along_b, by_b) + tiny, ab = dot2(along_a, by_b);
    const float pull_a = vec_dot(newton->normal, a->along) + dot2(along_a, by_offset);
    const float pull_b = -vec_dot(newton->normal, b->along) - dot2(along_b, by_offset);
    const float crossing =
        clamp_float((pull_a * bb + pull_b * ab) / max_float(aa * bb - ab * ab, 1e-6f * aa * bb), 0, 1);
    const float t = clamp_float((pull_b + ab * crossing) / bb, 0, 1), s = clamp_float((pull_a + ab * t) / aa, 0, 1);
    newton->shares[0] = s;
    newton->shares[1] = t;
    return vec_add_scaled(vec_scale(plane.x, by_offset.x + t * by_b.x - s * by_a.x), plane.y,
                          by_offset.y + t * by_b.y - s * by_a.y);
}

// The flank jumps to the other side where the direction passes over a cap's normal, so a step stops short of that.
ALWAYS_INLINE float share_of_step(const Flank *flank, Vec3 turn, float sign)
{
    const float inward = -sign * vec_dot(turn, flank->outward);
    return inward > 0.9f * flank->sine ? 0.9f * flank->sine / inward : 1;
}

// A point between a flank's ends is nearest only along a direction square to it. On a long flank rounding would show.
ALWAYS_INLINE Vec3 square_to_flank(Vec3 direction, const Flank *flank, float share)
{
    const float length_squared = vec_length_squared(flank->along);
    if (share <= 0 || share >= 1 || length_squared == 0)
        return direction;
    return vec_add_scaled(direction, flank->along, -vec_dot(direction, flank->along) / length_squared);
}

// Returns whether it has settled, or shown a gap above `limit`. `best` has the widest gap that it has seen in any case.
static bool run_newton(Newton *newton, float limit, Axis *best)
{
    bool settled = false;
    for (int step = 0; step < MOST_STEPS; step++) {
        const Flank a = flank_toward(&newton->a, newton->normal),
                    b = flank_toward(&newton->b, vec_negate(newton->normal));
        const float gap = -a.extent - b.extent;
        if (gap > best->gap || settled)
            *best =
                (Axis){newton->normal, gap, NONE, NONE, vec_add_scaled(b.start, b.along, newton->shares[1]), settled};
        if (settled || gap > limit)
            return true;
        const Vec3 turn = newton_step(newton, &a, &b, gap);
        const float length_squared = vec_length_squared(turn);
        settled = length_squared < square(SETTLED * min_float(10 * min_float(a.sine, b.sine), 1));
        float share = min_float(share_of_step(&a, turn, 1), share_of_step(&b, turn, -1));
        if (length_squared > square(LONGEST_STEP))
            share = min_float(share, LONGEST_STEP / sqrtf(length_squared));
        Vec3 normal = vec_add_scaled(newton->normal, turn, share);
        if (settled)
            normal = square_to_flank(square_to_flank(normal, &b, newton->shares[1]), &a, newton->shares[0]);
        newton->normal = vec_normalize_or(normal, newton->normal);
    }
    return false;
}

// m. Rims that overlap can be parted in several ways, of which the search finds the nearest. A side, well away from its
// ends, leaves only one.
static float trusted_depth(const Newton *newton)
{
    const float *s = newton->shares;
    const float inset =
        max_float(min_float(s[0], 1 - s[0]) * newton->a.half_height, min_float(s[1], 1 - s[1]) * newton->b.half_height);
    return clamp_float(inset, SHALLOW * newton->size, FLANK_DEPTH * newton->size);
}

bool cylinder_round_axis(const Convex *cylinder, const Convex *round, Vec3 guess, float margin, Axis *axis)
{
    Newton newton = {spindle_of(cylinder), spindle_of(round), pair_size(cylinder, round), guess, {0, 0}};
    const float limit = margin + round->rounding, shallow = round->rounding - SHALLOW * newton.size;
    const float bias = 0.5f * AXIS_BIAS * newton.size;
    Axis cap = cap_axis(&newton.a, &newton.b);
    if (newton.b.has_caps) {
        const Axis other = axis_flip(cap_axis(&newton.b, &newton.a));
        cap = other.gap > cap.gap + 1e-4f * newton.size ? other : cap;
    }
    *axis = cap;
    bool is_known = cap.gap > limit || (cap.has_point && cap.gap > shallow);
    if (!is_known) {
        newton.normal = vec_is_zero(guess) ? between_axes(&newton.a, &newton.b) : guess;
        newton.shares[0] = newton.shares[1] = 0.5f;
        axis->gap = -HUGE_FLOAT;
        is_known = run_newton(&newton, limit, axis) && axis->gap >= cap.gap - bias;
        // A cap that does about as well takes over, so that flush shapes keep one normal.
        if (vec_dot(axis->normal, cap.normal) > MERGE_COSINE && cap.gap >= axis->gap - bias)
            *axis = (Axis){cap.normal, cap.gap, NONE, NONE, axis->point, axis->has_point};
    }
    axis->gap -= round->rounding;
    axis->point = vec_add_scaled(axis->point, axis->normal, -round->rounding);
    return is_known && axis->gap > -trusted_depth(&newton);
}
