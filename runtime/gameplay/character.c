// One move of a character: ride the ground, get clear, then walk or fall, and push what was in the way.
#include "physics/base/trig.h"
#include "runtime/api/body_motion.h"
#include "runtime/gameplay/walker.h"

#define MAX_BURDEN 20.0f // times its own mass: a lighter body would be pressed into the floor

typedef struct Move {
    cairn_world *world;
    cairn_character *character;
    Walker walker;
    Position position;
    Vec3 gravity;
    float dt;
    Slide slide;
    Footing footing;
} Move;

cairn_character cairn_character_defaults(cairn_shape shape, cairn_position position)
{
    return (cairn_character){.shape = shape,
                             .up = {0, 1, 0},
                             .max_slope = 0.873f,
                             .step_height = 0.4f,
                             .snap_distance = 0.4f,
                             .skin = 0.01f,
                             .mass = 80,
                             .push_force = 500,
                             .air_acceleration = 10,
                             .gravity_factor = 1,
                             .filter = cairn_filter_defaults(),
                             .position = position,
                             .ground_pose.rotation.w = 1};
}

// Goes where the ground has taken the spot under the feet. Poses, not velocities, keep it there on a turntable.
static void ride_ground(Move *move)
{
    cairn_character *character = move->character;
    Walker *walker = &move->walker;
    character->ground_turn = 0;
    if (character->footing != CAIRN_FOOTING_GROUND || !cairn_body_exists(move->world, character->ground))
        return;
    const Rigid ground = rigid_of(move->world, character->ground);
    const Vec3 belt = quat_rotate(ground.rotation, vec_from_api(character->ground_material.surface_velocity));
    Vec3 carry = vec_scale(vec_across(belt, vec_from_api(character->ground_normal)), move->dt);
    if (!ground.is_static) {
        const Position was_at = position_from_api(character->ground_pose.position);
        const Quat turn = quat_mul(ground.rotation, quat_conjugate(quat_from_api(character->ground_pose.rotation)));
        const Vec3 arm = vec_add_scaled(position_sub(move->position, was_at), walker->up, -walker->foot);
        const Vec3 swing = vec_sub(quat_rotate(turn, arm), arm);
        carry = vec_add(carry, vec_add(position_sub(ground.position, was_at), swing));
        character->ground_turn = vec_dot(quat_to_turn(turn), walker->up);
    }
    const Vec3 velocity = vec_scale(carry, 1 / move->dt);
    // A jump that no body could make in a step was a teleport, and leaves the character behind.
    const bool plausible = vec_length(velocity) <= 2 * (vec_length(ground.velocity) + vec_length(belt)) + 100;
    character->ground_velocity = vec_to_api(plausible ? velocity : vec_splat(0));
    if (plausible && !vec_is_zero(carry)) {
        walker->ignored[1] = character->ground;
        walker_slide(walker, move->position, velocity, move->dt, GAIT_FALLING, &move->slide);
        walker->ignored[1] = (cairn_body){0, 0};
        move->position = move->slide.end;
    }
}

static float height_between(const Walker *walker, Position low, Position high)
{
    return vec_dot(position_sub(high, low), walker->up);
}

// Tries the walk again from a step higher, and takes that way if it ends on ground that is within a step.
static bool climb_stair(Move *move, Vec3 walk)
{
    const Walker *walker = &move->walker;
    const Footing floor = walker_find_footing(walker, move->position, 4 * walker->skin, true);
    Touch ceiling;
    const bool low_roof = walker_sweep(walker, move->position, walker->up, walker->step_height, &ceiling);
    const float lift = low_roof ? ceiling.travel : walker->step_height;
    if (floor.kind != CAIRN_FOOTING_GROUND || lift <= 0)
        return false;
    // However slow the walk, it has to cross the skin to get over the edge of a riser.
    const bool at_riser = vec_dot(move->slide.walls[0].normal, walker->up) < 0.2f;
    const float time = at_riser ? max_float(move->dt, 2 * walker->skin / vec_length(walk)) : move->dt;
    Slide over;
    walker_slide(walker, position_add(move->position, vec_scale(walker->up, lift)), walk, time, GAIT_WALKING, &over);
    const Footing tread = walker_find_footing(walker, over.end, lift + walker->skin, true);
    if (tread.kind != CAIRN_FOOTING_GROUND)
        return false;
    const float rise = height_between(walker, position_from_api(floor.hit.point), position_from_api(tread.hit.point));
    const float gain = vec_dot(position_sub(over.end, move->slide.end), vec_normalize_or(walk, walk));
    const bool got_on = height_between(walker, move->position, tread.position) > 0.05f * walker->skin;
    if (rise > walker->step_height + 0.1f * walker->skin || gain <= 0 || !(got_on || gain > walker->radius))
        return false;
    move->slide = over;
    move->footing = tread;
    return true;
}

