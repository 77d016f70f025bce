#include "physics/simulation/targets.h"

#include "physics/base/pages.h"
#include "physics/base/trig.h"
#include "physics/bodies/body_traits.h"
#include "physics/simulation/body_edits.h"
#include "physics/tuning.h"

void body_set_target(Space *space, uint32_t body, Position position, Quat rotation)
{
    BodyInfo *info = &space->bodies.infos[body];
    if (info->target == NONE)
        info->target = space->targets.count++;
    BodyPose pose = space->bodies.poses[body];
    body_place(&pose, position, rotation);
    space->targets.items[info->target] = (Target){.center = pose.center, .rotation = rotation, .body = body};
}

void body_drop_target(Space *space, uint32_t body)
{
    const uint32_t index = space->bodies.infos[body].target;
    if (index == NONE)
        return;
    space->targets.items[index] = space->targets.items[--space->targets.count];
    space->bodies.infos[space->targets.items[index].body].target = index;
    space->bodies.infos[body].target = NONE;
}

void targets_begin(Space *space)
{
    for (uint32_t i = 0; i < space->targets.count; i++) {
        Target *target = &space->targets.items[i];
        const BodyPose *pose = &space->bodies.poses[target->body];
        BodyMotion *motion = &space->bodies.motions[target->body];
        target->velocity = motion->velocity;
        target->spin = motion->spin;
        const Vec3 velocity = vec_scale(position_sub(target->center, pose->center), 1 / space->dt);
        const Vec3 turn = quat_to_turn(quat_mul(target->rotation, quat_conjugate(pose->rotation)));
        motion->velocity = vec_limit(velocity, MAX_SPEED);
        motion->spin = vec_length_squared(turn) > 1e-13f ? vec_scale(turn, 1 / space->dt) : vec_splat(0);
        if (!vec_is_zero(motion->velocity) || !vec_is_zero(motion->spin))
            body_expect_motion(space, target->body);
    }
}

void targets_end(Space *space, bool stepped)
{
    for (uint32_t i = 0; i < space->targets.count; i++) {
        const Target *target = &space->targets.items[i];
        BodyMotion *motion = &space->bodies.motions[target->body];
        motion->velocity = stepped ? vec_splat(0) : target->velocity;
        motion->spin = stepped ? vec_splat(0) : target->spin;
        if (!stepped)
            continue;
        space->bodies.poses[target->body].center = target->center;
        space->bodies.poses[target->body].rotation = target->rotation;
        space->bodies.infos[target->body].target = NONE;
        touch_body(space, target->body);
    }
    if (stepped)
        space->targets.count = 0;
}
