#include "physics/simulation/targets.h"

#include "physics/base/trig.h"
#include "physics/bodies/body_traits.h"
#include "physics/simulation/body_edits.h"
#include "physics/tuning.h"

void body_set_target(Simulation *simulation, uint32_t body, Position position, Quat rotation)
{
    Bodies *bodies = &simulation->bodies;
    BodyInfo *info = write_info(bodies, body);
    if (info->target == NONE)
        info->target = simulation->targets.count++;
    BodyPose pose = bodies->poses[body];
    body_place(&pose, position, rotation);
    simulation->targets.items[info->target] = (Target){.center = pose.center, .rotation = rotation, .body = body};
}

void body_drop_target(Simulation *simulation, uint32_t body)
{
    Bodies *bodies = &simulation->bodies;
    const uint32_t index = bodies->infos[body].target;
    if (index == NONE)
        return;
    simulation->targets.items[index] = simulation->targets.items[--simulation->targets.count];
    write_info(bodies, simulation->targets.items[index].body)->target = index;
    write_info(bodies, body)->target = NONE;
}

void targets_begin(Simulation *simulation)
{
    Bodies *bodies = &simulation->bodies;
    for (uint32_t i = 0; i < simulation->targets.count; i++) {
        Target *target = &simulation->targets.items[i];
        const BodyPose *pose = &bodies->poses[target->body];
        BodyMotion *motion = write_motion(bodies, target->body);
        target->velocity = motion->velocity;
        target->spin = motion->spin;
        const Vec3 velocity = vec_scale(position_sub(target->center, pose->center), 1 / simulation->rules.dt);
        const Vec3 turn = quat_to_turn(quat_mul(target->rotation, quat_conjugate(pose->rotation)));
        motion->velocity = vec_limit(velocity, MAX_SPEED);
        motion->spin = vec_length_squared(turn) > 1e-13f ? vec_scale(turn, 1 / simulation->rules.dt) : vec_splat(0);
        if (!body_is_still(bodies, target->body))
            body_expect_motion(simulation, target->body);
    }
}

void targets_end(Simulation *simulation, bool stepped)
{
    Bodies *bodies = &simulation->bodies;
    for (uint32_t i = 0; i < simulation->targets.count; i++) {
        const Target *target = &simulation->targets.items[i];
        BodyMotion *motion = write_motion(bodies, target->body);
        motion->velocity = stepped ? vec_splat(0) : target->velocity;
        motion->spin = stepped ? vec_splat(0) : target->spin;
        if (!stepped)
            continue;
        write_pose(bodies, target->body)->center = target->center;
        write_pose(bodies, target->body)->rotation = target->rotation;
        write_info(bodies, target->body)->target = NONE;
    }
    if (stepped)
        simulation->targets.count = 0;
}
