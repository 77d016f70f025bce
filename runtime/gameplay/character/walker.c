#include "runtime/gameplay/character/walker.h"

#include "physics/base/trig.h"
#include "runtime/world/surfaces.h"

#define SAME_TOUCH 0.97f // the cosine of 14 degrees: touches of one body that differ by less are reported once

static void take_shape(Walker *walker, cairn_shape shape)
{
    cairn_shape_info info = {0};
    cairn_shape_get_info(walker->world, shape, &info);
    const float thinnest = min_float(info.bottom_radius, info.top_radius) + walker->skin;
    walker->shape = geometry_of_shape(walker->world, shape);
    walker->tapered = info.bottom_radius != info.top_radius;
    walker->radius = info.bottom_radius;
    walker->foot = -info.lower.y;
    walker->half_height = max_float(walker->foot - walker->radius, 0);
    walker->half = vec_max(vec_from_api(info.upper), vec_negate(vec_from_api(info.lower)));
    walker->stride = min_float(0.5f * thinnest, sqrtf(8 * thinnest * walker->skin));
    walker->noise = min_float(5e-5f * max_float(walker->half.y, 1), 0.04f * walker->skin);
    walker->slack = 4 * walker->noise;
}

// Field by field, since the cache is large and need not be cleared.
void walker_begin(Walker *walker, const cairn_world *world, cairn_character *character, cairn_shape shape)
{
    walker->world = world;
    walker->character = character;
    walker->origin = position_from_api(character->position);
    walker->rotation = quat_from_y_to(direction_from_api(character->up));
    walker->body = is_null_body(character->body) ? NONE : character->body.index;
    walker->filter = filter_from_api(&character->filter);
    walker->skin = character->skin;
    take_shape(walker, shape);
    walker->standable = sin_cos(character->max_slope).cos - 1e-5f;
    walker->at = walker->velocity = vec_splat(0);
    walker->roles = ROLE_ANY;
    walker->passed = NONE;
    walker->passes_terrain = false;
    walker->overlap_count = walker->wall_count = 0;
    walker->stair = (Stair){.tread = NO_TOUCH};
    walker->surroundings.box = BOUNDS_EMPTY;
}

static Vec3 motion_at(const Walker *walker, uint32_t body, Vec3 point, Vec3 linear, Vec3 angular)
{
    const Vec3 arm = position_sub(walker_place(walker, point), walker->world->simulation.bodies.poses[body].center);
    return to_walker(walker, vec_add(linear, vec_cross(angular, arm)));
}

Vec3 walker_travel_of(const Walker *walker, uint32_t body, Vec3 point)
{
    const BodyMotion *motion = &walker->world->simulation.bodies.motions[body];
    return motion_at(walker, body, point, motion->move, motion->turn);
}

Vec3 walker_velocity_of(const Walker *walker, uint32_t body, Vec3 point)
{
    const Simulation *simulation = &walker->world->simulation;
    const BodyMotion *motion = &simulation->bodies.motions[body];
    const uint32_t type = simulation->bodies.nodes[body].type;
    if (type == BODY_STATIC)
        return vec_splat(0);
    // A body that has reached its target has stopped, so only its travel tells how fast it went.
    const Vec3 velocity = type == BODY_KINEMATIC && body_is_still(&simulation->bodies, body)
                              ? vec_scale(walker_travel_of(walker, body, point), inverse_or_zero(simulation->rules.dt))
                              : motion_at(walker, body, point, motion->velocity, motion->spin);
    return vec_limit(velocity, CAIRN_MAX_SPEED);
}

cairn_touch walker_describe(const Walker *walker, const Touch *touch)
{
    const Vec3 approach = vec_sub(walker_velocity_of(walker, touch->body, touch->point), walker->velocity);
    return (cairn_touch){.body = body_handle(walker->world, touch->body),
                         .user_data = walker->world->simulation.bodies.infos[touch->body].user_data,
                         .point = position_to_api(walker_place(walker, touch->point)),
                         .normal = vec_to_api(to_world(walker, touch->normal)),
                         .approach_speed = max_float(vec_dot(approach, touch->normal), 0),
                         .part = touch->feature.part,
                         .triangle = touch->feature.triangle};
}

void walker_report(Walker *walker, const Touch *touch)
{
    cairn_character *character = walker->character;
    const Vec3 normal = to_world(walker, touch->normal);
    for (uint32_t i = 0; i < character->touch_count; i++) {
        const cairn_touch *known = &character->touches[i];
        if (known->body.index == touch->body && vec_dot(vec_from_api(known->normal), normal) > SAME_TOUCH)
            return;
    }
    if (character->touch_count == CAIRN_MAX_TOUCHES)
        character->more_touches = true;
    else
        character->touch_count++;
    character->touches[character->touch_count - 1] = walker_describe(walker, touch);
}
