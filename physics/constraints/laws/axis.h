// What one axis of a joint asks for: its limit, its motor and its friction, solved together so that none can wind up
// against another. Impulses here are in units of the speed that they give to the axis.
#pragma once

#include "physics/solver/wide/solver_bodies.h"
#include "physics/tuning.h"

// An axis as the kernels hold it, in impulses.
typedef struct WideAxis {
    Wide low, high, impulse, middle;
    Wide limit_stiffness, limit_damping;
    Wide position, velocity, stiffness, damping, most_impulse;
    Wide friction;
    Wide give; // m or rad that it has moved since friction took hold, which friction takes back
} WideAxis;

// An axis in one substep.
typedef struct AxisState {
    Wide value;
    Wide free_speed;   // without its own impulse
    Wide inverse_mass; // its speed per unit of impulse
} AxisState;

// A spring and a damper as one law: the impulse is `pull` less `resistance` times the speed after it.
typedef struct Law {
    Wide pull, resistance;
} Law;

// From -pi to pi.
ALWAYS_INLINE Wide wrapped(Wide angle)
{
    const float rounder = 12582912; // adding 1.5 * 2^23 drops the fraction
    return angle - 2 * PI * ((angle * (0.5f / PI) + rounder) - rounder);
}

// The speed at which a rigid row undoes an error.
ALWAYS_INLINE Wide bias(Wide error, const Substep *substep)
{
    const Wide most = BIAS_SPEED + BIAS_RATE * wide_abs(error);
    return wide_clamp(error * substep->joint_rate, -most, most);
}

// No spring is stiffer than a rigid joint. A soft one acts on the present error, which loses no energy; a stiff one
// acts on the error at the end of the substep, which is stable however many share a body.
ALWAYS_INLINE Law spring_law(Wide error, Wide velocity, Wide stiffness, Wide damping, const Substep *substep)
{
    const Wide huge = wide_splat(1e12f), asked = wide_min(stiffness * (substep->h * substep->h), huge);
    const Wide share = JOINT_STIFFNESS / wide_max(asked, wide_splat(JOINT_STIFFNESS));
    const Wide spring = asked * share, damper = wide_min(damping * substep->h, huge) * share;
    return (Law){damper * velocity - spring * error * substep->inverse_h,
                 damper + spring * wide_min(8.0f * spring, wide_splat(1))};
}

ALWAYS_INLINE Wide outside_range(const WideAxis *axis, Wide value)
{
    return value - wide_clamp(value, axis->low, axis->high);
}

ALWAYS_INLINE Law soft_limit_law(const WideAxis *axis, const AxisState *state, Mask soft, const Substep *substep)
{
    const Wide error = outside_range(axis, state->value);
    const Mask acts = soft & (wide_positive(wide_abs(error)) | wide_equal(axis->low, axis->high));
    const Law law = spring_law(error, wide_splat(0), axis->limit_stiffness * state->inverse_mass,
                               axis->limit_damping * state->inverse_mass, substep);
    return (Law){wide_keep(acts, law.pull), wide_keep(acts, law.resistance)};
}

ALWAYS_INLINE Law motor_law(const WideAxis *axis, const AxisState *state, Mask by_mass, Mask endless,
                            const Substep *substep)
{
    const Wide error = state->value - axis->position, scale = wide_select(by_mass, wide_splat(1), state->inverse_mass);
    return spring_law(wide_select(endless, wrapped(error), error), axis->velocity, axis->stiffness * scale,
                      axis->damping * scale, substep);
}

// Friction is a lock of limited force, which holds the axis where it last came to rest. `last_speed` is the one at
// which the last substep moved it. Sets `slips` where the force is not enough.
ALWAYS_INLINE Wide friction_impulse(WideAxis *axis, const AxisState *state, Law motor, Law limit, Wide last_speed,
                                    const Substep *substep, Mask *slips)
{
    const Wide last = axis->impulse * state->inverse_mass, give = axis->give + last_speed * substep->h;
    const Wide most_motor = axis->most_impulse * state->inverse_mass, most = axis->friction * state->inverse_mass;
    const Wide lock = -state->free_speed - bias(give, substep) - last * substep->joint_softness;
    const Wide wanted = lock - limit.pull - wide_clamp(motor.pull, -most_motor, most_motor);
    const Mask rubs = wide_positive(axis->friction), holds = wide_less(wide_abs(wanted), most);
    const Wide friction = wide_clamp(wanted, -most, most);
    *slips |= rubs & ~holds;
    axis->give = wide_keep(rubs, without_denormals(wide_select(holds, give, friction * -substep->h)));
    return friction;
}

// The motor's part, given its law and the soft limit's.
ALWAYS_INLINE Wide motor_impulse(const WideAxis *axis, const AxisState *state, Law motor, Law limit)
{
    const Wide wanted = (motor.pull * (1.0f + limit.resistance) - motor.resistance * (limit.pull + state->free_speed)) /
                        (1.0f + motor.resistance + limit.resistance);
    const Wide most = axis->most_impulse * state->inverse_mass;
    return wide_clamp(wanted, -most, most);
}

// A range only ever pushes inward, however its damper would cling.
ALWAYS_INLINE Wide soft_limit_impulse(const WideAxis *axis, const AxisState *state, Law limit, Wide motor)
{
    const Wide wanted = (limit.pull - limit.resistance * (state->free_speed + motor)) / (1.0f + limit.resistance);
    const Mask inward = wide_less(wanted * outside_range(axis, state->value), wide_splat(0));
    return wide_keep(inward | wide_equal(axis->low, axis->high), wanted);
}

// The fastest that the axis may near a hard limit: an open one lets the room just run out.
ALWAYS_INLINE Wide approach_speed(Wide room, Mask has_range, const Substep *substep)
{
    return wide_select(has_range & wide_positive(room), room * substep->inverse_h, bias(room, substep));
}

ALWAYS_INLINE Wide within_hard_limits(const WideAxis *axis, const AxisState *state, Wide wanted, const Substep *substep)
{
    const Wide below = state->value - axis->low, above = axis->high - state->value;
    const Mask has_range = wide_less(axis->low, axis->high), closed = ~wide_positive(wide_min(below, above));
    const Wide stop =
        -state->free_speed - wide_keep(closed, axis->impulse * state->inverse_mass * substep->joint_softness);
    return wide_clamp(wanted, stop - approach_speed(below, has_range, substep),
                      stop + approach_speed(above, has_range, substep));
}
