// The forces of a vehicle's wheels, found together and implicitly, so that stiff springs and light wheels are stable
// and a braked vehicle does not creep.
#pragma once

#include "runtime/gameplay/rigid.h"

#include <cairn/vehicle.h>

// One direction in which a wheel pushes the chassis.
typedef struct TyreAxis {
    Vec3 direction;     // unit
    Vec3 moment, turn;  // of a unit impulse: its angular impulse, and the spin that comes of it
    float mobility;     // 1/kg
    float ground_speed; // m/s
    float impulse;      // N s over the step
} TyreAxis;

// A wheel that touches the ground.
typedef struct Tyre {
    const cairn_wheel *wheel;
    TyreAxis normal, along, across;
    float radius;
    float cosine; // between the normal and the suspension
    float length; // m of the suspension; negative beyond the bump stop
    float friction;
    float speed; // m/s along the wheel at the start of the step
    bool skidding;
} Tyre;

TyreAxis tyre_axis(const Rigid *chassis, Vec3 arm, Vec3 direction, Vec3 ground_velocity);

ALWAYS_INLINE float speed_along(const TyreAxis *axis, const Rigid *chassis)
{
    return vec_dot(chassis->velocity, axis->direction) + vec_dot(chassis->spin, axis->moment) - axis->ground_speed;
}

// The chassis comes with the velocity that it would end the step with but for the wheels, and leaves with theirs too.
void solve_tyres(Rigid *chassis, Tyre *tyres, uint32_t count, float dt);

// The wheel's spin after a step in which the ground pushes its tread forward with this angular impulse.
float spin_after(const cairn_wheel *wheel, float ground_impulse, float dt);
