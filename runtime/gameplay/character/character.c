// The public calls of the character, and their checks.
#include "runtime/gameplay/character/crowd.h"
#include "runtime/gameplay/character/filter.h"
#include "runtime/gameplay/character/reaction.h"
#include "runtime/gameplay/character/recover.h"
#include "runtime/gameplay/character/stand_in.h"

#include <string.h>

cairn_character cairn_character_defaults(cairn_shape shape, cairn_position position)
{
    cairn_character character;
    memset(&character, 0, sizeof character); // the padding too, so that copies can be compared and hashed
    character.shape = shape;
    character.up.y = 1;
    character.max_slope = 0.873f;
    character.step_height = character.snap_distance = 0.4f;
    character.skin = 0.01f;
    character.mass = 80;
    character.push_force = 500;
    character.air_acceleration = 10;
    character.gravity_factor = 1;
    character.skid_deceleration = 6;
    const cairn_filter filter = cairn_filter_defaults();
    character.filter.category = filter.category;
    character.filter.mask = filter.mask;
    character.position = position;
    character.ground_pose.rotation.w = 1;
    return character;
}

static cairn_status check_capsule(const Call *call, const char *what, cairn_shape shape)
{
    TRY(check_shape(call, what, shape));
    const uint32_t kind = geometry_of_shape(call->world, shape)->kind;
    return kind == GEOMETRY_CAPSULE || kind == GEOMETRY_SPHERE
               ? CAIRN_OK
               : call_fail(call, CAIRN_ERROR_INVALID, "%s is no capsule or sphere", what);
}

static cairn_status check_settings(const Call *call, const cairn_character *character)
{
    TRY(check_capsule(call, "shape", character->shape));
    TRY(check_direction(call, "up", character->up));
    TRY(check_number(call, "max_slope", character->max_slope, 0, 1.5f));
    TRY(check_number(call, "step_height", character->step_height, 0, 1e3f));
    TRY(check_number(call, "snap_distance", character->snap_distance, 0, 1e3f));
    TRY(check_number(call, "skin", character->skin, 1e-3f, 1));
    TRY(check_number(call, "mass", character->mass, 0, 1e9f));
    TRY(check_number(call, "push_force", character->push_force, 0, 1e12f));
    TRY(check_number(call, "air_acceleration", character->air_acceleration, 0, 1e12f));
    TRY(check_number(call, "gravity_factor", character->gravity_factor, -1e3f, 1e3f));
    TRY(check_number(call, "skid_deceleration", character->skid_deceleration, 0, 1e12f));
    if (is_null_body(character->body))
        return CAIRN_OK;
    TRY(check_body(call, "body", character->body));
    const bool disabled = body_flags(&call->world->simulation.bodies, character->body.index) & BODY_DISABLED;
    return role_of(call->world, character->body.index) & (ROLE_KINEMATIC | ROLE_CHARACTER) && !disabled
               ? CAIRN_OK
               : call_fail(call, CAIRN_ERROR_INVALID, "body is not kinematic, or is disabled");
}

static cairn_status check_state(const Call *call, const cairn_character *character)
{
    TRY(check_position(call, "position", character->position));
    TRY(check_vec(call, "velocity", character->velocity, CAIRN_MAX_SPEED));
    TRY(check_vec(call, "ground_velocity", character->ground_velocity, 4 * CAIRN_MAX_SPEED));
    TRY(check_vec(call, "skid_velocity", character->skid_velocity, CAIRN_MAX_SPEED));
    TRY(check_vec(call, "body_velocity", character->body_velocity, CAIRN_MAX_SPEED));
    if (character->crushed)
        TRY(check_vec(call, "crush.normal", character->crush.normal, 2));
    if ((uint32_t)character->footing > CAIRN_FOOTING_STEEP)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "footing is no cairn_footing");
    if (character->footing == CAIRN_FOOTING_AIR)
        return CAIRN_OK;
    TRY(check_position(call, "ground_point", character->ground_point));
    TRY(check_vec(call, "ground_normal", character->ground_normal, 2));
    TRY(check_vec(call, "ground_material.surface_velocity", character->ground_material.surface_velocity,
                  CAIRN_MAX_SPEED));
    TRY(check_position(call, "ground_pose.position", character->ground_pose.position));
    return check_rotation(call, "ground_pose.rotation", character->ground_pose.rotation);
}

static cairn_status check_move(const Call *call, const cairn_character *character, const cairn_character_input *input)
{
    TRY(check_settings(call, character));
    TRY(check_state(call, character));
    TRY(check_vec(call, "walk", input->walk, CAIRN_MAX_SPEED));
    return check_number(call, "jump_speed", input->jump_speed, 0, CAIRN_MAX_SPEED);
}

typedef struct Moves {
    cairn_character *characters;
    const cairn_character_input *inputs;
    uint32_t count;
    float dt;
} Moves;

static cairn_status check_one_move(Call *call, const void *arguments)
{
    const Moves *moves = arguments;
    TRY(check_pointer(call, "character", moves->characters));
    TRY(check_move(call, moves->characters, moves->inputs));
    return check_step_length(call, moves->dt);
}

static void make_one_move(cairn_world *world, void *arguments)
{
    const Moves *moves = arguments;
    if (moves->dt == 0)
        return;
    const Moved moved = move_character(world, moves->characters, moves->inputs, moves->dt);
    react_to_move(world, moves->characters, &moved, moves->dt);
}