static Vec3 walk_on_ground(Move *move, Vec3 walk)
{
    const cairn_character *character = move->character;
    const Walker *walker = &move->walker;
    walker_slide(walker, move->position, walk, move->dt, GAIT_WALKING, &move->slide);
    if (!move->slide.wall_count || !climb_stair(move, walk)) {
        const float drop = max_float(character->snap_distance, 2 * walker->skin);
        move->footing = walker_find_footing(walker, move->slide.end, drop, true);
        if (move->footing.kind != CAIRN_FOOTING_GROUND)
            move->footing = (Footing){.kind = CAIRN_FOOTING_AIR, .position = move->slide.end};
    }
    return vec_add(move->slide.velocity, vec_from_api(character->ground_velocity));
}

static Vec3 steer_in_air(const Move *move, Vec3 velocity, Vec3 walk)
{
    const cairn_character *character = move->character;
    const Vec3 up = move->walker.up;
    Vec3 change = vec_across(vec_sub(vec_add(walk, vec_from_api(character->ground_velocity)), velocity), up);
    // On a steep slope it can steer sideways, but neither brake nor climb.
    if (character->footing == CAIRN_FOOTING_STEEP)
        change = vec_across(change, vec_normalize_or(vec_across(vec_from_api(character->ground_normal), up), up));
    const float wanted = vec_length(change), most = character->air_acceleration * move->dt;
    return vec_add_scaled(velocity, change, wanted > most ? most / wanted : 1);
}

// Half of gravity's pull comes before the move and half after, which traces the exact parabola.
static Vec3 fall(Move *move, Vec3 velocity)
{
    const Walker *walker = &move->walker;
    const Vec3 half_pull = vec_scale(move->gravity, 0.5f * move->character->gravity_factor * move->dt);
    walker_slide(walker, move->position, vec_add(velocity, half_pull), move->dt, GAIT_FALLING, &move->slide);
    velocity = vec_add(move->slide.velocity, half_pull);
    move->footing = walker_find_footing(walker, move->slide.end, walker->skin, false);
    Rigid ground = {.velocity = {0, 0, 0}};
    if (move->footing.kind != CAIRN_FOOTING_AIR)
        ground = rigid_of(move->world, move->footing.hit.body);
    const Vec3 under =
        rigid_velocity_at(&ground, position_sub(position_from_api(move->footing.hit.point), ground.center));
    if (move->footing.kind == CAIRN_FOOTING_GROUND && vec_dot(vec_sub(velocity, under), walker->up) <= 0) {
        move->character->ground_velocity = vec_to_api(under);
        return vec_add_scaled(vec_across(velocity, walker->up), walker->up, vec_dot(under, walker->up));
    }
    if (move->footing.kind == CAIRN_FOOTING_GROUND)
        move->footing.kind = CAIRN_FOOTING_AIR;
    move->footing.position = move->slide.end;
    return velocity;
}

