// One corner of a vehicle during an update: a wheel, and the rows of the solver through which it pushes the chassis.
#pragma once

#include "runtime/gameplay/vehicle/memory.h"
#include "runtime/gameplay/vehicle/wheel_cast.h"

// One direction in which a wheel pushes the chassis, and the ground the other way.
typedef struct Axis {
    Spatial push, response;               // a unit impulse on the chassis, and the velocity that comes of it
    Spatial ground_push, ground_response; // the same for ground that gives way
    float mobility;                       // 1/kg
    float ground_speed;                   // m/s that the solver cannot change
    float impulse;                        // N s over the step
} Axis;

typedef enum AxisName { AXIS_SPRING, AXIS_ALONG, AXIS_ACROSS, AXIS_STOP, AXIS_COUNT } AxisName;

// The suspension over a step. If it lengthens by `r` m/s faster than the track has it, it pushes with an impulse of
// `push - drag * r` along the vehicle's `up`.
typedef struct Strut {
    float push, drag;  // N s, and kg
    float length;      // m at the end of the track
    float cosine;      // between the ground's normal and `up`
    float track_speed; // m/s along the normal with which the track was surveyed

    // The row: speed + softness * impulse + coupling * the partner's impulse >= target.
    float softness, coupling, target;
    float stop_speed; // m/s: the least that the bump stop allows
} Strut;

typedef struct Corner {
    cairn_wheel *wheel;
    WheelMemory memory;
    float radius, inertia;
    Touch touch;         // the ground that bears most of the step's load, with the mean normal
    Vec3 arm;            // from the chassis's centre of mass to the contact
    uint32_t axis_count; // 0 in the air, and AXIS_STOP while the bump stop is far
    Axis axes[AXIS_COUNT];
    Spatial *chassis, *ground; // velocities; the ground's is null unless it is dynamic
    Strut strut;
    const struct Corner *partner; // at the other end of its anti-roll bar

    float friction;  // the tyre's coefficient at its present slip
    float cornering; // its stiffness across, per unit of its present load: see balance.h
    float rolling;   // m/s over the ground where the step starts
    bool skidding;
    float momentum;     // N m s of the wheel, with the caller's drive torque
    float brake, shaft; // N m s: the most that the brakes take, and what the drivetrain gives
} Corner;

// The wheel is on `corner->touch`, at `corner->arm`. `ground` is the velocity of the surface there.
ALWAYS_INLINE void set_axis(Corner *corner, AxisName name, const Motion *chassis, Vec3 direction, Vec3 ground)
{
    Axis *axis = &corner->axes[name];
    axis->push = push_at(corner->arm, direction);
    axis->response = motion_response(chassis, axis->push);
    axis->mobility = spatial_dot(axis->push, axis->response) + 1e-6f / chassis->mass; // locks can make the first 0
    axis->ground_speed = vec_dot(ground, direction);
    axis->impulse = 0;
}

ALWAYS_INLINE float axis_speed(const Corner *corner, AxisName name)
{
    const Axis *axis = &corner->axes[name];
    const float speed = spatial_dot(*corner->chassis, axis->push) - axis->ground_speed;
    return corner->ground ? speed - spatial_dot(*corner->ground, axis->ground_push) : speed;
}

// The speed along the axis if its own impulse were zero.
ALWAYS_INLINE float axis_free_speed(const Corner *corner, AxisName name)
{
    return axis_speed(corner, name) - corner->axes[name].mobility * corner->axes[name].impulse;
}

// Returns the m/s by which that changes the speed along the axis.
ALWAYS_INLINE float set_impulse(Corner *corner, AxisName name, float impulse)
{
    Axis *axis = &corner->axes[name];
    const float change = impulse - axis->impulse;
    *corner->chassis = spatial_add_scaled(*corner->chassis, axis->response, change);
    if (corner->ground)
        *corner->ground = spatial_add_scaled(*corner->ground, axis->ground_response, -change);
    axis->impulse = impulse;
    return fabsf(change) * axis->mobility;
}

// N s with which the ground carries the wheel.
ALWAYS_INLINE float corner_load(const Corner *corner)
{
    return corner->axes[AXIS_SPRING].impulse + corner->axes[AXIS_STOP].impulse;
}
