// Building and reading Pebble worlds in doubles, so that one test serves both number types.
#pragma once

#include <math.h>
#include <pebble.h>
#include <string.h>

#include "tests/check.h"

#define G 9.81
#define STEP (1 / 60.0)
#define SLOP 0.002
#define TURN 6.283185307179586

typedef struct State {
    double x, y, angle, vx, vy, spin;
} State;

static _Alignas(8) char block[1 << 19];
static pebble_world *const world = (pebble_world *)block;

static inline pebble_num N(double real)
{
    return PEBBLE_NUM(real);
}

static inline pebble_vec V(double x, double y)
{
    return (pebble_vec){N(x), N(y)};
}

static inline pebble_world_def roomy(void)
{
    pebble_world_def def = pebble_world_defaults();
    def.bodies = 600;
    def.shapes = 128;
    def.points = 1024;
    def.joints = 256;
    return def;
}

static inline void start(double gravity)
{
    pebble_world_def def = roomy();
    def.gravity = V(0, -gravity);
    assert_int_equal(pebble_init(world, sizeof block, &def), PEBBLE_OK);
}

static inline int added(int index)
{
    assert_above(index, 0);
    return index;
}

static inline int shape(pebble_shape_def def)
{
    return added(pebble_shape_add(world, &def));
}

static inline pebble_shape_def box(double half_width, double half_height)
{
    return pebble_box(N(half_width), N(half_height));
}

static inline pebble_shape_def circle(double radius)
{
    return pebble_circle(N(radius));
}

static inline pebble_shape_def regular(int sides, double radius)
{
    pebble_shape_def def = circle(0);
    def.count = (uint32_t)sides;
    for (int i = 0; i < sides; i++)
        def.points[i] = V(radius * sin(TURN * (i + 0.5) / sides), -radius * cos(TURN * (i + 0.5) / sides));
    return def;
}

static inline pebble_shape_def made_of(pebble_shape_def def, double holding, double sliding, double restitution)
{
    def.static_friction = N(holding);
    def.kinetic_friction = N(sliding);
    def.restitution = N(restitution);
    return def;
}

static inline int body(int shape_index, double mass, State at)
{
    const pebble_body_def def = {
        shape_index, 0, N(mass), {N(at.x), N(at.y), N(at.angle)}, {N(at.vx), N(at.vy), N(at.spin)}};
    return added(pebble_body_add(world, &def));
}

static inline int joint(pebble_joint_def def)
{
    return added(pebble_joint_add(world, &def));
}

// Its top is at y = 0.
static inline int ground(void)
{
    return body(shape(box(40, 0.5)), 0, (State){.y = -0.5});
}

static inline State state_of(int index)
{
    pebble_pose pose, velocity;
    assert_int_equal(pebble_body_get(world, index, &pose, &velocity), PEBBLE_OK);
    return (State){PEBBLE_REAL(pose.x),     PEBBLE_REAL(pose.y),     PEBBLE_REAL(pose.angle),
                   PEBBLE_REAL(velocity.x), PEBBLE_REAL(velocity.y), PEBBLE_REAL(velocity.angle)};
}

static inline double distance(int a, int b)
{
    return hypot(state_of(a).x - state_of(b).x, state_of(a).y - state_of(b).y);
}

static inline void run(int steps)
{
    for (int i = 0; i < steps; i++)
        assert_int_equal(pebble_step(world), PEBBLE_OK);
}

static inline int count_moved(void)
{
    int count = 0;
    pebble_pose pose;
    for (int index = -1; (index = pebble_next_moved(world, index, &pose)) >= 0;)
        count++;
    return count;
}