// Brings each dynamic body that it ran into up to the character's own speed, as far as its strength goes.
static void push_obstacles(const Move *move, Vec3 velocity)
{
    float strength = move->character->push_force * move->dt;
    for (uint32_t i = 0; i < move->slide.wall_count && strength > 0; i++) {
        const Touch *wall = &move->slide.walls[i];
        const Rigid body = rigid_of(move->world, wall->hit.body);
        const Vec3 arm = position_sub(position_from_api(wall->hit.point), body.center);
        const Vec3 direction = vec_normalize_or(vec_across(vec_negate(wall->normal), move->walker.up), vec_splat(0));
        const float shortfall = vec_dot(vec_sub(velocity, rigid_velocity_at(&body, arm)), direction);
        const float impulse = min_float(shortfall * inverse_or_zero(rigid_mobility(&body, arm, direction)), strength);
        if (impulse > 0) {
            push_with_impulse_at(move->world, body.handle, vec_scale(direction, impulse),
                                 position_from_api(wall->hit.point));
            strength -= impulse;
        }
    }
}

static void note_ground(const Move *move)
{
    cairn_character *character = move->character;
    const Footing *footing = &move->footing;
    const bool touches = footing->kind != CAIRN_FOOTING_AIR;
    character->footing = footing->kind;
    character->ground = touches ? footing->hit.body : (cairn_body){0, 0};
    if (!touches)
        return;
    const Rigid ground = rigid_of(move->world, character->ground);
    character->ground_point = footing->hit.point;
    character->ground_normal = vec_to_api(footing->normal);
    character->ground_material = footing->hit.material;
    character->ground_pose = (cairn_pose){position_to_api(ground.position), quat_to_api(ground.rotation)};
    const float burden = min_float(character->mass, MAX_BURDEN * ground.mass) * character->gravity_factor;
    if (footing->kind == CAIRN_FOOTING_GROUND && burden != 0)
        push_with_force_at(move->world, ground.handle, vec_scale(move->gravity, burden),
                           position_from_api(footing->hit.point));
}

static void run_move(Move *move, Vec3 walk, float jump_speed)
{
    cairn_character *character = move->character;
    const Vec3 up = move->walker.up;
    ride_ground(move);
    move->position = walker_recover(&move->walker, move->position, character->mass);

    const bool stands = character->footing == CAIRN_FOOTING_GROUND;
    Vec3 wanted = vec_add(walk, vec_from_api(character->ground_velocity)), velocity;
    if (stands && jump_speed == 0) {
        velocity = walk_on_ground(move, walk);
    } else if (stands) {
        // The ground has carried it through this step already.
        velocity = fall(move, vec_add_scaled(walk, up, jump_speed));
        velocity = vec_add(velocity, vec_from_api(character->ground_velocity));
    } else {
        wanted = steer_in_air(move, vec_from_api(character->velocity), walk);
        velocity = fall(move, wanted);
    }
    push_obstacles(move, wanted);
    note_ground(move);
    character->position = position_to_api(move->footing.position);
    character->velocity =
        vec_to_api(vec_max(vec_min(velocity, vec_splat(CAIRN_MAX_SPEED)), vec_splat(-CAIRN_MAX_SPEED)));
    if (!is_null_body(character->body))
        cairn_body_set_target(move->world, character->body, character->position, move->walker.query.rotation);
}

