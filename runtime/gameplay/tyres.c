// Gauss-Seidel sweeps over each wheel's spring and tyre. A tyre's force is in proportion to its load and its slip, up
// to a circle of friction. Slip is a share of the rolling speed, so at rest the tyre holds like a contact.
#include "runtime/gameplay/tyres.h"

#define SWEEPS 24
#define BUMP_STOP_RATE 0.2f  // of the overshoot is undone in a step
#define BUMP_STOP_SPEED 1.0f // m/s, at most

TyreAxis tyre_axis(const Rigid *chassis, Vec3 arm, Vec3 direction, Vec3 ground_velocity)
{
    const Vec3 moment = vec_cross(arm, direction), turn = rigid_spin_from(chassis, moment);
    return (TyreAxis){
        direction, moment, turn, chassis->inverse_mass + vec_dot(moment, turn), vec_dot(ground_velocity, direction), 0};
}

static void set_impulse(Rigid *chassis, TyreAxis *axis, float impulse)
{
    const float change = impulse - axis->impulse;
    chassis->velocity = vec_add_scaled(chassis->velocity, axis->direction, change * chassis->inverse_mass);
    chassis->spin = vec_add_scaled(chassis->spin, axis->turn, change);
    axis->impulse = impulse;
}

// The speed along the axis if its own impulse were zero.
static float free_speed(const TyreAxis *axis, const Rigid *chassis)
{
    return speed_along(axis, chassis) - axis->mobility * axis->impulse;
}

static void solve_spring(Rigid *chassis, Tyre *tyre, float dt)
{
    const cairn_wheel *wheel = tyre->wheel;
    const float speed = free_speed(&tyre->normal, chassis), mobility = tyre->normal.mobility;
    const float push = wheel->stiffness * (wheel->rest_length - tyre->length) * dt / tyre->cosine;
    const float drag = (wheel->damping + wheel->stiffness * dt) * dt / square(tyre->cosine);
    const float spring = (push - drag * speed) / (1 + drag * mobility);
    const float room = tyre->length * tyre->cosine / dt;
    const float least_speed = room > 0 ? -room : min_float(-BUMP_STOP_RATE * room, BUMP_STOP_SPEED);
    set_impulse(chassis, &tyre->normal, max_float(max_float(spring, (least_speed - speed) / mobility), 0));
}

float spin_after(const cairn_wheel *wheel, float ground_impulse, float dt)
{
    const float momentum = wheel->spin * wheel->inertia + wheel->drive_torque * dt - ground_impulse;
    const float brake = wheel->brake_torque * dt;
    return (momentum - clamp_float(momentum, -brake, brake)) / wheel->inertia;
}

// The impulse along the wheel, with the wheel's own spin and brake solved for too. `give` is slip speed per impulse.
static float traction(const Rigid *chassis, const Tyre *tyre, float give, float dt)
{
    const cairn_wheel *wheel = tyre->wheel;
    const float speed = free_speed(&tyre->along, chassis), mobility = tyre->along.mobility + give;
    const float if_locked = -speed / mobility;
    const float tread_speed = spin_after(wheel, if_locked * tyre->radius, dt) * tyre->radius;
    return if_locked + tread_speed / (mobility + square(tyre->radius) / wheel->inertia);
}

static void solve_grip(Rigid *chassis, Tyre *tyre, float dt)
{
    const cairn_wheel *wheel = tyre->wheel;
    const float load = tyre->normal.impulse, limit = tyre->friction * load;
    float along = 0, across = 0;
    if (limit > 1e-12f) {
        const float rolling = fabsf(tyre->speed) / load;
        along = traction(chassis, tyre, rolling / wheel->slip_stiffness, dt);
        across = -free_speed(&tyre->across, chassis) / (tyre->across.mobility + rolling / wheel->cornering_stiffness);
    }
    const float wanted = sqrtf(square(along) + square(across));
    tyre->skidding = wanted > limit;
    const float share = tyre->skidding ? limit / wanted : 1;
    set_impulse(chassis, &tyre->along, share * along);
    set_impulse(chassis, &tyre->across, share * across);
}

void solve_tyres(Rigid *chassis, Tyre *tyres, uint32_t count, float dt)
{
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (uint32_t i = 0; i < count; i++)
            solve_spring(chassis, &tyres[i], dt);
        for (uint32_t i = 0; i < count; i++)
            solve_grip(chassis, &tyres[i], dt);
    }
}
