// Reads bodies, gravity and hits through the public API.
#include "runtime/gameplay/rigid.h"

#include <cairn/world.h>

cairn_status rigid_read(const cairn_world *world, cairn_body body, Rigid *rigid)
{
    cairn_body_state state;
    cairn_body_info info;
    cairn_status status = cairn_body_get_state(world, body, &state);
    if (status == CAIRN_OK)
        status = cairn_body_get_info(world, body, &info);
    *rigid = (Rigid){.handle = body, .rotation = QUAT_IDENTITY, .inertia_axes = QUAT_IDENTITY};
    if (status != CAIRN_OK)
        return status;
    rigid->shape = info.shape;
    rigid->position = position_from_api(state.position);
    rigid->center = position_from_api(state.center_of_mass);
    rigid->rotation = quat_from_api(state.rotation);
    rigid->velocity = vec_from_api(state.velocity);
    rigid->spin = vec_from_api(state.angular_velocity);
    rigid->is_static = info.type == CAIRN_BODY_STATIC;
    rigid->dynamic = info.type == CAIRN_BODY_DYNAMIC && !(info.flags & CAIRN_BODY_DISABLED);
    rigid->asleep = state.asleep;
    if (rigid->dynamic) {
        const Vec3 inertia = rigid->inertia = vec_from_api(info.mass.inertia);
        rigid->mass = info.mass.mass;
        rigid->inverse_mass = inverse_or_zero(info.mass.mass);
        rigid->gravity_factor = info.gravity_factor;
        rigid->inverse_inertia =
            (Vec3){inverse_or_zero(inertia.x), inverse_or_zero(inertia.y), inverse_or_zero(inertia.z)};
        rigid->inertia_axes = quat_mul(rigid->rotation, quat_from_api(info.mass.inertia_axes));
    }
    return CAIRN_OK;
}

uint32_t nearest_hits(const cairn_world *world, const cairn_query *query, cairn_hit *hits, uint32_t capacity)
{
    uint32_t count = 0;
    cairn_world_query(world, query, hits, capacity, &count);
    return min_u32(count, capacity);
}

Vec3 gravity_of(const cairn_world *world)
{
    cairn_settings settings = {0};
    cairn_world_get_settings(world, &settings);
    return vec_from_api(settings.gravity);
}
