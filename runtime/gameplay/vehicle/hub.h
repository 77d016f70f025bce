// Where a wheel is mounted, and which way it points.
#pragma once

#include "physics/base/trig.h"
#include "runtime/gameplay/motion.h"
#include "runtime/gameplay/rigid.h"

// In world axes.
typedef struct Hub {
    Vec3 arm;      // from the chassis's centre of mass to the mount
    Vec3 up, axle; // the axle points left
    Quat rotation; // of the shape, before it rolls
} Hub;

// A vehicle's own directions, in its body's axes.
typedef struct Heading {
    Vec3 up, left;
    Quat y_to_left;
} Heading;

static inline Heading heading_of(const cairn_vehicle *vehicle)
{
    const Vec3 up = direction_from_api(vehicle->up);
    const Vec3 left = vec_normalize_or(vec_cross(up, direction_from_api(vehicle->forward)), up);
    return (Heading){up, left, quat_from_y_to(left)};
}

static inline Hub hub_of(const Heading *heading, const cairn_wheel *wheel, const Motion *chassis)
{
    const Quat steered = wheel->steer == 0
                             ? chassis->rotation
                             : quat_mul(chassis->rotation, quat_from_axis_angle(heading->up, wheel->steer));
    return (Hub){quat_rotate(chassis->rotation, vec_sub(vec_from_api(wheel->mount), chassis->local_center)),
                 quat_rotate(chassis->rotation, heading->up), quat_rotate(steered, heading->left),
                 quat_mul(steered, heading->y_to_left)};
}

static inline Hub hub_turned(const Hub *hub, Quat turn)
{
    return (Hub){quat_rotate(turn, hub->arm), quat_rotate(turn, hub->up), quat_rotate(turn, hub->axle),
                 quat_mul(turn, hub->rotation)};
}
