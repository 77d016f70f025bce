// A cylinder or a cone against another solid of revolution, one pair per lane. Toward any direction, each shows one
// line from rim to rim, and curves away to both sides of it. So the best axis is a cap's, or else Newton's method finds
// it: each step is the nearest points of two segments, in a metric that the curvatures give.
#pragma once

#include "physics/base/wide.h"
#include "physics/tuning.h"

#define MOST_STEPS 10
#define LONGEST_STEP 0.5f // rad
#define SETTLED 2e-3f     // rad: after a step this short, the error is far smaller still
#define STIFFNESS 0.01f   // of the size: the least curvature assumed, which keeps steps finite where two lines cross

// A piece's core, with the axis that its other end lies along.
typedef struct Spindle {
    Wide3 center, axis;
    Wide half_height, radii[2]; // of the bottom and top ends, less the rounding
    Wide rounding;
    Mask has_caps; // or else its ends are balls
} Spindle;

// As an Axis.
typedef struct RimAxis {
    Wide3 normal, point;
    Wide gap;
    Mask has_point;
} RimAxis;

ALWAYS_INLINE void replace_axis(RimAxis *axis, Mask lanes, const RimAxis *other)
{
    *axis =
        (RimAxis){wide3_select(lanes, other->normal, axis->normal), wide3_select(lanes, other->point, axis->point),
                  wide_select(lanes, other->gap, axis->gap), (lanes & other->has_point) | (~lanes & axis->has_point)};
}

ALWAYS_INLINE RimAxis flipped_axis(const RimAxis *axis)
{
    return (RimAxis){wide3_negate(axis->normal), wide3_add_scaled(axis->point, axis->normal, -axis->gap), axis->gap,
                     axis->has_point};
}

// The line that a spindle shows toward a direction.
typedef struct Flank {
    Wide3 start, along;
    Wide3 outward; // unit, from the axis
    Wide sine;     // between the direction and the axis; 1 for balls
    Wide extent;   // along the direction
} Flank;

ALWAYS_INLINE Flank flank_toward(const Spindle *spindle, Wide3 direction)
{
    const Wide3 radial = wide3_cross(wide3_cross(spindle->axis, direction), spindle->axis);
    Flank flank = {.sine = wide_select(spindle->has_caps, wide3_length(radial), wide_splat(1))};
    flank.outward = wide3_select(spindle->has_caps, wide3_scale(radial, 1.0f / flank.sine), direction);
    const Mask is_level = ~wide_less(wide_splat(1e-4f), flank.sine);
    if (mask_lanes(is_level))
        flank.outward = wide3_select(is_level, wide3_perpendicular(spindle->axis), flank.outward);
    flank.start = wide3_add_scaled(wide3_add_scaled(spindle->center, spindle->axis, -spindle->half_height),
                                   flank.outward, spindle->radii[0]);
    flank.along = wide3_add_scaled(wide3_scale(spindle->axis, 2.0f * spindle->half_height), flank.outward,
                                   spindle->radii[1] - spindle->radii[0]);
    flank.extent = wide3_dot(flank.start, direction) + wide_max(wide3_dot(flank.along, direction), wide_splat(0));
    return flank;
}

// The normal of the cap of `capped` that faces the other. It has a point if the other's nearest lies over the cap.
ALWAYS_INLINE RimAxis cap_axis(const Spindle *capped, const Spindle *other)
{
    const Mask top = wide_positive(wide3_dot(wide3_sub(other->center, capped->center), capped->axis));
    const Wide3 normal = wide3_select(top, capped->axis, wide3_negate(capped->axis));
    const Flank flank = flank_toward(other, wide3_negate(normal));
    const Wide3 tip = wide3_add(flank.start, wide3_keep(wide_positive(-wide3_dot(flank.along, normal)), flank.along));
    const Wide3 offset = wide3_sub(tip, capped->center);
    const Wide height = wide3_dot(offset, normal), radius = wide_select(top, capped->radii[1], capped->radii[0]);
    return (RimAxis){normal, tip, height - capped->half_height,
                     ~wide_less(radius * radius, wide3_dot(offset, offset) - height * height)};
}

