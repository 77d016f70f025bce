#include "tests/joints/rig.h"

cairn_world *make_world(double gravity)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = 1;
    def.settings.sleep = false;
    def.settings.gravity = VEC(0, (float)-gravity, 0);
    cairn_world *world;
    OK(cairn_world_create(&def, &world));
    return world;
}

void allow_sleep(cairn_world *world)
{
    cairn_settings settings;
    OK(cairn_world_get_settings(world, &settings));
    settings.sleep = true;
    OK(cairn_world_set_settings(world, &settings));
}

void run(cairn_world *world, int steps)
{
    for (int i = 0; i < steps; i++)
        OK(cairn_world_step(world, DT));
}

static cairn_body add_body(cairn_world *world, cairn_shape shape, cairn_position at, float mass)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.type = mass > 0 ? CAIRN_BODY_DYNAMIC : CAIRN_BODY_STATIC;
    def.position = at;
    def.mass = mass;
    cairn_body body;
    OK(cairn_body_create(world, &def, &body));
    return body;
}

cairn_body add_box(cairn_world *world, cairn_position at, cairn_vec3 half, float mass)
{
    cairn_shape shape;
    OK(cairn_shape_box(world, half, &shape));
    return add_body(world, shape, at, mass);
}

cairn_body add_cube(cairn_world *world, cairn_position at, float mass)
{
    return add_box(world, at, VEC(0.5f, 0.5f, 0.5f), mass);
}

cairn_body add_ball(cairn_world *world, cairn_position at, float radius, float mass)
{
    cairn_shape shape;
    OK(cairn_shape_sphere(world, radius, &shape));
    return add_body(world, shape, at, mass);
}

cairn_joint_def ball_def(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot, cairn_vec3 axis)
{
    cairn_joint_def def;
    OK(cairn_joint_def_ball(world, a, b, pivot, axis, &def));
    return def;
}

cairn_joint_def hinge_def(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot, cairn_vec3 axis)
{
    cairn_joint_def def;
    OK(cairn_joint_def_hinge(world, a, b, pivot, axis, &def));
    return def;
}

cairn_joint_def slider_def(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot, cairn_vec3 axis)
{
    cairn_joint_def def;
    OK(cairn_joint_def_slider(world, a, b, pivot, axis, &def));
    return def;
}

cairn_joint_def fixed_def(const cairn_world *world, cairn_body a, cairn_body b, cairn_position pivot)
{
    cairn_joint_def def;
    OK(cairn_joint_def_fixed(world, a, b, pivot, &def));
    return def;
}

cairn_joint_def rod_def(const cairn_world *world, cairn_body a, cairn_body b, cairn_position on_a, cairn_position on_b)
{
    cairn_joint_def def;
    OK(cairn_joint_def_distance(world, a, b, on_a, on_b, &def));
    return def;
}

cairn_joint join(cairn_world *world, cairn_joint_def def)
{
    cairn_joint joint;
    OK(cairn_joint_create(world, &def, &joint));
    return joint;
}

cairn_body_state state_of(const cairn_world *world, cairn_body body)
{
    cairn_body_state state;
    OK(cairn_body_get_state(world, body, &state));
    return state;
}

cairn_joint_state joint_state(const cairn_world *world, cairn_joint joint)
{
    cairn_joint_state state;
    OK(cairn_joint_get_state(world, joint, &state));
    return state;
}

uint64_t hash_of(const cairn_world *world)
{
    uint64_t hash;
    OK(cairn_world_get_hash(world, &hash));
    return hash;
}

double energy_of(const cairn_world *world, cairn_body body, double gravity)
{
    cairn_body_info info;
    OK(cairn_body_get_info(world, body, &info));
    if (info.type != CAIRN_BODY_DYNAMIC)
        return 0;
    const cairn_body_state now = state_of(world, body);
    const Quat axes = quat_mul(quat_from_api(now.rotation), quat_from_api(info.mass.inertia_axes));
    const Vec3 spin = quat_unrotate(axes, vec_from_api(now.angular_velocity));
    return info.mass.mass * (gravity * now.center_of_mass.y + 0.5 * vec_length_squared(vec_from_api(now.velocity))) +
           0.5 * vec_dot(vec_mul(spin, spin), vec_from_api(info.mass.inertia));
}
