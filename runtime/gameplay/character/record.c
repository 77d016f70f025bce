// What a character keeps from one move to the next.
#include "runtime/gameplay/character/filter.h"
#include "runtime/gameplay/character/moving.h"

void recall_state(Move *move)
{
    const cairn_character *character = move->character;
    const Walker *walker = &move->walker;
    move->velocity = seen_by(walker, character->velocity);
    move->ground_velocity = seen_by(walker, character->ground_velocity);
    move->skid = level_part(seen_by(walker, character->skid_velocity));
    move->belt = move->pushed = vec_splat(0);
    move->footing = (Footing){.kind = character->footing, .normal = UP, .touch = NO_TOUCH};
    if (character->footing == CAIRN_FOOTING_AIR)
        return;
    const Vec3 normal = vec_normalize_or(seen_by(walker, character->ground_normal), UP);
    move->footing.normal = stands(move) && !is_standable(walker, normal) ? UP : normal;
    move->footing.touch.point = walker_point(walker, position_from_api(character->ground_point));
}

static cairn_vec3 speed_to_api(const Walker *walker, Vec3 velocity)
{
    return vec_to_api(vec_limit(to_world(walker, velocity), CAIRN_MAX_SPEED));
}

static void record_material(const Move *move, const Quat *rotation)
{
    const Walker *walker = &move->walker;
    const Touch *touch = &move->footing.touch;
    cairn_material *material = &move->character->ground_material;
    *material = touch_material(walker->world, touch);
    if (!walker_edits(walker, touch->body))
        return;
    const Vec3 belt = vec_from_api(walker_edit(walker, touch, walker->at).surface_velocity);
    if (vec_length(belt) <= CAIRN_MAX_SPEED / 2)
        material->surface_velocity = vec_to_api(quat_unrotate(*rotation, belt));
}

static void record_ground(Move *move)
{
    cairn_character *character = move->character;
    Walker *walker = &move->walker;
    const Footing *footing = &move->footing;
    const Touch *touch = &footing->touch;
    character->footing = footing->kind;
    if (footing->kind == CAIRN_FOOTING_AIR) {
        character->ground = (cairn_body){0, 0};
        return;
    }
    ASSERT(touch->body != NONE);
    const BodyPose *pose = &walker->world->simulation.bodies.poses[touch->body];
    character->ground_pose = pose_to_ride(walker->world, touch->body);
    character->ground_point = position_to_api(walker_place(walker, touch->point));
    character->ground = body_handle(walker->world, touch->body);
    character->ground_normal =
        vec_to_api(to_world(walker, footing->on_step ? ground_normal_at(walker, touch) : footing->normal));
    record_material(move, &pose->rotation);
    walker_report(walker, touch);
}

void record_state(Move *move)
{
    cairn_character *character = move->character;
    const Walker *walker = &move->walker;
    record_ground(move);
    const Position end = walker_place(walker, walker->at);
    character->position = (cairn_position){clamp_double(end.x, -CAIRN_MAX_POSITION, CAIRN_MAX_POSITION),
                                           clamp_double(end.y, -CAIRN_MAX_POSITION, CAIRN_MAX_POSITION),
                                           clamp_double(end.z, -CAIRN_MAX_POSITION, CAIRN_MAX_POSITION)};
    character->velocity = speed_to_api(walker, move->velocity);
    character->ground_velocity = speed_to_api(walker, move->ground_velocity);
    character->skid_velocity = speed_to_api(walker, move->skid);
}