// From one axis to the other where they are nearest, which is close to the answer unless a cap holds the contact.
ALWAYS_INLINE Wide3 between_axes(const Spindle *a, const Spindle *b)
{
    const Wide3 offset = wide3_sub(b->center, a->center);
    const Wide cosine = wide3_dot(a->axis, b->axis), on_a = wide3_dot(offset, a->axis),
               on_b = wide3_dot(offset, b->axis);
    const Wide crossing = wide_clamp((on_a - cosine * on_b) / wide_max(1.0f - cosine * cosine, wide_splat(1e-6f)),
                                     -a->half_height, a->half_height);
    const Wide t = wide_clamp(crossing * cosine - on_b, -b->half_height, b->half_height);
    const Wide s = wide_clamp(t * cosine + on_a, -a->half_height, a->half_height);
    return wide3_normalize_or(wide3_add_scaled(wide3_add_scaled(offset, b->axis, t), a->axis, -s),
                              wide3_perpendicular(a->axis));
}

typedef struct Wide2 {
    Wide x, y;
} Wide2;

// The plane square to the present direction, in which steps are taken.
typedef struct Tangent {
    Wide3 x, y;
    Wide xx, xy, yy; // the inverse of the gap's curvature
} Tangent;

ALWAYS_INLINE Wide2 flatten(const Tangent *plane, Wide3 v)
{
    return (Wide2){wide3_dot(plane->x, v), wide3_dot(plane->y, v)};
}

// The turn that an offset between the two points calls for.
ALWAYS_INLINE Wide2 turn_for(const Tangent *plane, Wide2 v)
{
    return (Wide2){plane->xx * v.x + plane->xy * v.y, plane->xy * v.x + plane->yy * v.y};
}

ALWAYS_INLINE Wide dot2(Wide2 a, Wide2 b)
{
    return a.x * b.x + a.y * b.y;
}

ALWAYS_INLINE Wide clamp_share(Wide share)
{
    return wide_clamp(share, wide_splat(0), wide_splat(1));
}

typedef struct Newton {
    const Spindle *a, *b;
    Wide size;
    Wide3 normal;
    Wide shares[2]; // where the points lie on the two flanks, from 0 to 1
} Newton;

ALWAYS_INLINE Wide radius_at(const Spindle *spindle, Wide share)
{
    return spindle->radii[0] + share * (spindle->radii[1] - spindle->radii[0]);
}

// A rim of radius r, seen at an angle from its axis, curves with a radius of r over the angle's sine.
ALWAYS_INLINE Tangent tangent_plane(const Newton *newton, const Flank *a, const Flank *b, Wide gap)
{
    Tangent plane;
    plane.x = wide3_cross(newton->a->axis, a->outward);
    plane.y = wide3_cross(newton->normal, plane.x);
    const Wide of_a = radius_at(newton->a, newton->shares[0]) / wide_max(a->sine, wide_splat(1e-4f));
    const Wide radius_b = radius_at(newton->b, newton->shares[1]);
    const Wide of_b = wide_keep(newton->b->has_caps, radius_b / wide_max(b->sine, wide_splat(1e-4f)));
    const Wide all_round =
        wide_max(gap + wide_keep(~newton->b->has_caps, radius_b),
                 STIFFNESS * wide_max(newton->size, 0.2f * (newton->a->half_height + newton->b->half_height)));
    const Wide2 rim = flatten(&plane, wide3_cross(newton->b->axis, b->outward));
    const Wide xx = of_a + of_b * (rim.x * rim.x) + all_round, yy = of_b * (rim.y * rim.y) + all_round;
    const Wide scale = 1.0f / (of_a * yy + all_round * (of_b * dot2(rim, rim) + all_round));
    plane.xx = yy * scale;
    plane.xy = -of_b * rim.x * rim.y * scale;
    plane.yy = xx * scale;
    return plane;
}

