// A tyre's grip, solved together with its wheel's spin and brake.
#pragma once

#include "runtime/gameplay/vehicle/corner.h"

#define STIR_SPEED 0.002f // m/s or rad/s: slower than this is standing still

// For a wheel on the ground, once its suspension is set up.
void set_up_tyre(Corner *corner, const cairn_world *world, const Motion *chassis, const Hub *hub);

// One iteration for a wheel on the ground. Returns the m/s that it changed.
float solve_tyre(Corner *corner);

// Turns the wheel, on the ground or not, and fills in what it reports of its tyre.
void finish_tyre(Corner *corner, float dt);

// What a shaft feels of a wheel, with its tyre and brake, while the solver's other rows stay as they are.
typedef struct Tread {
    float momentum, brake; // N m s
    float inertia, radius;
    float speed;    // m/s over the ground, but for the tyre's own impulse
    float mobility; // 1/kg, with the tyre's slip
    float limit;    // N s of traction
} Tread;

typedef struct Turning {
    float spin;     // rad/s
    float mobility; // rad/s more for each N m s more
} Turning;

// `sharing` wheels are driven at once, so each may count on only its share of the chassis's mass.
Tread tread_of(const Corner *corner, float sharing);

Turning tread_turning(const Tread *tread, float shaft_impulse);
