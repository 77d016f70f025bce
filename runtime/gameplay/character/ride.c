// Going with the ground.
#include "physics/base/trig.h"
#include "physics/shapes/height_field/edit.h"
#include "physics/structures/fabric.h"
#include "physics/tuning.h"
#include "runtime/gameplay/character/filter.h"
#include "runtime/gameplay/character/moving.h"
#include "runtime/gameplay/character/slide.h"

cairn_pose pose_to_ride(const cairn_world *world, uint32_t ground)
{
    const Bodies *bodies = &world->simulation.bodies;
    const Placing placing = body_is_piece(&world->structures, ground)
                                ? piece_placing(&world->structures, bodies, ground)
                                : (Placing){body_origin(&bodies->poses[ground]), bodies->poses[ground].rotation};
    return (cairn_pose){position_to_api(placing.origin), quat_to_api(placing.rotation)};
}

// How far the ground has taken the spot under the feet. Poses, not velocities, keep it there on a turntable.
static Vec3 ground_travel(Move *move, uint32_t ground)
{
    cairn_character *character = move->character;
    const Walker *walker = &move->walker;
    const Position was_at = position_from_api(character->ground_pose.position);
    const Quat was_turned = quat_from_api(character->ground_pose.rotation);
    const cairn_pose now = pose_to_ride(walker->world, ground);
    const Quat rotation = quat_from_api(now.rotation);
    Vec3 travel = position_sub(position_from_api(now.position), was_at);
    if (!vec_is_zero(vec_sub(was_turned.v, rotation.v))) {
        const Quat turn = quat_mul(rotation, quat_conjugate(was_turned));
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

static void carry(Move *move, Vec3 travel)
{
    // Other bodies have moved as well, so they are left to recover().
    move->walker.roles = ROLE_STATIC;
    slide_by(&move->walker, travel);
    move->walker.roles = ROLE_ANY;
    move->footing.touch.point = vec_add(move->footing.touch.point, travel);
}

// An edit can raise a height field clear over the capsule, where recover() would find nothing to get out of.
static void rise_with_terrain(Move *move)
{
    const cairn_character *character = move->character;
    Walker *walker = &move->walker;
    const BodyPose *pose = &walker->world->simulation.bodies.poses[character->ground.index];
    if (!pose->geometry || pose->geometry->kind != GEOMETRY_HEIGHT_FIELD)
        return;
    const Vec3 spot = quat_unrotate(
        quat_from_api(character->ground_pose.rotation),
        position_sub(position_from_api(character->ground_point), position_from_api(character->ground_pose.position)));
    const float rise = height_field_height_under(as_height_field(pose->geometry), spot) - spot.y;
    if (rise <= walker->stride || !walker_meets(walker, character->ground.index))
        return;
    walker->passes_terrain = true; // the next tile too, which is no ceiling
    carry(move, to_walker(walker, quat_rotate(pose->rotation, vec_scale(UP, rise))));
    walker->passes_terrain = false;
}

// Whether a dynamic body went farther than the step took it, as when rising ground lifts it.
static bool was_put_there(const Move *move, uint32_t ground, Vec3 travel)
{
    const Walker *walker = &move->walker;
    const Vec3 spot = move->footing.touch.point;
    return role_of(walker->world, ground) == ROLE_DYNAMIC &&
           vec_length(travel) > walker->skin + 2 * (vec_length(walker_travel_of(walker, ground, spot)) +
                                                    vec_length(walker_velocity_of(walker, ground, spot)) * move->dt);
}

void ride_ground(Move *move)
{
    cairn_character *character = move->character;
    Walker *walker = &move->walker;
    const uint32_t body = character->ground.index;
    const Vec3 belt = vec_from_api(character->ground_material.surface_velocity);
    const bool exists = body_handle_is_live(walker->world, character->ground);
    if (exists)
        rise_with_terrain(move);
    if (!exists || (vec_is_zero(belt) && role_of(walker->world, body) == ROLE_STATIC)) {
        move->ground_velocity = vec_splat(0);
        return;
    }
    const Rigid ground = rigid_of(walker->world, character->ground);
    move->belt = vec_across(to_walker(walker, quat_rotate(ground.rotation, belt)), move->footing.normal);
    Vec3 travel = ground.is_static ? vec_splat(0) : ground_travel(move, body);
    // A jump that no body could make in a step was a teleport, and leaves the character behind.
    if (vec_length(travel) > (2 * vec_length(ground.velocity) + 100) * move->dt) {
        travel = vec_splat(0);
        character->ground_turn = 0;
    }
    const Vec3 own = was_put_there(move, body, travel)
                         ? walker_velocity_of(walker, body, vec_add(move->footing.touch.point, travel))
                         : vec_scale(travel, 1 / move->dt);
    const Vec3 full = vec_add(move->belt, own);
    move->ground_velocity = gripped(move, body, full);
    carry(move, vec_add_scaled(travel, vec_sub(move->ground_velocity, full), move->dt));
}
