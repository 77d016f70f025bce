// The velocity that blows give a character, and how it loses that.
#include "physics/tuning.h"
#include "runtime/gameplay/character/filter.h"
#include "runtime/gameplay/character/moving.h"
#include "runtime/gameplay/character/stand_in.h"

void take_blow(Move *move)
{
    Blow blow;
    if (!stand_in_was_struck(&move->walker, &blow))
        return;
    const Vec3 passive = stands(move) ? vec_add(move->ground_velocity, move->skid) : move->velocity;
    const float speed = max_float(vec_dot(vec_sub(blow.velocity, passive), blow.direction), 0);
    const Vec3 gain = vec_scale(blow.direction, speed);
    // The blow came part of the way through the step.
    const float early = vec_dot(blow.velocity, blow.direction) * move->dt - blow.shift;
    move->pushed = vec_scale(blow.direction, clamp_float(early, 0, speed * move->dt));
    move->velocity = vec_add(passive, gain);
    if (stands(move) && gain.y > CHARACTER_LIFT_OFF)
        move->footing.kind = CAIRN_FOOTING_AIR;
    move->skid = vec_add(move->skid, level_part(gain));
}

void slow_skid(Move *move)
{
    const float speed = vec_length(move->skid), loss = move->character->skid_deceleration * move->dt;
    move->skid = vec_scale(move->skid, speed > loss ? 1 - loss / speed : 0);
}

void cut_skid(Move *move, Vec3 velocity)
{
    const Vec3 direction = level_direction(move->skid);
    move->skid = vec_scale(direction, clamp_float(vec_dot(velocity, direction), 0, vec_length(move->skid)));
}

bool skids_into_loose_body(const Move *move)
{
    const cairn_character *character = move->character;
    const Walker *walker = &move->walker;
    for (uint32_t i = 0; i < character->touch_count; i++) {
        const cairn_touch *touch = &character->touches[i];
        const Vec3 normal = seen_by(walker, touch->normal);
        if (role_of(walker->world, touch->body.index) & (ROLE_DYNAMIC | ROLE_CHARACTER) &&
            !is_standable(walker, normal) && vec_dot(normal, move->skid) < 0)
            return true;
    }
    return false;
}