cairn_status cairn_character_move(cairn_world *world, cairn_character *character, cairn_vec3 walk, float jump_speed,
                                  float dt)
{
    static const Command command = {.check = check_one_move, .apply = make_one_move};
    return submit_call(world, CALL_WITH(character, &walk, &jump_speed, &dt), &command,
                       &(Moves){character, &(cairn_character_input){walk, jump_speed}, 1, dt});
}

static cairn_status check_moves(Call *call, const void *arguments)
{
    const Moves *moves = arguments;
    TRY(check_step_length(call, moves->dt));
    if (!moves->count)
        return CAIRN_OK;
    TRY(check_pointer(call, "characters", moves->characters));
    TRY(check_pointer(call, "inputs", moves->inputs));
    for (call->item = 0; call->item < moves->count; call->item++)
        TRY(check_move(call, &moves->characters[call->item], &moves->inputs[call->item]));
    return CAIRN_OK;
}

// Each character writes its number in its body's slot. One that then finds another number there shares the body.
static cairn_status check_bodies_differ(const Call *call, cairn_world *world, void *arguments)
{
    const Moves *moves = arguments;
    uint32_t *owners = world->simulation.body_scratch.items;
    for (uint32_t i = 0; i < moves->count; i++)
        if (!is_null_body(moves->characters[i].body))
            owners[moves->characters[i].body.index] = i;
    for (uint32_t i = 0; i < moves->count; i++) {
        const cairn_body body = moves->characters[i].body;
        if (!is_null_body(body) && owners[body.index] != i)
            return call_fail(call, CAIRN_ERROR_INVALID, "characters %u and %u have the same body", i,
                             owners[body.index]);
    }
    return CAIRN_OK;
}

static void make_moves(cairn_world *world, void *arguments)
{
    const Moves *moves = arguments;
    if (moves->count && moves->dt > 0)
        move_crowd(world, moves->characters, moves->inputs, moves->count, moves->dt);
}

cairn_status cairn_characters_move(cairn_world *world, cairn_character *characters, const cairn_character_input *inputs,
                                   uint32_t count, float dt)
{
    static const Command command = {.check = check_moves, .prepare = check_bodies_differ, .apply = make_moves};
    return submit_call(world, CALL_WITH_ARRAYS(count, characters, inputs, &dt), &command,
                       &(Moves){characters, inputs, count, dt});
}

typedef struct Teleport {
    cairn_character *character;
    cairn_position position;
} Teleport;

static cairn_status check_teleport(Call *call, const void *arguments)
{
    const Teleport *teleport = arguments;
    TRY(check_pointer(call, "character", teleport->character));
    TRY(check_settings(call, teleport->character));
    return check_position(call, "position", teleport->position);
}

static void make_teleport(cairn_world *world, void *arguments)
{
    const Teleport *teleport = arguments;
    cairn_character *character = teleport->character;
    if (character->footing == CAIRN_FOOTING_GROUND)
        relieve_ground(world, character->ground);
    character->position = teleport->position;
    character->velocity = character->ground_velocity = character->skid_velocity = (cairn_vec3){0, 0, 0};
    character->footing = CAIRN_FOOTING_AIR;
    character->ground = (cairn_body){0, 0};
    character->ground_turn = 0;
    character->crushed = character->more_touches = false;
    character->crush = (cairn_touch){0};
    character->touch_count = 0;
    stand_in_place(world, character, vec_splat(0), 0);
    stand_in_set_velocity(world, character, vec_splat(0));
}

cairn_status cairn_character_teleport(cairn_world *world, cairn_character *character, cairn_position position)
{
    static const Command command = {.check = check_teleport, .apply = make_teleport};
    return submit_call(world, CALL_WITH(character, &position), &command, &(Teleport){character, position});
}

typedef struct Reshaping {
    cairn_character *character;
    cairn_shape shape;
    bool *changed;
    bool fits;
    Position center;
} Reshaping;

static cairn_status check_reshaping(Call *call, const void *arguments)
{
    const Reshaping *reshaping = arguments;
    TRY(check_pointer(call, "character", reshaping->character));
    TRY(check_pointer(call, "changed", reshaping->changed));
    TRY(check_settings(call, reshaping->character));
    TRY(check_state(call, reshaping->character));
    return check_capsule(call, "the new shape", reshaping->shape);
}

static cairn_status plan_reshaping(const Call *call, cairn_world *world, void *arguments)
{
    Reshaping *reshaping = arguments;
    reshaping->fits = reshaping->shape.index == reshaping->character->shape.index ||
                      find_room_for(world, reshaping->character, reshaping->shape, &reshaping->center);
    return check_position(call, "the position that it would have", position_to_api(reshaping->center));
}

static void reshape(cairn_world *world, void *arguments)
{
    const Reshaping *reshaping = arguments;
    cairn_character *character = reshaping->character;
    *reshaping->changed = reshaping->fits;
    if (!reshaping->fits || reshaping->shape.index == character->shape.index)
        return;
    stand_in_set_shape(world, character, reshaping->shape);
    character->shape = reshaping->shape;
    character->position = position_to_api(reshaping->center);
    stand_in_place(world, character, vec_splat(0), 0);
}

cairn_status cairn_character_set_shape(cairn_world *world, cairn_character *character, cairn_shape shape, bool *changed)
{
    static const Command command = {.check = check_reshaping, .prepare = plan_reshaping, .apply = reshape};
    return submit_call(world, CALL_WITH(character, &shape), &command,
                       &(Reshaping){character, shape, .changed = changed});
}
