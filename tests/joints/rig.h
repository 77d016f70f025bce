// Short ways to build jointed worlds and to measure them. Every call must succeed.
#pragma once

#include "runtime/world/convert.h"
#include "tests/check.h"

#include <cairn/cairn.h>

#define GRAVITY 9.81
#define DT (1.0f / 60)
#define OK(call) assert_int_equal((call), CAIRN_OK)

#define WORLD ((cairn_body){0, 0})
#define AT(x, y, z) ((cairn_position){(x), (y), (z)})
#define VEC(x, y, z) ((cairn_vec3){(x), (y), (z)})
#define ZERO VEC(0, 0, 0)
#define UNTURNED ((cairn_quat){0, 0, 0, 1})

// One thread, sleep off, and this much gravity downward.
cairn_world *make_world(double gravity);
void allow_sleep(cairn_world *world);
void run(cairn_world *world, int steps);

// A mass of 0 makes it static.
cairn_body add_box(cairn_world *world, cairn_position at, cairn_vec3 half, float mass);
cairn_body add_cube(cairn_world *world, cairn_position at, float mass); // of 1 m
cairn_body add_ball(cairn_world *world, cairn_position at, float radius, float mass);

cairn_joint_def ball_def(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot, cairn_vec3 axis);
cairn_joint_def hinge_def(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot, cairn_vec3 axis);
cairn_joint_def slider_def(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot, cairn_vec3 axis);
cairn_joint_def fixed_def(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot);
cairn_joint_def rod_def(const cairn_world *world, cairn_body a, cairn_body b, cairn_position on_a, cairn_position on_b);
cairn_joint join(cairn_world *world, cairn_joint_def def);

cairn_body_state state_of(const cairn_world *world, cairn_body body);
cairn_joint_state joint_state(const cairn_world *world, cairn_joint joint);
uint64_t hash_of(const cairn_world *world);

// J, with the potential measured from y = 0.
double energy_of(const cairn_world *world, cairn_body body, double gravity);

static inline double length_of(cairn_vec3 v)
{
    return vec_length(vec_from_api(v));
}
