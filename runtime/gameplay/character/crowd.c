// Characters move in turns, and no two that could meet share one. The moves of a turn only read the world, and run at
// once; then the world reacts to them in order. The turns depend on the characters alone, and so does the result.
#include "runtime/gameplay/character/crowd.h"

#include "runtime/gameplay/character/reaction.h"

#define GROUP 256 // characters that are sorted into turns together, so that the scratch fits on the stack
#define GRAIN 8   // moves: a few tens of microseconds
#define BLOCK 4
#define SHARED_TURNS 32

typedef struct Group {
    cairn_world *world;
    cairn_character *characters;
    const cairn_character_input *inputs;
    uint32_t count;
    float dt;
    uint16_t turns[GROUP];
    uint16_t movers[GROUP]; // of the turn in hand
    Moved moved[GROUP];
} Group;

// A box in the world that holds all that the move could touch, unless something pushes the character.
static Bounds move_bounds(const cairn_world *world, const cairn_character *character,
                          const cairn_character_input *input, float dt)
{
    const Geometry *shape = geometry_of_shape(world, character->shape);
    float speed =
        vec_length(vec_from_api(character->velocity)) + vec_length(vec_from_api(input->walk)) + input->jump_speed;
    if (!is_null_body(character->body))
        speed += vec_length(world->simulation.bodies.motions[character->body.index].velocity);
    const Transform upright = {vec_splat(0), quat_from_y_to(direction_from_api(character->up))};
    const Bounds core = bounds_transform(shape->core, upright);
    return bounds_at(bounds_grow(core, shape->rounding + 2 * character->skin + speed * dt),
                     position_from_api(character->position));
}

// The boxes of the characters so far, by axis and in blocks, so that the compiler tests several at once.
typedef struct Claims {
    float lower[3][GROUP], upper[3][GROUP];
    uint32_t turn_bits[GROUP]; // zero beyond the count
    uint32_t count;
} Claims;

static uint32_t turns_claimed_in(const Claims *claims, Bounds box)
{
    uint32_t taken[BLOCK] = {0}, all = 0;
    for (size_t first = 0; first < claims->count; first += BLOCK) {
        for (size_t lane = 0; lane < BLOCK; lane++) {
            const size_t k = first + lane;
            const uint32_t meets = (claims->lower[0][k] <= box.upper.x) & (claims->upper[0][k] >= box.lower.x) &
                                   (claims->lower[1][k] <= box.upper.y) & (claims->upper[1][k] >= box.lower.y) &
                                   (claims->lower[2][k] <= box.upper.z) & (claims->upper[2][k] >= box.lower.z);
            taken[lane] |= claims->turn_bits[k] & (0U - meets);
        }
    }
    for (size_t lane = 0; lane < BLOCK; lane++)
        all |= taken[lane];
    return all;
}

// The first turn that no character in the box has; SHARED_TURNS if there is none.
static uint32_t claim_turn(Claims *claims, Bounds box)
{
    const uint32_t taken = turns_claimed_in(claims, box);
    uint32_t turn = 0;
    while (turn < SHARED_TURNS && taken >> turn & 1)
        turn++;
    for (int axis = 0; axis < 3; axis++) {
        claims->lower[axis][claims->count] = vec_at(box.lower, axis);
        claims->upper[axis][claims->count] = vec_at(box.upper, axis);
    }
    claims->turn_bits[claims->count++] = turn < SHARED_TURNS ? 1U << turn : 0;
    return turn;
}

// Returns the count of turns. A character with no body is in nobody's way.
static uint32_t assign_turns(Group *group)
{
    Claims claims = {0};
    uint32_t turn_count = 0, lone_turn = SHARED_TURNS;
    for (uint32_t i = 0; i < group->count; i++) {
        const cairn_character *character = &group->characters[i];
        const uint32_t turn =
            is_null_body(character->body)
                ? 0
                : claim_turn(&claims, move_bounds(group->world, character, &group->inputs[i], group->dt));
        group->turns[i] = (uint16_t)(turn < SHARED_TURNS ? turn : lone_turn++);
        turn_count = max_u32(turn_count, group->turns[i] + 1U);
    }
    return turn_count;
}

static void move_range(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    Group *group = context;
    for (uint32_t i = begin; i < end; i++) {
        const uint32_t mover = group->movers[i];
        group->moved[i] = move_character(group->world, &group->characters[mover], &group->inputs[mover], group->dt);
    }
}

static void move_group(Group *group, Team *team)
{
    const uint32_t turn_count = assign_turns(group);
    for (uint32_t turn = 0; turn < turn_count; turn++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < group->count; i++)
            if (group->turns[i] == turn)
                group->movers[count++] = (uint16_t)i;
        team_run(team, &(Job){"characters", move_range, group, count, GRAIN, JOB_NO_ID, JOB_NO_ID});
        for (uint32_t i = 0; i < count; i++)
            react_to_move(group->world, &group->characters[group->movers[i]], &group->moved[i], group->dt);
    }
}

typedef struct Crowd {
    Group group;
    uint32_t count;
} Crowd;

static void lead_crowd(void *context, Team *team)
{
    Crowd *crowd = context;
    Group *group = &crowd->group;
    for (uint32_t left = crowd->count; left; left -= group->count) {
        group->count = min_u32(left, GROUP);
        move_group(group, team);
        group->characters += group->count;
        group->inputs += group->count;
    }
}

void move_crowd(cairn_world *world, cairn_character *characters, const cairn_character_input *inputs, uint32_t count,
                float dt)
{
    Crowd crowd = {{.world = world, .characters = characters, .inputs = inputs, .dt = dt}, count};
    workers_run_unwatched(world->workers, min_u32(world_workers(world), divide_up(count, 2 * GRAIN)), lead_crowd,
                          &crowd);
}
