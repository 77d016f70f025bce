#include "runtime/gameplay/rigid.h"

Rigid rigid_of(const cairn_world *world, cairn_body body)
{
    cairn_body_state state = {.rotation.w = 1};
    cairn_body_info info = {0};
    cairn_body_get_state(world, body, &state);
    cairn_body_get_info(world, body, &info);
    Rigid rigid = {.handle = body,
                   .shape = info.shape,
                   .position = position_from_api(state.position),
                   .center = position_from_api(state.center_of_mass),
                   .rotation = quat_from_api(state.rotation),
                   .velocity = vec_from_api(state.velocity),
                   .spin = vec_from_api(state.angular_velocity),
                   .dynamic = info.type == CAIRN_BODY_DYNAMIC && !(info.flags & CAIRN_BODY_DISABLED),
                   .is_static = info.type == CAIRN_BODY_STATIC,
                   .asleep = state.asleep,
                   .inertia_axes = QUAT_IDENTITY};
    if (!rigid.dynamic)
        return rigid;
    const Vec3 inertia = rigid.inertia = vec_from_api(info.mass.inertia);
    rigid.mass = info.mass.mass;
    rigid.inverse_mass = inverse_or_zero(info.mass.mass);
    rigid.gravity_factor = info.gravity_factor;
    rigid.inverse_inertia = (Vec3){inverse_or_zero(inertia.x), inverse_or_zero(inertia.y), inverse_or_zero(inertia.z)};
    rigid.inertia_axes = quat_mul(rigid.rotation, quat_from_api(info.mass.inertia_axes));
    return rigid;
}

cairn_status read_shape(const Call *call, cairn_shape shape, cairn_shape_info *info)
{
    TRY(check_shape(call, "shape", shape));
    return cairn_shape_get_info(call->world, shape, info);
}

Vec3 gravity_of(const cairn_world *world)
{
    return vec_from_api(world->settings.gravity);
}
