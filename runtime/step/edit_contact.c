#include "runtime/step/edit_contact.h"

#include "jobs/atomic.h"
#include "physics/structures/ejecta.h"
#include "runtime/world/convert.h"
#include "runtime/world/surfaces.h"

static Vec3 velocity_at(const Bodies *bodies, uint32_t body, Position point)
{
    const BodyMotion *motion = &bodies->motions[body];
    return vec_add(motion->velocity, vec_cross(motion->spin, position_sub(point, bodies->poses[body].center)));
}

static cairn_contact_edit describe(const cairn_world *world, const Pair *pair, const Patch *patch,
                                   const Surface *surface)
{
    const Bodies *bodies = &world->simulation.bodies;
    uint32_t deepest = 0;
    for (uint32_t i = 1; i < patch->count; i++)
        deepest = patch->separations[i] < patch->separations[deepest] ? i : deepest;
    const Position point = position_add(bodies->poses[pair->b].center, patch->points[deepest]);
    return (cairn_contact_edit){
        .a = body_handle(world, pair->a),
        .b = body_handle(world, pair->b),
        .user_data_a = bodies->infos[pair->a].user_data,
        .user_data_b = bodies->infos[pair->b].user_data,
        .part_a = patch->feature_a.part,
        .part_b = patch->feature_b.part,
        .point = position_to_api(point),
        .normal = vec_to_api(patch->normal),
        .separation = patch->separations[deepest],
        .velocity = vec_to_api(vec_sub(velocity_at(bodies, pair->b, point), velocity_at(bodies, pair->a, point))),
        .enabled = true,
        .friction = surface->friction,
        .static_friction = surface->static_friction > surface->friction ? surface->static_friction : 0,
        .restitution = surface->restitution,
        .surface_velocity = vec_to_api(surface->belt),
    };
}

static bool is_sound(const cairn_contact_edit *edit)
{
    cairn_material material = cairn_material_defaults();
    material.friction = edit->friction;
    material.static_friction = edit->static_friction;
    material.restitution = edit->restitution;
    material.surface_velocity = edit->surface_velocity;
    cairn_status status;
    return !material_error(&material, &status);
}

bool edit_contact(void *context, const Pair *pair, const Patch *patch, Surface *surface)
{
    cairn_world *world = context;
    const Bodies *bodies = &world->simulation.bodies;
    if (is_crushed_rim(&world->structures, &world->simulation, pair, patch))
        return false;
    if (!world->editor || !((body_flags(bodies, pair->a) | body_flags(bodies, pair->b)) & BODY_EDIT_CONTACTS))
        return true;
    cairn_contact_edit edit = describe(world, pair, patch, surface);
    world_ask_editor(world, &edit);
    if (!is_sound(&edit)) {
        atomic_store_relaxed(&world->step.bad_edit, pair->b + 1);
        return true;
    }
    surface->friction = edit.friction;
    surface->static_friction = edit.static_friction;
    surface->restitution = edit.restitution;
    surface->belt = vec_from_api(edit.surface_velocity);
    return edit.enabled;
}
