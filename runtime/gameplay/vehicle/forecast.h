// Pushes that the wheels cannot see coming, such as those of contacts, show as a velocity that was not expected.
#pragma once

#include "runtime/gameplay/motion.h"

typedef struct Forecast {
    Spatial expected; // velocity
    Spatial surprise; // m/s^2 and rad/s^2 by which the step before missed its own
} Forecast;

// As much of `now` as `before` had too.
static inline Vec3 lasting_part(Vec3 now, Vec3 before)
{
    return vec_scale(now, clamp_float(vec_dot(now, before) / (vec_dot(now, now) + 1e-20f), 0, 1));
}

// The change of velocity to expect from the unforeseen push that has lasted for two steps. A single blow gives none.
static inline Spatial steady_push(Forecast *forecast, Spatial velocity, float dt)
{
    const Spatial before = forecast->surprise;
    const Spatial now = spatial_scale(spatial_add_scaled(velocity, forecast->expected, -1), 1 / dt);
    forecast->surprise = now;
    return spatial_scale((Spatial){lasting_part(now.linear, before.linear), lasting_part(now.angular, before.angular)},
                         dt);
}