static cairn_status check_character(const Call *call, const cairn_character *character)
{
    TRY(check_direction(call, "up", character->up));
    TRY(check_number(call, "max_slope", character->max_slope, 0, 1.5f));
    TRY(check_number(call, "step_height", character->step_height, 0, 1e3f));
    TRY(check_number(call, "snap_distance", character->snap_distance, 0, 1e3f));
    TRY(check_number(call, "skin", character->skin, 1e-3f, 1));
    TRY(check_number(call, "mass", character->mass, 0, 1e9f));
    TRY(check_number(call, "push_force", character->push_force, 0, 1e12f));
    TRY(check_number(call, "air_acceleration", character->air_acceleration, 0, 1e12f));
    TRY(check_number(call, "gravity_factor", character->gravity_factor, -1e3f, 1e3f));
    TRY(check_position(call, "position", character->position));
    TRY(check_vec(call, "velocity", character->velocity, CAIRN_MAX_SPEED));
    TRY(check_vec(call, "ground_velocity", character->ground_velocity, 4 * CAIRN_MAX_SPEED));
    if ((uint32_t)character->footing > CAIRN_FOOTING_STEEP)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "footing is no cairn_footing");
    if (character->footing != CAIRN_FOOTING_AIR) {
        TRY(check_vec(call, "ground_normal", character->ground_normal, 2));
        TRY(check_vec(call, "ground_material.surface_velocity", character->ground_material.surface_velocity,
                      CAIRN_MAX_SPEED));
        TRY(check_position(call, "ground_pose.position", character->ground_pose.position));
        TRY(check_rotation(call, "ground_pose.rotation", character->ground_pose.rotation));
    }
    if (is_null_body(character->body))
        return CAIRN_OK;
    TRY(check_body(call, "body", character->body));
    cairn_body_info info;
    TRY(cairn_body_get_info(call->world, character->body, &info));
    return info.type == CAIRN_BODY_KINEMATIC && !(info.flags & CAIRN_BODY_DISABLED)
               ? CAIRN_OK
               : call_fail(call, CAIRN_ERROR_INVALID, "body is not kinematic, or is disabled");
}

static void set_up_walker(Walker *walker, const cairn_world *world, const cairn_character *character,
                          const cairn_shape_info *shape)
{
    const Vec3 up = direction_from_api(character->up);
    *walker = (Walker){.world = world,
                       .query = cairn_query_shape_cast(character->shape, character->position,
                                                       quat_to_api(quat_from_y_to(up)), character->up, 0),
                       .ignored = {character->body},
                       .up = up,
                       .standable = sin_cos(character->max_slope).cos - 1e-5f,
                       .skin = character->skin,
                       .step_height = character->step_height,
                       .radius = max_float(shape->bottom_radius, character->skin),
                       .foot = -shape->lower.y};
    walker->query.filter = character->filter;
    walker->query.ignored = walker->ignored;
    walker->query.ignored_count = 2;
}

typedef struct MoveOrder {
    cairn_character *character;
    cairn_vec3 walk;
    float jump_speed, dt;
    cairn_shape_info shape;
} MoveOrder;

static cairn_status prepare_move(const Call *call, cairn_world *world, void *arguments)
{
    MoveOrder *order = arguments;
    TRY(check_pointer(call, "character", order->character));
    TRY(read_shape(call, order->character->shape, &order->shape));
    if (order->shape.kind != CAIRN_SHAPE_CAPSULE && order->shape.kind != CAIRN_SHAPE_SPHERE)
        return call_fail(call, CAIRN_ERROR_INVALID, "shape is no capsule or sphere");
    TRY(check_character(call, order->character));
    TRY(check_vec(call, "walk", order->walk, CAIRN_MAX_SPEED));
    TRY(check_number(call, "jump_speed", order->jump_speed, 0, CAIRN_MAX_SPEED));
    TRY(check_step_length(call, order->dt));
    const uint32_t targets = world->simulation.targets.count + (order->dt > 0 && !is_null_body(order->character->body));
    return ARRAY_RESERVE(&world->heap, world->simulation.targets, targets) ? CAIRN_OK : call_out_of_memory(call);
}

static void apply_move(cairn_world *world, void *arguments)
{
    const MoveOrder *order = arguments;
    if (order->dt == 0)
        return;
    Move move = {.world = world,
                 .character = order->character,
                 .position = position_from_api(order->character->position),
                 .gravity = gravity_of(world),
                 .dt = order->dt};
    set_up_walker(&move.walker, world, order->character, &order->shape);
    run_move(&move, vec_across(vec_from_api(order->walk), move.walker.up), order->jump_speed);
}

cairn_status cairn_character_move(cairn_world *world, cairn_character *character, cairn_vec3 walk, float jump_speed,
                                  float dt)
{
    static const Command command = {.prepare = prepare_move, .apply = apply_move};
    return submit(world, __func__, &command, &(MoveOrder){character, walk, jump_speed, .dt = dt});
}
