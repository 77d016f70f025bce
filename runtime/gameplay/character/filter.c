#include "runtime/gameplay/character/filter.h"

#include "physics/graph/pair_filter.h"
#include "runtime/world/surfaces.h"

Role role_of(const cairn_world *world, uint32_t body)
{
    const Bodies *bodies = &world->simulation.bodies;
    return body_flags(bodies, body) & BODY_YIELDS ? ROLE_CHARACTER : (Role)(1U << bodies->nodes[body].type);
}

bool walker_meets(const Walker *walker, uint32_t body)
{
    const Simulation *simulation = &walker->world->simulation;
    const Geometry *geometry = simulation->bodies.poses[body].geometry;
    const BodyInfo *info = &simulation->bodies.infos[body];
    if (body == walker->body || !geometry || body_flags(&simulation->bodies, body) & BODY_SENSOR)
        return false;
    if (!geometry_has_parts(geometry) && !filters_collide(&walker->filter, &info->filter))
        return false;
    if (walker->body != NONE && (pair_is_ignored(&simulation->graph.pairs, &simulation->bodies, walker->body, body) ||
                                 joints_keep_apart(&simulation->graph.joints, &simulation->bodies, walker->body, body)))
        return false;
    const cairn_character *character = walker->character;
    if (!character->accept || character->accept(character->context, body_handle(walker->world, body), info->user_data))
        return true;
    if (walker->world->listener)
        walker->world->listener->refused(walker->world->listener, character, body);
    return false;
}

bool walker_edits(const Walker *walker, uint32_t body)
{
    const Bodies *bodies = &walker->world->simulation.bodies;
    const uint32_t own = walker->body == NONE ? 0 : body_flags(bodies, walker->body);
    return walker->world->editor && (own | body_flags(bodies, body)) & BODY_EDIT_CONTACTS;
}

cairn_material touch_material(const cairn_world *world, const Touch *touch)
{
    const Bodies *bodies = &world->simulation.bodies;
    return material_to_api(
        geometry_material(bodies->poses[touch->body].geometry, touch->feature, &bodies->infos[touch->body].material));
}

cairn_contact_edit walker_edit(const Walker *walker, const Touch *touch, Vec3 at)
{
    const cairn_world *world = walker->world;
    const Bodies *bodies = &world->simulation.bodies;
    const cairn_material material = touch_material(world, touch);
    const Vec3 velocity = vec_sub(walker->velocity, walker_velocity_of(walker, touch->body, touch->point));
    cairn_contact_edit edit = {
        .a = body_handle(world, touch->body),
        .b = body_handle(world, walker->body),
        .user_data_a = bodies->infos[touch->body].user_data,
        .user_data_b = walker->body == NONE ? 0 : bodies->infos[walker->body].user_data,
        .part_a = touch->feature.part,
        .part_b = CAIRN_NONE,
        .point = position_to_api(walker_place(walker, touch->point)),
        .normal = vec_to_api(to_world(walker, touch->normal)),
        .separation = touch->gap + walker->skin + vec_dot(touch->normal, vec_sub(walker->at, at)),
        .velocity = vec_to_api(to_world(walker, velocity)),
        .enabled = true,
        .friction = material.friction,
        .static_friction = material.static_friction,
        .restitution = material.restitution,
        .surface_velocity =
            vec_to_api(quat_rotate(bodies->poses[touch->body].rotation, vec_from_api(material.surface_velocity))),
    };
    world_ask_editor(world, &edit);
    return edit;
}
