// The engine over one step, with its idle governor and its limiter.
#pragma once

#include "runtime/gameplay/vehicle/tyre.h"

#define RAD_PER_RPM (PI / 30) // rad/s

// Impulses are in N m s, and speeds in rad/s.
typedef struct Crank {
    float speed;             // where the step starts
    float inertia;           // kg m^2, and more where the torque falls with speed, which makes that fall implicit
    float shut, given, open; // its impulse with the throttle shut, as it is, and wide open
    float idle, most;
} Crank;

Crank crank_of(const cairn_engine *engine, float throttle, float dt);

// The speed at the end of a step in which the clutch takes this impulse, and how fast it falls with more.
Turning crank_turning(const Crank *crank, float clutch_impulse);

// The most that an automatic clutch takes, with its other side at `driven_speed`. It leaves the engine at idle or,
// while it slips, at the speed for pulling away with this throttle.
float crank_spare_impulse(const Crank *crank, float throttle, float driven_speed);