// Moves the points to where the gap between them, after the best turn for them, is least. Returns that turn.
ALWAYS_INLINE Wide3 newton_step(Newton *newton, Mask lanes, const Flank *a, const Flank *b, Wide gap)
{
    const Tangent plane = tangent_plane(newton, a, b, gap);
    const Wide2 offset = flatten(&plane, wide3_sub(b->start, a->start));
    const Wide2 along_a = flatten(&plane, a->along), along_b = flatten(&plane, b->along);
    const Wide2 by_offset = turn_for(&plane, offset), by_a = turn_for(&plane, along_a),
                by_b = turn_for(&plane, along_b);
    const Wide tiny = 1e-9f * newton->size;
    const Wide aa = dot2(along_a, by_a) + tiny, bb = dot2(along_b, by_b) + tiny, ab = dot2(along_a, by_b);
    const Wide pull_a = wide3_dot(newton->normal, a->along) + dot2(along_a, by_offset);
    const Wide pull_b = -wide3_dot(newton->normal, b->along) - dot2(along_b, by_offset);
    const Wide crossing = clamp_share((pull_a * bb + pull_b * ab) / wide_max(aa * bb - ab * ab, 1e-6f * aa * bb));
    const Wide t = clamp_share((pull_b + ab * crossing) / bb), s = clamp_share((pull_a + ab * t) / aa);
    newton->shares[0] = wide_select(lanes, s, newton->shares[0]);
    newton->shares[1] = wide_select(lanes, t, newton->shares[1]);
    return wide3_add_scaled(wide3_scale(plane.x, by_offset.x + t * by_b.x - s * by_a.x), plane.y,
                            by_offset.y + t * by_b.y - s * by_a.y);
}

// The flank jumps to the other side where the direction passes over a cap's normal, so a step stops short of that.
ALWAYS_INLINE Wide share_of_step(const Flank *flank, Wide3 turn, float sign)
{
    const Wide most = 0.9f * flank->sine, inward = -sign * wide3_dot(turn, flank->outward);
    return wide_select(wide_less(most, inward), most / inward, wide_splat(1));
}

// A point between a flank's ends is nearest only along a direction square to it. On a long flank rounding would show.
ALWAYS_INLINE Wide3 square_to_flank(Wide3 direction, Mask lanes, const Flank *flank, Wide share)
{
    const Wide length_squared = wide3_dot(flank->along, flank->along);
    return wide3_select(lanes & wide_positive(wide_min(wide_min(share, 1.0f - share), length_squared)),
                        wide3_add_scaled(direction, flank->along, -wide3_dot(direction, flank->along) / length_squared),
                        direction);
}

// Returns the lanes whose step was so short that it is their last.
ALWAYS_INLINE Mask turn_normal(Newton *newton, Mask lanes, const Flank *a, const Flank *b, Wide gap)
{
    const Wide3 turn = newton_step(newton, lanes, a, b, gap);
    const Wide length = wide3_length(turn);
    const Mask settled = wide_less(length, SETTLED * wide_min(10.0f * wide_min(a->sine, b->sine), wide_splat(1)));
    const Wide share = wide_min(wide_min(share_of_step(a, turn, 1), share_of_step(b, turn, -1)),
                                LONGEST_STEP / wide_max(length, wide_splat(LONGEST_STEP)));
    Wide3 normal = wide3_add_scaled(newton->normal, turn, share);
    if (mask_lanes(lanes & settled))
        normal = square_to_flank(square_to_flank(normal, settled, b, newton->shares[1]), settled, a, newton->shares[0]);
    newton->normal = wide3_normalize_or(normal, newton->normal);
    return settled;
}

