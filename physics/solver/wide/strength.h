// How joints break. In one step a joint passes on at most its breaking load times the step's length. The substep that
// would pass more gets what is left, and from then on the joint is spent and passes nothing.
#pragma once

#include "physics/solver/wide/solver_bodies.h"

typedef struct Strength {
    Wide most_linear, most_angular; // N s and N m s
    Twist passed;                   // so far in the step
    Mask spent;
} Strength;

// `mean` is the force and the torque over the step's earlier short steps, if there were any.
ALWAYS_INLINE Strength strength_of(const Batch *batch, Wide break_force, Wide break_torque, Twist mean, Mask spent)
{
    const float step = batch->rules->dt * (float)batch->short_steps;
    const Wide elapsed = wide_splat(batch->rules->dt * (float)(batch->short_step - 1));
    return (Strength){break_force * step,
                      break_torque * step,
                      {wide3_scale(mean.linear, elapsed), wide3_scale(mean.angular, elapsed)},
                      spent};
}

// The share of `impulse` that takes `passed` to the length `most`; 1 if all of it stays within that.
ALWAYS_INLINE Wide share_within(Wide3 passed, Wide3 impulse, Wide most, Mask *spent)
{
    const Wide3 total = wide3_add(passed, impulse);
    const Mask over = wide_less(most * most, wide3_dot(total, total));
    const Wide size = wide3_length(impulse) + 1e-18f, along = wide3_dot(passed, impulse) / size;
    const Wide room = wide_sqrt(wide_max(along * along + most * most - wide3_dot(passed, passed), wide_splat(0)));
    *spent |= over;
    return wide_select(over, wide_clamp((room - along) / size, wide_splat(0), wide_splat(1)), wide_splat(1));
}

// The share of a substep's impulse that the joint passes on.
ALWAYS_INLINE Wide spend_strength(Strength *strength, Twist impulse)
{
    const Mask whole = ~strength->spent;
    Twist *passed = &strength->passed;
    const Wide linear = share_within(passed->linear, impulse.linear, strength->most_linear, &strength->spent);
    const Wide angular = share_within(passed->angular, impulse.angular, strength->most_angular, &strength->spent);
    const Wide share = wide_keep(whole, wide_min(linear, angular));
    *passed = (Twist){wide3_add_scaled(passed->linear, impulse.linear, share),
                      wide3_add_scaled(passed->angular, impulse.angular, share)};
    return share;
}
