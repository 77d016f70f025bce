// Reading a body, and changing what it is.
#include "physics/graph/forced_sleep.h"
#include "physics/graph/islands.h"
#include "physics/graph/pairs.h"
#include "physics/simulation/body_edits.h"
#include "runtime/api/body_checks.h"
#include "runtime/world/convert.h"
#include "runtime/world/surfaces.h"

cairn_status cairn_body_get_state(const cairn_world *world, cairn_body body, cairn_body_state *state)
{
    BEGIN_CALL(world);
    TRY(check_body(&call, "body", body));
    TRY(check_pointer(&call, "state", state));
    const BodyPose *pose = &world->space.bodies.poses[body.index];
    const BodyMotion *motion = &world->space.bodies.motions[body.index];
    *state = (cairn_body_state){
        .position = position_to_api(body_origin(pose)),
        .rotation = quat_to_api(pose->rotation),
        .center_of_mass = position_to_api(pose->center),
        .velocity = vec_to_api(motion->velocity),
        .angular_velocity = vec_to_api(motion->spin),
        .asleep = body_is_asleep(&world->space, body.index),
    };
    return CAIRN_OK;
}

cairn_status cairn_body_get_info(const cairn_world *world, cairn_body body, cairn_body_info *info)
{
    BEGIN_CALL(world);
    TRY(check_body(&call, "body", body));
    TRY(check_pointer(&call, "info", info));
    const Bodies *bodies = &world->space.bodies;
    const BodyInfo *stored = &bodies->infos[body.index];
    const BodyResponse *response = &bodies->responses[body.index];
    const MassData mass = {stored->mass, bodies->poses[body.index].local_center, stored->inertia,
                           response->inertia_axes};
    *info = (cairn_body_info){
        .type = (cairn_body_type)bodies->nodes[body.index].type,
        .shape = shape_handle(world, stored->shape),
        .mass = mass_to_api(&mass),
        .gravity_factor = stored->gravity_factor,
        .linear_damping = response->linear_damping,
        .angular_damping = response->angular_damping,
        .material = material_to_api(&stored->material),
        .filter = filter_to_api(&stored->filter),
        .flags = response->flags & BODY_CALLER_FLAGS,
        .user_data = stored->user_data,
    };
    return CAIRN_OK;
}

cairn_status cairn_body_set_type(cairn_world *world, cairn_body body, cairn_body_type type)
{
    BEGIN_EDIT(world);
    TRY(check_body(&call, "body", body));
    TRY(check_type_for(&call, type, world->space.bodies.poses[body.index].geometry));
    body_set_type(&world->space, body.index, (BodyType)type);
    return CAIRN_OK;
}

cairn_status cairn_body_set_shape(cairn_world *world, cairn_body body, cairn_shape shape)
{
    BEGIN_EDIT(world);
    TRY(check_body(&call, "body", body));
    const Geometry *geometry;
    TRY(check_shape_for(&call, shape, (cairn_body_type)world->space.bodies.nodes[body.index].type, &geometry));
    const uint32_t old = world->space.bodies.infos[body.index].shape;
    if (geometry)
        shape_table_retain(&world->shapes, shape.index);
    body_set_geometry(&world->space, body.index, geometry, geometry ? shape.index : NONE);
    if (old != NONE)
        shape_table_release(&world->shapes, old);
    return CAIRN_OK;
}

cairn_status cairn_body_set_mass(cairn_world *world, cairn_body body, const cairn_mass *mass)
{
    BEGIN_EDIT(world);
    TRY(check_body(&call, "body", body));
    TRY(check_pointer(&call, "mass", mass));
    TRY(check_mass(&call, mass));
    const MassData data = mass_from_api(mass);
    body_set_mass(&world->space, body.index, &data);
    return CAIRN_OK;
}

cairn_status cairn_body_set_material(cairn_world *world, cairn_body body, const cairn_material *material)
{
    BEGIN_EDIT(world);
    TRY(check_body(&call, "body", body));
    TRY(check_pointer(&call, "material", material));
    TRY(check_material(&call, material));
    const Material converted = material_from_api(material);
    body_set_material(&world->space, body.index, &converted);
    return CAIRN_OK;
}

cairn_status cairn_body_set_filter(cairn_world *world, cairn_body body, const cairn_filter *filter)
{
    BEGIN_EDIT(world);
    TRY(check_body(&call, "body", body));
    TRY(check_pointer(&call, "filter", filter));
    const Filter converted = filter_from_api(filter);
    body_set_filter(&world->space, body.index, &converted);
    return CAIRN_OK;
}

cairn_status cairn_body_set_gravity_factor(cairn_world *world, cairn_body body, float factor)
{
    BEGIN_EDIT(world);
    TRY(check_body(&call, "body", body));
    TRY(check_number(&call, "factor", factor, -MAX_FACTOR, MAX_FACTOR));
    body_set_gravity_factor(&world->space, body.index, factor);
    return CAIRN_OK;
}

cairn_status cairn_body_set_damping(cairn_world *world, cairn_body body, float linear, float angular)
{
    BEGIN_EDIT(world);
    TRY(check_body(&call, "body", body));
    TRY(check_number(&call, "linear", linear, 0, MAX_FACTOR));
    TRY(check_number(&call, "angular", angular, 0, MAX_FACTOR));
    world->space.bodies.responses[body.index].linear_damping = linear;
    world->space.bodies.responses[body.index].angular_damping = angular;
    body_wake(&world->space, body.index);
    return CAIRN_OK;
}

cairn_status cairn_body_set_user_data(cairn_world *world, cairn_body body, uint64_t user_data)
{
    BEGIN_EDIT(world);
    TRY(check_body(&call, "body", body));
    world->space.bodies.infos[body.index].user_data = user_data;
    return CAIRN_OK;
}

cairn_status cairn_body_set_flags(cairn_world *world, cairn_body body, uint32_t flags, bool on)
{
    BEGIN_EDIT(world);
    TRY(check_body(&call, "body", body));
    TRY(check_flags(&call, flags));
    const uint32_t old = body_flags(&world->space.bodies, body.index) & BODY_CALLER_FLAGS;
    body_set_flags(&world->space, body.index, on ? old | flags : old & ~flags);
    return CAIRN_OK;
}

cairn_status cairn_body_set_asleep(cairn_world *world, cairn_body body, bool asleep)
{
    BEGIN_EDIT(world);
    TRY(check_body(&call, "body", body));
    const uint32_t island = world->space.bodies.nodes[body.index].island;
    if (island == NONE)
        return call_fail(&call, CAIRN_ERROR_INVALID, "body %u is static or disabled, so it neither wakes nor sleeps",
                         body.index);
    if (asleep && !world->settings.sleep)
        return call_fail(&call, CAIRN_ERROR_INVALID, "sleep is switched off in the world's settings");
    if (asleep)
        body_put_to_sleep(&world->space, body.index);
    else
        body_wake(&world->space, body.index);
    return CAIRN_OK;
}

cairn_status cairn_body_ignore(cairn_world *world, cairn_body a, cairn_body b, bool ignore)
{
    BEGIN_EDIT(world);
    TRY(check_body(&call, "a", a));
    TRY(check_body(&call, "b", b));
    if (a.index == b.index)
        return call_fail(&call, CAIRN_ERROR_INVALID, "a and b are the same body");
    return bodies_set_ignored(&world->space, &world->heap, a.index, b.index, ignore) ? CAIRN_OK
                                                                                     : call_out_of_memory(&call);
}