// Returns the lanes that have settled, or shown a gap above `limit`. `best` has the widest gap seen in any case.
ALWAYS_INLINE Mask run_newton(Newton *newton, Mask lanes, Wide limit, RimAxis *best)
{
    Mask open = lanes, settled = wide_splat_int(0);
    for (int step = 0; step < MOST_STEPS; step++) {
        const Flank a = flank_toward(newton->a, newton->normal),
                    b = flank_toward(newton->b, wide3_negate(newton->normal));
        const RimAxis here = {newton->normal, wide3_add_scaled(b.start, b.along, newton->shares[1]),
                              -a.extent - b.extent, settled};
        replace_axis(best, open & (wide_less(best->gap, here.gap) | settled), &here);
        open &= ~(settled | wide_less(limit, here.gap));
        if (!mask_lanes(open))
            break;
        settled = turn_normal(newton, open, &a, &b, here.gap);
    }
    return lanes & ~open;
}

// m. Rims that overlap can be parted in several ways, of which the search finds the nearest. A side, well away from its
// ends, leaves only one.
ALWAYS_INLINE Wide trusted_depth(const Newton *newton)
{
    const Wide *s = newton->shares;
    const Wide inset = wide_max(wide_min(s[0], 1.0f - s[0]) * newton->a->half_height,
                                wide_min(s[1], 1.0f - s[1]) * newton->b->half_height);
    return wide_clamp(inset, SHALLOW * newton->size, FLANK_DEPTH * newton->size);
}

// A ball cannot, so beyond a rim it keeps its own normal: along the cap's it would touch thin air.
ALWAYS_INLINE Mask may_lie_flush(const Spindle *spindle, Wide3 normal)
{
    const Wide sine = wide3_dot(spindle->axis, normal);
    return spindle->has_caps |
           (wide_positive(spindle->half_height) & wide_less(sine * sine, wide_splat(1 - square(MERGE_COSINE))));
}

// Returns the lanes whose axis is known. A has caps. `guess` is unit, or zero.
ALWAYS_INLINE Mask search_rims(const Spindle *a, const Spindle *b, Wide size, Wide3 guess, Wide margin, RimAxis *axis)
{
    const Wide limit = margin + b->rounding, bias = 0.5f * AXIS_BIAS * size;
    RimAxis cap = cap_axis(a, b);
    if (mask_lanes(b->has_caps)) {
        const RimAxis of_b = cap_axis(b, a), other = flipped_axis(&of_b);
        replace_axis(&cap, b->has_caps & wide_less(cap.gap + 1e-4f * size, other.gap), &other);
    }
    Mask known = wide_less(limit, cap.gap) | (cap.has_point & wide_less(b->rounding - SHALLOW * size, cap.gap));
    const Mask open = ~known, has_guess = wide_positive(wide3_dot(guess, guess));
    const Wide middle = wide_keep(open, wide_splat(0.5f));
    Newton newton = {a, b, size, guess, {middle, middle}};
    if (mask_lanes(open & ~has_guess))
        newton.normal = wide3_select(has_guess, guess, between_axes(a, b));
    *axis = cap;
    if (mask_lanes(open)) {
        axis->gap = wide_select(open, wide_splat(-HUGE_FLOAT), cap.gap);
        const Mask ended = run_newton(&newton, open, limit, axis);
        known |= ended & ~wide_less(axis->gap, cap.gap - bias);
        // A cap that does about as well takes over, so that flush shapes keep one normal.
        const Mask takes_over = wide_less(wide_splat(MERGE_COSINE), wide3_dot(axis->normal, cap.normal)) &
                                ~wide_less(cap.gap, axis->gap - bias) & (cap.has_point | may_lie_flush(b, cap.normal));
        axis->normal = wide3_select(takes_over, cap.normal, axis->normal);
        axis->gap = wide_select(takes_over, cap.gap, axis->gap);
    }
    axis->gap -= b->rounding;
    axis->point = wide3_add_scaled(axis->point, axis->normal, -b->rounding);
    return known & wide_less(-trusted_depth(&newton), axis->gap);
}
