#include "runtime/gameplay/character/move.h"

#include "runtime/gameplay/character/moving.h"
#include "runtime/gameplay/character/recover.h"
#include "runtime/gameplay/character/slide.h"
#include "runtime/gameplay/character/surroundings.h"
#include "runtime/gameplay/character/walk.h"

// A push has already taken the character part of the way that its velocity would.
static Vec3 less_pushed(const Move *move, Vec3 velocity)
{
    const Vec3 direction = vec_normalize_or(move->pushed, vec_splat(0));
    const float done = clamp_float(vec_dot(velocity, direction), 0, vec_length(move->pushed) / move->dt);
    return vec_add_scaled(velocity, direction, -done);
}

// On a steep slope it can steer sideways, but neither brake nor climb, nor prop itself against a wall.
static Vec3 steer_on_slope(const Move *move, Vec3 change)
{
    const cairn_character *character = move->character;
    change = vec_across(change, level_direction(move->footing.normal));
    for (uint32_t i = 0; i < min_u32(character->touch_count, CAIRN_MAX_TOUCHES); i++)
        if (vec_dot(change, seen_by(&move->walker, character->touches[i].normal)) < -0.1f * vec_length(change))
            return vec_splat(0);
    return change;
}

static Vec3 steer_in_air(const Move *move, Vec3 walk)
{
    Vec3 change = level_part(vec_sub(vec_add(walk, move->ground_velocity), move->velocity));
    if (move->footing.kind == CAIRN_FOOTING_STEEP)
        change = steer_on_slope(move, change);
    const float wanted = vec_length(change), most = move->character->air_acceleration * move->dt;
    return vec_add_scaled(move->velocity, change, wanted > most ? most / wanted : 1);
}

static void land(Move *move)
{
    Walker *walker = &move->walker;
    Survey rest = survey(walker, walker->at, 2 * walker->skin, LEAVING_NOTHING);
    move->footing = (Footing){.kind = CAIRN_FOOTING_AIR, .touch = NO_TOUCH};
    if (rest.landing.gap < -walker->skin || !lower_onto_landing(walker, &rest, walker->skin))
        return;
    const Touch *landing = &rest.landing;
    const Vec3 under = walker_velocity_of(walker, landing->body, landing->point);
    if (move->velocity.y <= under.y && rest.nearest.gap >= -walker->slack - walker->noise)
        move->footing = footing_of(walker, &rest, HUGE_FLOAT);
    else if (!is_standable(walker, landing->normal))
        move->footing = (Footing){.kind = CAIRN_FOOTING_STEEP, .normal = landing->normal, .touch = *landing};
    if (!stands(move))
        return;
    walker->at = move->footing.at;
    move->ground_velocity = gripped(move, move->footing.touch.body, under);
    move->velocity.y = move->ground_velocity.y;
    cut_skid(move, vec_sub(move->velocity, move->ground_velocity));
}

// Half of gravity's pull comes before the move and half after, which traces the exact parabola. The ground may have
// carried it through this step already, at `carried` m/s.
static void fall(Move *move, Vec3 carried, float dt)
{
    Walker *walker = &move->walker;
    const Vec3 gravity = to_walker(walker, gravity_of(walker->world));
    const Vec3 half_pull = vec_scale(gravity, 0.5f * move->character->gravity_factor * dt);
    const Vec3 velocity = vec_add(move->velocity, half_pull);
    const Vec3 travel = stands(move) ? vec_sub(velocity, carried) : less_pushed(move, velocity);
    move->velocity = vec_add(fly(walker, travel, velocity, dt), half_pull);
    land(move);
}

static void walk_and_fall(Move *move, Vec3 walk)
{
    Walker *walker = &move->walker;
    const Vec3 skid = level_part(less_pushed(move, move->skid)), belt = level_part(move->belt);
    move->footing.at = walker->at;
    const Walk walked = walk_on_ground(walker, &move->footing, vec_add(vec_add(walk, skid), belt), move->dt);
    const Vec3 over_ground = vec_add(vec_sub(walked.velocity, belt), vec_sub(move->skid, skid));
    move->velocity = vec_add(over_ground, move->ground_velocity);
    if (!vec_is_zero(move->skid) && !skids_into_loose_body(move))
        cut_skid(move, vec_sub(over_ground, walk));
    if (walked.time_left > 0)
        fall(move, vec_sub(move->ground_velocity, move->belt), walked.time_left);
    else
        move->footing = walked.footing;
}

static bool note_dynamic(void *context, uint32_t body)
{
    (void)body;
    *(bool *)context = true;
    return false;
}

static bool flies_toward_dynamic_body(const Move *move)
{
    const Walker *walker = &move->walker;
    const Bounds ahead = bounds_sweep(survey_box(walker, walker->at, 0), vec_scale(move->velocity, move->dt));
    bool found = false;
    if (!stands(move))
        visit_bodies_near(walker, ahead, LAYER_DYNAMIC, note_dynamic, &found);
    return found;
}

// One fetch serves a plain move. A longer one fetches again as it goes.
static void gather_for(Walker *walker, Vec3 shift)
{
    const Bounds path =
        bounds_sweep(survey_box(walker, walker->at, 3 * walker->skin), vec_limit(shift, 4 * walker->stride));
    const Vec3 rise = {0, 2 * walker->stride, 0};
    if (!walker->tapered)
        surroundings_gather(walker, (Bounds){vec_sub(path.lower, rise), vec_add(path.upper, rise)});
}

// Works out the velocity that it wants, and goes with its ground.
static void set_out(Move *move, Vec3 walk, float jump_speed)
{
    cairn_character *character = move->character;
    Walker *walker = &move->walker;
    recall_state(move);
    take_blow(move);
    if (stands(move))
        slow_skid(move);
    else
        move->velocity = steer_in_air(move, walk);
    character->touch_count = 0;
    character->more_touches = false;
    character->ground_turn = 0;
    walker->velocity = move->velocity;
    gather_for(walker, vec_scale(stands(move) ? vec_add(walk, move->ground_velocity) : move->velocity, move->dt));
    if (!stands(move))
        return;
    ride_ground(move);
    move->velocity = raised(vec_add(vec_add(walk, move->skid), move->ground_velocity), jump_speed);
    walker->velocity = move->velocity;
}

Moved move_character(const cairn_world *world, cairn_character *character, const cairn_character_input *input, float dt)
{
    Move move; // not cleared: see walker_begin()
    Walker *walker = &move.walker;
    walker_begin(walker, world, character, character->shape);
    move.character = character;
    move.dt = dt;
    Moved moved = {.last_ground = character->footing == CAIRN_FOOTING_GROUND ? character->ground : (cairn_body){0, 0}};
    const Vec3 walk = level_part(seen_by(walker, input->walk));
    set_out(&move, walk, input->jump_speed);
    moved.wanted = to_world(walker, move.velocity);

    const Vec3 carried = walker->at;
    recover(walker, carried);
    move.pushed = vec_add(move.pushed, vec_sub(walker->at, carried));

    if (stands(&move) && input->jump_speed == 0)
        walk_and_fall(&move, walk);
    else
        fall(&move, vec_sub(move.ground_velocity, move.belt), dt);
    moved.shifted = vec_length(vec_sub(walker->at, carried)) > walker->slack;
    moved.travel = to_world(walker, walker->at);
    moved.near_dynamic = walker->body != NONE && flies_toward_dynamic_body(&move);
    record_state(&move);
    return moved;
}
