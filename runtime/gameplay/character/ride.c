// Going with the ground.
#include "physics/base/trig.h"
#include "physics/tuning.h"
#include "runtime/gameplay/character/filter.h"
#include "runtime/gameplay/character/moving.h"
#include "runtime/gameplay/character/slide.h"

// How far the ground has taken the spot under the feet. Poses, not velocities, keep it there on a turntable.
static Vec3 ground_travel(Move *move, const Rigid *ground)
{
    cairn_character *character = move->character;
    const Walker *walker = &move->walker;
    const Position was_at = position_from_api(character->ground_pose.position);
    const Quat was_turned = quat_from_api(character->ground_pose.rotation);
    Vec3 travel = position_sub(ground->position, was_at);
    if (!vec_is_zero(vec_sub(was_turned.v, ground->rotation.v))) {
        const Quat turn = quat_mul(ground->rotation, quat_conjugate(was_turned));
        const Vec3 arm = position_sub(walker_place(walker, vec_scale(UP, -walker->foot)), was_at);
        travel = vec_add(travel, vec_sub(quat_rotate(turn, arm), arm));
        character->ground_turn = to_walker(walker, quat_to_turn(turn)).y;
    }
    return to_walker(walker, travel);
}

Vec3 gripped(const Move *move, uint32_t ground, Vec3 velocity)
{
    const float inverse_mass = move->walker.world->simulation.bodies.dynamics[ground].inverse_mass;
    const Vec3 change = vec_sub(velocity, move->ground_velocity);
    const float wanted = vec_length(change), most = CHARACTER_GRIP * move->dt;
    return inverse_mass * move->character->mass > 1 && wanted > most
               ? vec_add_scaled(move->ground_velocity, change, most / wanted)
               : velocity;
}

void ride_ground(Move *move)
{
    cairn_character *character = move->character;
    Walker *walker = &move->walker;
    const Vec3 belt = vec_from_api(character->ground_material.surface_velocity);
    if (!body_handle_is_live(walker->world, character->ground) ||
        (vec_is_zero(belt) && role_of(walker->world, character->ground.index) == ROLE_STATIC)) {
        move->ground_velocity = vec_splat(0);
        return;
    }
    const Rigid ground = rigid_of(walker->world, character->ground);
    move->belt = vec_across(to_walker(walker, quat_rotate(ground.rotation, belt)), move->footing.normal);
    Vec3 travel = ground.is_static ? vec_splat(0) : ground_travel(move, &ground);
    // A jump that no body could make in a step was a teleport, and leaves the character behind.
    if (vec_length(travel) > (2 * vec_length(ground.velocity) + 100) * move->dt) {
        travel = vec_splat(0);
        character->ground_turn = 0;
    }
    const Vec3 full = vec_add_scaled(move->belt, travel, 1 / move->dt);
    move->ground_velocity = gripped(move, character->ground.index, full);
    travel = vec_add_scaled(travel, vec_sub(move->ground_velocity, full), move->dt);
    // Other bodies have moved as well, so they are left to recover().
    walker->roles = ROLE_STATIC;
    slide_by(walker, travel);
    walker->roles = ROLE_ANY;
    move->footing.touch.point = vec_add(move->footing.touch.point, travel);
}
