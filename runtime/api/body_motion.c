// Moving a body: poses, velocities, forces and impulses.
#include "runtime/api/body_motion.h"

#include "physics/base/pages.h"
#include "physics/simulation/body_edits.h"
#include "physics/simulation/targets.h"
#include "runtime/api/checks.h"
#include "runtime/world/convert.h"

#define MAX_LOAD 1e24f // N, N m, N s or N m s on each axis

static cairn_status check_type(const Call *call, cairn_body body, BodyType least, BodyType most)
{
    static const char names[][10] = {"static", "kinematic", "dynamic"};
    TRY(check_body(call, "body", body));
    const uint32_t type = call->world->space.bodies.nodes[body.index].type;
    return type >= least && type <= most
               ? CAIRN_OK
               : call_fail(call, CAIRN_ERROR_INVALID, "body %u is %s", body.index, names[type]);
}

cairn_status cairn_body_set_pose(cairn_world *world, cairn_body body, cairn_position position, cairn_quat rotation)
{
    BEGIN_EDIT(world);
    TRY(check_body(&call, "body", body));
    TRY(check_position(&call, "position", position));
    TRY(check_rotation(&call, "rotation", rotation));
    body_teleport(&world->space, body.index, position_from_api(position), quat_from_api(rotation));
    return CAIRN_OK;
}

cairn_status cairn_body_set_target(cairn_world *world, cairn_body body, cairn_position position, cairn_quat rotation)
{
    BEGIN_EDIT(world);
    TRY(check_type(&call, body, BODY_KINEMATIC, BODY_KINEMATIC));
    TRY(check_position(&call, "position", position));
    TRY(check_rotation(&call, "rotation", rotation));
    if (body_flags(&world->space.bodies, body.index) & BODY_DISABLED)
        return call_fail(&call, CAIRN_ERROR_INVALID, "body %u is disabled", body.index);
    if (!ARRAY_RESERVE(&world->heap, world->space.targets, world->space.targets.count + 1))
        return call_out_of_memory(&call);
    body_set_target(&world->space, body.index, position_from_api(position), quat_from_api(rotation));
    return CAIRN_OK;
}

cairn_status cairn_body_set_velocity(cairn_world *world, cairn_body body, cairn_vec3 velocity,
                                     cairn_vec3 angular_velocity)
{
    BEGIN_EDIT(world);
    TRY(check_type(&call, body, BODY_KINEMATIC, BODY_DYNAMIC));
    TRY(check_vec(&call, "velocity", velocity, CAIRN_MAX_SPEED));
    TRY(check_vec(&call, "angular_velocity", angular_velocity, CAIRN_MAX_SPEED));
    body_set_velocity(&world->space, body.index, vec_from_api(velocity), vec_from_api(angular_velocity));
    return CAIRN_OK;
}

static cairn_status check_load(const Call *call, cairn_body body, const char *what, cairn_vec3 load)
{
    TRY(check_type(call, body, BODY_DYNAMIC, BODY_DYNAMIC));
    if (body_flags(&call->world->space.bodies, body.index) & BODY_DISABLED)
        return call_fail(call, CAIRN_ERROR_INVALID, "body %u is disabled", body.index);
    return check_vec(call, what, load, MAX_LOAD);
}

static Vec3 moment_about_center(const cairn_world *world, cairn_body body, Vec3 load, Position point)
{
    return vec_cross(position_sub(point, world->space.bodies.poses[body.index].center), load);
}

typedef struct Velocities {
    Vec3 linear, angular;
} Velocities;

static Velocities after_impulse(const Bodies *bodies, uint32_t body, Vec3 impulse, Vec3 angular_impulse)
{
    return (Velocities){vec_add_scaled(bodies->motions[body].velocity, impulse, bodies->responses[body].inverse_mass),
                        vec_add(bodies->motions[body].spin, body_apply_inverse_inertia(bodies, body, angular_impulse))};
}

