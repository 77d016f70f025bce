// Energy and momentum of bodies, from the public API, in double.
#pragma once

#include "tests/world/rig.h"

typedef struct Triple {
    double x, y, z;
} Triple;

typedef struct Measures {
    double energy;             // J: kinetic, and potential above y = 0
    Triple momentum, angular;  // the second about the origin
    double mass, angular_size; // kg; the sum of the sizes of the terms of `angular`
} Measures;

static inline double size_of(Triple v)
{
    return sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

static inline double apart(Triple a, Triple b)
{
    return size_of((Triple){a.x - b.x, a.y - b.y, a.z - b.z});
}

static inline cairn_vec3 unrotated(cairn_quat q, cairn_vec3 v)
{
    return rotated((cairn_quat){-q.x, -q.y, -q.z, q.w}, v);
}

static inline void measure_body(const cairn_world *world, cairn_body body, double gravity, Measures *sum)
{
    cairn_body_info info;
    OK(cairn_body_get_info(world, body, &info));
    const cairn_body_state now = state_of(world, body);
    const cairn_vec3 v = now.velocity, i = info.mass.inertia;
    const cairn_vec3 w = unrotated(info.mass.inertia_axes, unrotated(now.rotation, now.angular_velocity));
    const cairn_vec3 own =
        rotated(now.rotation, rotated(info.mass.inertia_axes, (cairn_vec3){i.x * w.x, i.y * w.y, i.z * w.z}));
    const cairn_position p = now.center_of_mass;
    const double m = info.mass.mass, speed = length_of(v);
    const Triple orbit = {m * (p.y * v.z - p.z * v.y), m * (p.z * v.x - p.x * v.z), m * (p.x * v.y - p.y * v.x)};
    sum->energy += m * (0.5 * speed * speed + gravity * p.y) +
                   0.5 * ((double)i.x * w.x * w.x + (double)i.y * w.y * w.y + (double)i.z * w.z * w.z);
    sum->momentum = (Triple){sum->momentum.x + m * v.x, sum->momentum.y + m * v.y, sum->momentum.z + m * v.z};
    sum->angular =
        (Triple){sum->angular.x + orbit.x + own.x, sum->angular.y + orbit.y + own.y, sum->angular.z + orbit.z + own.z};
    sum->mass += m;
    sum->angular_size += size_of(orbit) + length_of(own);
}

static inline Measures measure(const cairn_world *world, const cairn_body *bodies, uint32_t count, double gravity)
{
    Measures sum = {0};
    for (uint32_t i = 0; i < count; i++)
        measure_body(world, bodies[i], gravity, &sum);
    return sum;
}

static inline cairn_vec3 random_vector(uint64_t *seed, float most)
{
    const float x = random_between(seed, -most, most), y = random_between(seed, -most, most);
    return (cairn_vec3){x, y, random_between(seed, -most, most)};
}

static inline cairn_vec3 random_direction(uint64_t *seed, float length)
{
    const float y = random_between(seed, -1, 1), angle = random_between(seed, 0, 6.2831853f), r = sqrtf(1 - y * y);
    return (cairn_vec3){length * r * cosf(angle), length * y, length * r * sinf(angle)};
}

static inline cairn_quat random_turn(uint64_t *seed)
{
    const cairn_vec3 axis = random_direction(seed, 1);
    return turn_about(axis, random_between(seed, 0, 6.2831853f));
}

// Even in the logarithm.
static inline float random_scale(uint64_t *seed, float low, float high)
{
    return low * powf(high / low, random_between(seed, 0, 1));
}

static inline cairn_shape capsule_shape(cairn_world *world, float length, float radius)
{
    cairn_shape shape;
    OK(cairn_shape_capsule(world, length / 2, radius, radius, &shape));
    return shape;
}

static inline cairn_shape cylinder_shape(cairn_world *world, float length, float radius)
{
    cairn_shape shape;
    OK(cairn_shape_cylinder(world, length / 2, radius, radius, &shape));
    return shape;
}

static inline cairn_shape hull_shape(cairn_world *world, const cairn_vec3 *points, uint32_t count)
{
    const cairn_hull_def def = cairn_hull_defaults(points, count);
    cairn_shape shape;
    OK(cairn_shape_hull(world, &def, &shape));
    return shape;
}

// A closed box of twelve triangles.
static inline cairn_shape mesh_box_shape(cairn_world *world, float x, float y, float z)
{
    static const uint32_t indices[36] = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                         2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    cairn_vec3 corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = (cairn_vec3){i & 1 ? x / 2 : -x / 2, i & 2 ? y / 2 : -y / 2, i & 4 ? z / 2 : -z / 2};
    const cairn_mesh_def def = cairn_mesh_defaults(corners, 8, indices, 12);
    cairn_shape shape;
    OK(cairn_shape_mesh(world, &def, &shape));
    return shape;
}
