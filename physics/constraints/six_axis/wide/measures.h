// The lengths and angles that a joint can limit, each with the direction in which it grows.
#pragma once

#include "physics/constraints/six_axis/wide/ends.h"

// The measure's rate is `gradient` times B's velocity or spin against A, in A's axes.
typedef struct Measure {
    Wide value;
    Wide3 gradient;
} Measure;

// From -pi/2 to pi/2; `run` is not negative. Abramowitz and Stegun, formula 4.4.49.
ALWAYS_INLINE Wide wide_arc_tangent(Wide rise, Wide run)
{
    const Wide size = wide_abs(rise), t = wide_min(size, run) / wide_max(wide_max(size, run), wide_splat(1e-30f));
    const Wide t2 = t * t + 1e-9f, t4 = t2 * t2; // the sum keeps the powers clear of denormals
    const Wide low = (1.0f - 0.3333314528f * t2) + t4 * (0.1999355085f - 0.1420889944f * t2);
    const Wide high = (0.1065626393f - 0.0752896400f * t2) + t4 * (0.0429096138f - 0.0161657367f * t2);
    const Wide small = t * (low + t4 * t4 * (high + t4 * t4 * 0.0028662257f));
    const Wide angle = wide_select(wide_less(run, size), 0.5f * PI - small, small);
    return wide_select(wide_positive(rise), angle, -angle);
}

// The components from `first` on, in turn; from_cycle() undoes it.
ALWAYS_INLINE Wide3 to_cycle(Wide3 v, uint32_t first)
{
    return first == 0 ? v : first == 1 ? (Wide3){v.y, v.z, v.x} : (Wide3){v.z, v.x, v.y};
}

ALWAYS_INLINE Wide3 from_cycle(Wide3 v, uint32_t first)
{
    return to_cycle(v, first ? 3 - first : 0);
}

ALWAYS_INLINE Measure offset_along(Wide3 offset, uint32_t axis)
{
    return (Measure){to_cycle(offset, axis).x, from_cycle(wide3_splat((Vec3){1, 0, 0}), axis)};
}

// Where a length has no direction, any of the axes that count will do.
ALWAYS_INLINE Measure distance_within(Wide3 offset, Wide3 weights)
{
    const Wide3 within = wide3_mul(offset, weights), any = {weights.x, 1.0f - weights.x, wide_splat(0)};
    const Wide length = wide3_length(within), least = wide_splat(1e-12f);
    return (Measure){length,
                     wide3_select(wide_less(least, length), wide3_scale(within, 1.0f / wide_max(length, least)), any)};
}

// The twist about one axis, with `turn.w` not negative. It has no meaning where that axis points backward, so within 20
// degrees of there it has no gradient, and lets go.
ALWAYS_INLINE Measure twist_about(WideQuat turn, uint32_t axis)
{
    const Wide3 v = to_cycle(turn.v, axis);
    const Wide w = turn.w, forward = w * w + v.x * v.x, least = wide_splat(0.03f),
               scale = 1.0f / wide_max(forward, least);
    const Wide3 gradient = {wide_splat(1), (w * v.z + v.x * v.y) * scale, (v.x * v.z - w * v.y) * scale};
    return (Measure){2.0f * wide_arc_tangent(v.x, w),
                     from_cycle(wide3_keep(wide_less(least, forward), gradient), axis)};
}

// The twist about Y or Z that is left once the twist about X has been taken out.
ALWAYS_INLINE Measure tilt_about(WideQuat turn, uint32_t axis)
{
    const Wide3 v = turn.v;
    const Wide w = turn.w, scale = 1.0f / wide_max(w * w + v.x * v.x, wide_splat(1e-4f));
    const Wide y = (w * v.y - v.x * v.z) * scale, z = (w * v.z + v.x * v.y) * scale; // tangents of the half angles
    const Wide own = axis == 1 ? y : z, both = 2.0f * y * z, difference = y * y - z * z;
    const Wide3 gradient =
        axis == 1 ? (Wide3){-2.0f * z, 1.0f + difference, both} : (Wide3){2.0f * y, both, 1.0f - difference};
    return (Measure){2.0f * wide_arc_tangent(own, wide_splat(1)), wide3_scale(gradient, 1.0f / (1.0f + own * own))};
}

ALWAYS_INLINE Measure select_measure(Mask mask, Measure yes, Measure no)
{
    return (Measure){wide_select(mask, yes.value, no.value), wide3_select(mask, yes.gradient, no.gradient)};
}

// The turn from `target` to `turn`, the shorter way round: its axis in B's axes, times its angle.
ALWAYS_INLINE Wide3 turn_beyond(WideQuat turn, WideQuat target)
{
    const WideQuat error = wide_quat_mul(wide_quat_conjugate(target), turn);
    const Wide sine = wide3_length(error.v) + 1e-18f, scale = 2.0f * wide_arc_tangent(sine, wide_abs(error.w)) / sine;
    return wide3_scale(error.v, wide_select(wide_less(error.w, wide_splat(0)), -scale, scale));
}

// Is zero where the twist is the angle whose half has this cosine and sine, and stays smooth as a hinge goes round.
ALWAYS_INLINE Measure twist_error(WideQuat turn, uint32_t axis, Wide cosine, Wide sine)
{
    const Wide3 v = to_cycle(turn.v, axis);
    const Wide3 gradient = wide3_add_scaled(wide3_scale((Wide3){turn.w, v.z, -v.y}, cosine), v, sine);
    return (Measure){2.0f * (v.x * cosine - turn.w * sine), from_cycle(gradient, axis)};
}

// The angle between the frames' X axes, stretched by the weights into an ellipse; or the whole angle of the turn.
ALWAYS_INLINE Measure swing_of(WideQuat turn, Wide3 weights)
{
    const Mask whole = wide_positive(weights.x);
    const Wide3 v = turn.v;
    const Wide w = turn.w, twist = v.x * v.x, aside = v.y * v.y + v.z * v.z;
    const Wide sine = wide_sqrt(aside + wide_keep(whole, twist)), cosine = wide_sqrt(w * w + wide_keep(~whole, twist));
    const Wide angle = 2.0f * wide_arc_tangent(sine, cosine);
    const Wide3 swing = {wide_splat(0), w * v.y - v.x * v.z, w * v.z + v.x * v.y};
    const Wide3 axis =
        distance_within(wide3_select(whole, v, swing), (Wide3){weights.x, wide_splat(1), wide_splat(1)}).gradient;

    // On an ellipse the measure also grows as the swing goes round from the long side to the short.
    const Wide stretch = wide3_length(wide3_mul(axis, weights));
    const Wide round = angle * axis.y * axis.z * (weights.z * weights.z - weights.y * weights.y) / stretch;
    const Wide cotangent = (cosine * cosine - sine * sine) / wide_max(2.0f * sine * cosine, wide_splat(1e-3f));
    const Wide3 going_round = {wide_splat(1), -axis.z * cotangent, axis.y * cotangent};
    return (Measure){angle * stretch, wide3_add_scaled(wide3_scale(axis, stretch), going_round, round)};
}