static cairn_status add_load(cairn_world *world, const Call *call, uint32_t body, Vec3 force, Vec3 torque)
{
    const BodyLoad *load = &world->space.bodies.loads[body];
    TRY(check_vec(call, "the body's total force", vec_to_api(vec_add(load->force, force)), MAX_LOAD));
    TRY(check_vec(call, "the body's total torque", vec_to_api(vec_add(load->torque, torque)), MAX_LOAD));
    body_add_load(&world->space, body, force, torque);
    return CAIRN_OK;
}

static cairn_status add_impulse(cairn_world *world, const Call *call, uint32_t body, Vec3 impulse, Vec3 angular_impulse)
{
    const Velocities after = after_impulse(&world->space.bodies, body, impulse, angular_impulse);
    TRY(check_vec(call, "the velocity that it would give", vec_to_api(after.linear), CAIRN_MAX_SPEED));
    TRY(check_vec(call, "the angular velocity that it would give", vec_to_api(after.angular), CAIRN_MAX_SPEED));
    body_set_velocity(&world->space, body, after.linear, after.angular);
    return CAIRN_OK;
}

cairn_status cairn_body_apply_force(cairn_world *world, cairn_body body, cairn_vec3 force, cairn_vec3 torque)
{
    BEGIN_EDIT(world);
    TRY(check_load(&call, body, "force", force));
    TRY(check_vec(&call, "torque", torque, MAX_LOAD));
    return add_load(world, &call, body.index, vec_from_api(force), vec_from_api(torque));
}

cairn_status cairn_body_apply_force_at(cairn_world *world, cairn_body body, cairn_vec3 force, cairn_position point)
{
    BEGIN_EDIT(world);
    TRY(check_load(&call, body, "force", force));
    TRY(check_position(&call, "point", point));
    return add_load(world, &call, body.index, vec_from_api(force),
                    moment_about_center(world, body, vec_from_api(force), position_from_api(point)));
}

cairn_status cairn_body_apply_impulse(cairn_world *world, cairn_body body, cairn_vec3 impulse,
                                      cairn_vec3 angular_impulse)
{
    BEGIN_EDIT(world);
    TRY(check_load(&call, body, "impulse", impulse));
    TRY(check_vec(&call, "angular_impulse", angular_impulse, MAX_LOAD));
    return add_impulse(world, &call, body.index, vec_from_api(impulse), vec_from_api(angular_impulse));
}

cairn_status cairn_body_apply_impulse_at(cairn_world *world, cairn_body body, cairn_vec3 impulse, cairn_position point)
{
    BEGIN_EDIT(world);
    TRY(check_load(&call, body, "impulse", impulse));
    TRY(check_position(&call, "point", point));
    return add_impulse(world, &call, body.index, vec_from_api(impulse),
                       moment_about_center(world, body, vec_from_api(impulse), position_from_api(point)));
}

// A vector that has overflowed has lost its direction, and becomes zero.
static Vec3 cut_off(Vec3 v, float limit)
{
    return isnan(v.x + v.y + v.z) ? vec_splat(0) : vec_limit(v, limit);
}

// The part of `more` that keeps a total within the limit.
static Vec3 bearable(Vec3 total, Vec3 more)
{
    const Vec3 most = vec_sub(vec_splat(MAX_LOAD), total), least = vec_sub(vec_splat(-MAX_LOAD), total);
    return vec_max(vec_min(cut_off(more, MAX_LOAD), most), least);
}

void push_with_force(cairn_world *world, cairn_body body, Vec3 force, Vec3 torque)
{
    const BodyLoad *load = &world->space.bodies.loads[body.index];
    touch_body(&world->space, body.index);
    body_add_load(&world->space, body.index, bearable(load->force, force), bearable(load->torque, torque));
}

void push_with_force_at(cairn_world *world, cairn_body body, Vec3 force, Position point)
{
    push_with_force(world, body, force, moment_about_center(world, body, force, point));
}

void push_with_impulse_at(cairn_world *world, cairn_body body, Vec3 impulse, Position point)
{
    const Velocities after =
        after_impulse(&world->space.bodies, body.index, impulse, moment_about_center(world, body, impulse, point));
    touch_body(&world->space, body.index);
    body_set_velocity(&world->space, body.index, cut_off(after.linear, CAIRN_MAX_SPEED),
                      cut_off(after.angular, CAIRN_MAX_SPEED));
}
