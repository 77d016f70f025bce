#include "runtime/gameplay/motion.h"

#include "runtime/gameplay/rigid.h"

float mass_of(const cairn_world *world, cairn_body body)
{
    const Bodies *bodies = &world->simulation.bodies;
    return body_flags(bodies, body.index) & BODY_DISABLED ? 0
                                                          : inverse_or_zero(bodies->dynamics[body.index].inverse_mass);
}

// As the step does it, with damping at its implicit rate.
static Spatial free_velocity(const Motion *motion, const BodyDynamics *response, Vec3 gravity, float dt)
{
    const Vec3 fall = without_locked(vec_scale(gravity, response->gravity_factor * dt), response->flags, BODY_LOCK_X);
    const Spatial coasting = {vec_add_scaled(fall, motion->start.linear, 1 / (1 + response->linear_damping * dt)),
                              vec_scale(motion->start.angular, 1 / (1 + response->angular_damping * dt))};
    const Spatial pushed = spatial_add_scaled(coasting, motion_response(motion, motion->load), dt);
    return (Spatial){vec_limit(pushed.linear, CAIRN_MAX_SPEED), vec_limit(pushed.angular, CAIRN_MAX_SPEED)};
}

Motion motion_of(const cairn_world *world, cairn_body body, float dt)
{
    const Bodies *bodies = &world->simulation.bodies;
    const uint32_t index = body.index;
    const BodyPose *pose = &bodies->poses[index];
    const Spatial start = {bodies->motions[index].velocity, bodies->motions[index].spin};
    Motion motion = {.handle = body,
                     .center = pose->center,
                     .rotation = pose->rotation,
                     .local_center = pose->local_center,
                     .start = start,
                     .velocity = start};
    motion.mass = mass_of(world, body);
    if (motion.mass == 0)
        return motion;
    const BodyDynamics *response = &bodies->dynamics[index];
    motion.load = (Spatial){bodies->loads[index].force, bodies->loads[index].torque};
    motion.inverse_mass = without_locked(vec_splat(response->inverse_mass), response->flags, BODY_LOCK_X);
    motion.inverse_inertia = (Mat3){body_apply_inverse_inertia(bodies, index, (Vec3){1, 0, 0}),
                                    body_apply_inverse_inertia(bodies, index, (Vec3){0, 1, 0}),
                                    body_apply_inverse_inertia(bodies, index, (Vec3){0, 0, 1})};
    motion.velocity = free_velocity(&motion, response, gravity_of(world), dt);
    return motion;
}

Vec3 velocity_of_point(const cairn_world *world, cairn_body body, Position point)
{
    const Bodies *bodies = &world->simulation.bodies;
    const BodyMotion *motion = &bodies->motions[body.index];
    return velocity_at((Spatial){motion->velocity, motion->spin},
                       position_sub(point, bodies->poses[body.index].center));
}

Spatial impulse_for(const cairn_world *world, cairn_body body, Spatial change)
{
    const Rigid rigid = rigid_of(world, body);
    const Vec3 momentum = vec_mul(rigid.inertia, quat_unrotate(rigid.inertia_axes, change.angular));
    return (Spatial){vec_scale(change.linear, rigid.mass), quat_rotate(rigid.inertia_axes, momentum)};
}
