#include "runtime/gameplay/vehicle/engine.h"

#define LAUNCH_SHARE 0.3f  // of the way from idle to the limiter, where full throttle pulls away
#define CLOSED_SHARE 0.98f // of the engine's speed, from which the clutch counts as closed

typedef struct Torque {
    float value, slope; // N m, and N m per rpm
} Torque;

static Torque full_torque(const cairn_engine *engine)
{
    const cairn_torque_point *low = engine->points, *last = low + engine->point_count - 1;
    if (engine->rpm <= low->rpm || engine->rpm >= last->rpm)
        return (Torque){engine->rpm <= low->rpm ? low->torque : last->torque, 0};
    while (low[1].rpm < engine->rpm)
        low++;
    const float span = low[1].rpm - low->rpm, rise = low[1].torque - low->torque;
    return (Torque){low->torque + rise * ((engine->rpm - low->rpm) / span), rise / max_float(span, 1e-3f)};
}

Crank crank_of(const cairn_engine *engine, float throttle, float dt)
{
    const Torque open = full_torque(engine);
    const float drag = engine->braking_torque / engine->max_rpm, shut = -drag * engine->rpm;
    const float slope = throttle * open.slope - (1 - throttle) * drag;
    return (Crank){.speed = engine->rpm * RAD_PER_RPM,
                   .inertia = engine->inertia + max_float(-slope, 0) * dt / RAD_PER_RPM,
                   .shut = shut * dt,
                   .given = (throttle * open.value + (1 - throttle) * shut) * dt,
                   .open = max_float(open.value, shut) * dt,
                   .idle = engine->idle_rpm * RAD_PER_RPM,
                   .most = engine->max_rpm * RAD_PER_RPM};
}

Turning crank_turning(const Crank *crank, float clutch_impulse)
{
    const float mobility = 1 / crank->inertia, speed = crank->speed + (crank->given - clutch_impulse) * mobility;
    if (speed > crank->most) {
        const float cut = crank->speed + (crank->shut - clutch_impulse) * mobility;
        return cut > crank->most ? (Turning){cut, mobility} : (Turning){crank->most, 0};
    }
    if (speed < crank->idle) {
        const float raised = crank->speed + (crank->open - clutch_impulse) * mobility;
        return raised < crank->idle ? (Turning){raised, mobility} : (Turning){crank->idle, 0};
    }
    return (Turning){speed, mobility};
}

float crank_spare_impulse(const Crank *crank, float throttle, float driven_speed)
{
    const float to_idle = max_float(crank->given + crank->inertia * (crank->speed - crank->idle), 0);
    if (driven_speed >= CLOSED_SHARE * crank->speed)
        return to_idle;
    const float launch = crank->idle + LAUNCH_SHARE * throttle * (crank->most - crank->idle);
    const float to_launch = crank->given + crank->inertia * (crank->speed - launch);
    // While the engine is still gathering speed, half of its torque goes to that, and half to the wheels at once.
    return clamp_float(max_float(to_launch, 0.5f * crank->given), 0, to_idle);
}
