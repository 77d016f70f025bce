#include "runtime/gameplay/character/reaction.h"

#include "physics/base/trig.h"
#include "physics/graph/sleep.h"
#include "physics/tuning.h"
#include "runtime/api/body_motion.h"
#include "runtime/gameplay/character/filter.h"
#include "runtime/gameplay/character/stand_in.h"

static bool is_dynamic(const cairn_world *world, cairn_body body)
{
    return body_handle_is_live(world, body) && role_of(world, body.index) == ROLE_DYNAMIC &&
           !(body_flags(&world->simulation.bodies, body.index) & BODY_DISABLED);
}

// What the ground and blows give it, as against its own walking and jumping.
static Vec3 passive_velocity(const cairn_character *character)
{
    return vec_limit(vec_add(vec_from_api(character->ground_velocity), vec_from_api(character->skid_velocity)),
                     CAIRN_MAX_SPEED);
}

// Brings each dynamic body that it ran into up to the character's own speed, as far as its strength goes.
static void push_obstacles(cairn_world *world, const cairn_character *character, Vec3 velocity, float dt)
{
    float strength = character->push_force * dt;
    for (uint32_t i = 0; i < character->touch_count && strength > 0; i++) {
        const cairn_touch *touch = &character->touches[i];
        if (!is_dynamic(world, touch->body))
            continue;
        const Vec3 up = direction_from_api(character->up), normal = vec_from_api(touch->normal);
        if (vec_dot(normal, up) >= sin_cos(character->max_slope).cos - 1e-4f)
            continue;
        const Rigid body = rigid_of(world, touch->body);
        const Position point = position_from_api(touch->point);
        const Vec3 arm = position_sub(point, body.center);
        const Vec3 direction = vec_normalize_or(vec_across(vec_negate(normal), up), vec_splat(0));
        // A character that is not heading into the body does not push it: its own body takes the blow.
        const float heading = vec_dot(vec_sub(velocity, passive_velocity(character)), direction);
        const float shortfall = vec_dot(vec_sub(velocity, rigid_velocity_at(&body, arm)), direction);
        const float impulse = min_float(shortfall * inverse_or_zero(rigid_mobility(&body, arm, direction)), strength);
        if (impulse <= 0 || heading <= 1e-3f)
            continue;
        // Its whole strength is a steady force. As a blow in each step, it would inch along what friction should hold.
        if (impulse < strength)
            push_with_impulse_at(world, body.handle, vec_scale(direction, impulse), point);
        else
            push_with_force_at(world, body.handle, vec_scale(direction, impulse / dt), point);
        strength -= impulse;
    }
}

void relieve_ground(cairn_world *world, cairn_body ground)
{
    if (is_dynamic(world, ground))
        body_wake(&world->simulation.graph, &world->simulation.bodies, ground.index);
}

// A weight that stays where it is neither wakes the ground nor keeps it awake.
static void weigh_on_ground(cairn_world *world, const cairn_character *character, const Moved *moved)
{
    const bool stands = character->footing == CAIRN_FOOTING_GROUND;
    const bool same =
        stands && character->ground.index == moved->last_ground.index && !is_null_body(moved->last_ground);
    if (!same || moved->shifted)
        relieve_ground(world, moved->last_ground);
    if (stands)
        push_on_bonds(world, character->ground,
                      vec_scale(gravity_of(world), character->mass * character->gravity_factor),
                      position_from_api(character->ground_point));
    if (!stands || !is_dynamic(world, character->ground))
        return;
    const Rigid ground = rigid_of(world, character->ground);
    if (!same)
        relieve_ground(world, ground.handle);
    const float burden = min_float(character->mass, CHARACTER_MAX_BURDEN * ground.mass) * character->gravity_factor;
    const Vec3 weight = vec_scale(gravity_of(world), burden);
    const Vec3 arm = position_sub(position_from_api(character->ground_point), ground.center);
    weigh_on_body(world, ground.handle, weight, vec_cross(arm, weight));
}

// A body that kept the character's own pace would hit what is ahead with all its mass, and not with push_force. So
// it has only the passive velocity, unless it flies toward something or has something to carry.
static Vec3 stand_in_velocity(const cairn_world *world, const cairn_character *character, const Moved *moved)
{
    if (is_null_body(character->body))
        return vec_splat(0);
    if (moved->near_dynamic || stand_in_carries(world, character))
        return vec_from_api(character->velocity);
    return passive_velocity(character);
}

void react_to_move(cairn_world *world, cairn_character *character, const Moved *moved, float dt)
{
    push_obstacles(world, character, moved->wanted, dt);
    weigh_on_ground(world, character, moved);
    // Moving the body wakes what it touches, so it does not follow the last tremors of ground that is falling asleep,
    // nor undo those of what leans on it.
    const Vec3 velocity = stand_in_velocity(world, character, moved);
    const bool still = !moved->shifted && vec_length(velocity) < world->settings.sleep_speed;
    const bool holds_out = still && character->footing == CAIRN_FOOTING_GROUND &&
                           vec_length(moved->wanted) < world->settings.sleep_speed &&
                           stand_in_hold_out(world, character);
    const bool rests = holds_out || (still && is_dynamic(world, character->ground));
    stand_in_place(world, character, moved->travel, rests ? 0.1f * character->skin : 1e-5f);
    stand_in_set_velocity(world, character, rests ? vec_splat(0) : velocity);
}
