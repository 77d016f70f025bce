// Checking, reading and destroying a ragdoll's limbs.
#include "runtime/gameplay/ragdoll/limbs.h"

cairn_status check_bone_count(const Call *call, uint32_t count)
{
    return count && count <= CAIRN_MAX_BONES
               ? CAIRN_OK
               : call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "count is %u, and a ragdoll has 1 to %u bones", count,
                           CAIRN_MAX_BONES);
}

cairn_status check_limbs(Call *call, const cairn_limb *limbs, uint32_t count)
{
    TRY(check_bone_count(call, count));
    TRY(check_pointer(call, "limbs", limbs));
    for (uint32_t i = 0; i < count; i++) {
        call->item = i;
        TRY(check_body(call, "body", limbs[i].body));
        TRY(check_vec(call, "body_position", limbs[i].body_position, MOST_SHAPE_OFFSET));
        TRY(check_rotation(call, "body_rotation", limbs[i].body_rotation));
        for (uint32_t earlier = 0; earlier < i; earlier++)
            if (limbs[earlier].body.index == limbs[i].body.index)
                return call_fail(call, CAIRN_ERROR_INVALID, "its body is also that of limb %u", earlier);
    }
    call->item = NONE;
    return CAIRN_OK;
}

cairn_status check_limb_joints(Call *call, const cairn_limb *limbs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        call->item = i;
        if (limb_is_root(&limbs[i]))
            continue;
        TRY(check_joint_of_type(call, limbs[i].joint, CONSTRAINT_SIX_AXIS));
        if (joint_of(call->world, limbs[i].joint)->bodies[1] != limbs[i].body.index)
            return call_fail(call, CAIRN_ERROR_INVALID, "its body is not body B of its joint");
    }
    call->item = NONE;
    return CAIRN_OK;
}

cairn_status check_bone_poses(Call *call, const char *what, const cairn_limb *limbs, const cairn_pose *poses,
                              uint32_t count)
{
    TRY(check_pointer(call, what, poses));
    for (uint32_t i = 0; i < count; i++) {
        call->item = i;
        TRY(check_position(call, what, poses[i].position));
        TRY(check_rotation(call, what, poses[i].rotation));
        TRY(check_position(call, "the body's position", position_to_api(body_frame_at(&limbs[i], poses[i]).position)));
    }
    call->item = NONE;
    return CAIRN_OK;
}

cairn_status cairn_ragdoll_get_pose(const cairn_world *world, const cairn_limb *limbs, uint32_t count,
                                    cairn_pose *poses)
{
    BEGIN_CALL(world);
    TRY(check_limbs(&call, limbs, count));
    TRY(check_pointer(&call, "poses", poses));
    for (uint32_t i = 0; i < count; i++) {
        const BodyPose *body = &world->simulation.bodies.poses[limbs[i].body.index];
        const Quat rotation =
            quat_normalize(quat_mul(body->rotation, quat_conjugate(quat_from_api(limbs[i].body_rotation))));
        const Vec3 offset = quat_rotate(rotation, vec_from_api(limbs[i].body_position));
        poses[i] = frame_to_api((JointFrame){position_add(body_origin(body), vec_negate(offset)), rotation});
    }
    return CAIRN_OK;
}

cairn_status cairn_ragdoll_destroy(cairn_world *world, const cairn_limb *limbs, uint32_t count)
{
    BEGIN_CALL(world);
    TRY(check_limbs(&call, limbs, count));
    cairn_body bodies[CAIRN_MAX_BONES];
    for (uint32_t i = 0; i < count; i++)
        bodies[i] = limbs[i].body;
    return cairn_bodies_destroy(world, bodies, count);
}
