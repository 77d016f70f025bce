// Small worlds for tests. Unless a test says otherwise: 60 Hz, gravity 9.81, friction 0.6, sleep off, a floor at
// y = 0, and cubes of 1 m and 1 kg. Sizes here are full lengths.
#pragma once

#include "tests/check.h"

#include <cairn/cairn.h>

#include <math.h>

#define DT (1.0f / 60)
#define G 9.81
#define OK(call) assert_int_equal((call), CAIRN_OK)

static const cairn_vec3 no_vector = {0, 0, 0};
static const cairn_quat no_turn = {0, 0, 0, 1};

static inline cairn_world_def restless_def(void)
{
    cairn_world_def def = cairn_world_defaults();
    def.settings.sleep = false;
    return def;
}

static inline cairn_world_def weightless_def(void)
{
    cairn_world_def def = restless_def();
    def.settings.gravity = no_vector;
    return def;
}

static inline cairn_world *world_of(cairn_world_def def)
{
    cairn_world *world = NULL;
    OK(cairn_world_create(&def, &world));
    return world;
}

static inline cairn_shape box_shape(cairn_world *world, float x, float y, float z)
{
    cairn_shape shape;
    OK(cairn_shape_box(world, (cairn_vec3){x / 2, y / 2, z / 2}, &shape));
    return shape;
}

static inline cairn_shape ball_shape(cairn_world *world, float radius)
{
    cairn_shape shape;
    OK(cairn_shape_sphere(world, radius, &shape));
    return shape;
}

static inline cairn_body_def def_at(cairn_shape shape, double x, double y, double z)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.position = (cairn_position){x, y, z};
    def.mass = 1;
    return def;
}

static inline cairn_body add(cairn_world *world, cairn_body_def def)
{
    cairn_body body;
    OK(cairn_body_create(world, &def, &body));
    return body;
}

static inline cairn_body add_cube(cairn_world *world, double x, double y, double z)
{
    return add(world, def_at(box_shape(world, 1, 1, 1), x, y, z));
}

static inline cairn_body_def floor_def(cairn_world *world)
{
    cairn_body_def def = def_at(box_shape(world, 800, 2, 800), 0, -1, 0);
    def.type = CAIRN_BODY_STATIC;
    return def;
}

static inline cairn_world *floored(cairn_world_def def)
{
    cairn_world *world = world_of(def);
    add(world, floor_def(world));
    return world;
}

static inline void run(cairn_world *world, int steps)
{
    for (int i = 0; i < steps; i++)
        OK(cairn_world_step(world, DT));
}

static inline cairn_body_state state_of(const cairn_world *world, cairn_body body)
{
    cairn_body_state state;
    OK(cairn_body_get_state(world, body, &state));
    return state;
}

static inline cairn_island island_of_body(const cairn_world *world, cairn_body body)
{
    cairn_island island;
    OK(cairn_body_get_island(world, body, &island));
    return island;
}

static inline cairn_stats stats_of(const cairn_world *world)
{
    cairn_stats stats;
    OK(cairn_world_get_stats(world, &stats));
    return stats;
}

static inline uint64_t hash_of(const cairn_world *world)
{
    uint64_t hash;
    OK(cairn_world_get_hash(world, &hash));
    return hash;
}

static inline double length_of(cairn_vec3 v)
{
    return sqrt((double)v.x * v.x + (double)v.y * v.y + (double)v.z * v.z);
}

static inline double distance_between(cairn_position a, cairn_position b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static inline cairn_quat turn_about(cairn_vec3 axis, double angle)
{
    const float s = (float)sin(angle / 2);
    return (cairn_quat){axis.x * s, axis.y * s, axis.z * s, (float)cos(angle / 2)};
}

static inline double angle_between(cairn_quat a, cairn_quat b)
{
    const double x = a.x - b.x, y = a.y - b.y, z = a.z - b.z, w = a.w - b.w;
    return 4 * asin(fmin(sqrt(x * x + y * y + z * z + w * w) / 2, 1));
}

static inline cairn_vec3 rotated(cairn_quat q, cairn_vec3 v)
{
    const cairn_vec3 t = {2 * (q.y * v.z - q.z * v.y), 2 * (q.z * v.x - q.x * v.z), 2 * (q.x * v.y - q.y * v.x)};
    return (cairn_vec3){v.x + q.w * t.x + q.y * t.z - q.z * t.y, v.y + q.w * t.y + q.z * t.x - q.x * t.z,
                        v.z + q.w * t.z + q.x * t.y - q.y * t.x};
}
