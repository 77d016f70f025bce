// A car of 1,200 kg on default wheels. It faces +Z. Wheels 0 and 1 are at the front, and the even ones on the left.
#pragma once

#include "tests/gameplay/level.h"

#include <string.h>

#define TRACK 1.6
#define RPM (3.14159265358979 / 30) // rad/s
#define MASS 1200.0
#define RADIUS 0.35
#define WHEELBASE 2.6
#define GRIP (1.6 * 0.6)
#define ROLLING_MASS (MASS + 4 / (RADIUS * RADIUS)) // with the inertia of its wheels

static inline cairn_vehicle add_car(cairn_world *world, cairn_quat rotation, bool round_wheels)
{
    const cairn_vec3 place = rotated(rotation, (cairn_vec3){0, 0.6f, 0});
    cairn_body_def def = def_at(box_shape(world, 1.8f, 0.5f, 4), place.x, place.y, place.z);
    def.mass = (float)MASS;
    def.rotation = rotation;
    cairn_vehicle car = cairn_vehicle_defaults(add(world, def));
    cairn_shape wheel = ball_shape(world, (float)RADIUS);
    if (!round_wheels)
        OK(cairn_shape_cylinder(world, 0.1f, (float)RADIUS, (float)RADIUS, &wheel));
    for (int i = 0; i < 4; i++)
        car.wheels[car.wheel_count++] =
            cairn_wheel_defaults(wheel, (cairn_vec3){i % 2 ? -0.8f : 0.8f, 0, i < 2 ? 1.3f : -1.3f});
    return car;
}

static inline void drive(cairn_world *world, cairn_vehicle *car, float torque, float brake, int steps)
{
    for (uint32_t i = 0; i < car->wheel_count; i++) {
        car->wheels[i].drive_torque = torque;
        car->wheels[i].brake_torque = brake;
    }
    for (int i = 0; i < steps; i++) {
        OK(cairn_vehicle_update(world, car, DT));
        run(world, 1);
    }
}

static inline cairn_vehicle rolling_car(cairn_world *world, float speed)
{
    cairn_vehicle car = add_car(world, no_turn, false);
    drive(world, &car, 0, 0, 180);
    OK(cairn_body_set_velocity(world, car.body, (cairn_vec3){0, 0, speed}, no_vector));
    for (int i = 0; i < 4; i++)
        car.wheels[i].spin = speed / (float)RADIUS;
    return car;
}

// Steps with the controls as they are.
static inline void play(cairn_world *world, cairn_vehicle *car, double seconds, double rate)
{
    for (int i = 0; i < (int)(seconds * rate + 0.5); i++) {
        OK(cairn_vehicle_update(world, car, (float)(1 / rate)));
        OK(cairn_world_step(world, (float)(1 / rate)));
    }
}

static inline cairn_world *endless_floor(cairn_world_def def)
{
    cairn_world *world = world_of(def);
    cairn_body_def floor = def_at((cairn_shape){0, 0}, 0, 0, 0);
    floor.type = CAIRN_BODY_STATIC;
    OK(cairn_shape_plane(world, &floor.shape));
    add(world, floor);
    return world;
}

static inline void set_friction(cairn_world *world, cairn_body body, float friction)
{
    cairn_body_info info;
    OK(cairn_body_get_info(world, body, &info));
    info.material.friction = info.material.static_friction = friction;
    OK(cairn_body_set_material(world, body, &info.material));
}

static inline void drive_rear(cairn_vehicle *car, cairn_differential_kind kind)
{
    car->differential_count = 1;
    car->differentials[0] = cairn_differential_defaults(kind, 2, 3);
}

// Differential 0 is the front one, 1 the rear, and 2 the centre.
static inline void drive_all(cairn_vehicle *car, cairn_differential_kind axles, cairn_differential_kind center)
{
    car->differential_count = 3;
    car->differentials[0] = cairn_differential_defaults(axles, 0, 1);
    car->differentials[1] = cairn_differential_defaults(axles, 2, 3);
    car->differentials[2] = cairn_differential_defaults(center, CAIRN_TO_DIFFERENTIAL(0), CAIRN_TO_DIFFERENTIAL(1));
}

static inline void fit_bars(cairn_vehicle *car, float front, float rear)
{
    car->anti_roll_bar_count = 2;
    car->anti_roll_bars[0] = (cairn_anti_roll_bar){{0, 1}, front};
    car->anti_roll_bars[1] = (cairn_anti_roll_bar){{2, 3}, rear};
}

static inline double forward_speed(const cairn_world *world, const cairn_vehicle *car)
{
    const cairn_body_state now = state_of(world, car->body);
    const cairn_vec3 forward = rotated(now.rotation, car->forward);
    return forward.x * now.velocity.x + forward.y * now.velocity.y + forward.z * now.velocity.z;
}
