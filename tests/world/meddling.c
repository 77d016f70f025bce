// Random edits between steps. Two worlds get the same ones: the first steps plainly, and the second on several threads,
// failing for want of memory wherever it can. They must agree, stay valid, and end every event that they begin.
#include "tests/world/rig.h"

#include <string.h>

#define BODIES 80
#define SHAPES 4

typedef struct Game {
    cairn_world *world;
    cairn_shape shapes[SHAPES];
    cairn_body bodies[BODIES];
    uint64_t seed;
} Game;

static uint32_t pick(Game *game, uint32_t count)
{
    return (uint32_t)(random_bits(&game->seed) % count);
}

static cairn_vec3 any_vector(Game *game, float size)
{
    const float x = random_between(&game->seed, -size, size), y = random_between(&game->seed, -size, size);
    return (cairn_vec3){x, y, random_between(&game->seed, -size, size)};
}

static cairn_position any_place(Game *game)
{
    const cairn_vec3 at = any_vector(game, 3);
    return (cairn_position){at.x, 1.5 + 0.4 * at.y, at.z};
}

static cairn_body any_body(Game *game)
{
    cairn_body_def def = def_at(game->shapes[pick(game, SHAPES)], 0, 0, 0);
    def.position = any_place(game);
    def.type = pick(game, 6) ? CAIRN_BODY_DYNAMIC : (cairn_body_type)pick(game, 2);
    def.flags = CAIRN_BODY_CONTACT_EVENTS | CAIRN_BODY_SLEEP_EVENTS | (pick(game, 8) ? 0 : CAIRN_BODY_SENSOR);
    def.material.restitution = pick(game, 4) ? 0 : 0.5f;
    def.asleep = !pick(game, 5);
    return add(game->world, def);
}

static void veto_some(void *context, cairn_contact_edit *contact)
{
    (void)context;
    contact->enabled = (contact->a.index + contact->b.index) % 3;
}

static void open_game(Game *game, cairn_world_def def, uint64_t seed)
{
    def.tag = 1;
    def.settings.sleep_time = 0.1f;
    game->world = floored(def);
    game->seed = seed;
    OK(cairn_world_set_contact_editor(game->world, veto_some, NULL));
    game->shapes[0] = box_shape(game->world, 0.6f, 0.4f, 0.8f);
    game->shapes[1] = ball_shape(game->world, 0.3f);
    OK(cairn_shape_cylinder(game->world, 0.2f, 0.3f, 0.3f, &game->shapes[2]));
    cairn_part parts[2] = {cairn_part_defaults(game->shapes[0]), cairn_part_defaults(game->shapes[1])};
    parts[1].position.x = 0.5f;
    parts[1].sensor = true;
    OK(cairn_shape_compound(game->world, parts, 2, &game->shapes[3]));
    for (int i = 0; i < BODIES; i++)
        game->bodies[i] = any_body(game);
}

// Some of these are refused for the body that they meet, in both worlds alike.
static cairn_status meddle(Game *game)
{
    cairn_world *world = game->world;
    cairn_body *body = &game->bodies[pick(game, BODIES)];
    const cairn_body other = game->bodies[pick(game, BODIES)];
    const cairn_position place = any_place(game);
    const cairn_vec3 velocity = any_vector(game, 12), spin = any_vector(game, 8);
    const cairn_quat turn = turn_about((cairn_vec3){0.6f, 0, 0.8f}, spin.x);
    const bool coin = pick(game, 2);
    cairn_filter filter = cairn_filter_defaults();
    switch (pick(game, 10)) {
    case 0:
        OK(cairn_body_destroy(world, *body));
        *body = any_body(game);
        return CAIRN_OK;
    case 1:
        return cairn_body_set_pose(world, *body, place, turn);
    case 2:
        return cairn_body_set_velocity(world, *body, velocity, spin);
    case 3:
        return cairn_body_set_target(world, *body, place, turn);
    case 4:
        return cairn_body_set_type(world, *body, coin ? CAIRN_BODY_DYNAMIC : (cairn_body_type)pick(game, 3));
    case 5:
        return cairn_body_set_shape(world, *body, game->shapes[pick(game, SHAPES)]);
    case 6:
        return cairn_body_set_flags(world, *body, 1U << pick(game, 10), coin);
    case 7:
        return cairn_body_set_asleep(world, *body, true);
    case 8:
        return cairn_body_ignore(world, *body, other, coin);
    default:
        filter.group = -(int32_t)coin;
        return cairn_body_set_filter(world, *body, &filter);
    }
}

static void step_with_no_room_to_spare(cairn_world *world, float dt)
{
    cairn_memory memory;
    OK(cairn_world_get_memory(world, &memory));
    OK(cairn_world_set_memory_budget(world, memory.used_bytes));
    for (cairn_status status; (status = cairn_world_step(world, dt)) != CAIRN_OK;) {
        assert_int_equal(status, CAIRN_ERROR_OUT_OF_MEMORY);
        OK(cairn_world_get_memory(world, &memory));
        OK(cairn_world_set_memory_budget(world, memory.needed_bytes));
    }
    OK(cairn_world_set_memory_budget(world, 0));
}

// By kind (contact or sensor) and the two bodies' indices: whether it has begun and not ended.
typedef bool Ledger[2][BODIES + 1][BODIES + 1];

static void compare_and_enter(const Game games[2], Ledger ledger)
{
    cairn_events first, second;
    OK(cairn_world_get_events(games[0].world, &first));
    OK(cairn_world_get_events(games[1].world, &second));
    assert_int_equal(hash_of(games[0].world), hash_of(games[1].world));
    assert_int_equal(first.event_count, second.event_count);
    assert_int_equal(first.hit_count, second.hit_count);
    for (uint32_t i = 0; i < first.event_count; i++) {
        const cairn_event *event = &first.events[i];
        assert_memory_equal(event, &second.events[i], sizeof *event);
        if (event->kind > CAIRN_EVENT_SENSOR_LEAVE)
            continue;
        bool *open = &ledger[event->kind / 2][event->a.index][event->b.index];
        assert_int_equal(*open, event->kind % 2);
        *open = !*open;
    }
}

static void play(uint64_t seed)
{
    Game games[2];
    Ledger ledger = {0};
    cairn_world_def def = cairn_world_defaults();
    def.settings.simd = CAIRN_SIMD_SCALAR;
    open_game(&games[0], def, seed);
    def.threads = 3;
    def.settings.simd = CAIRN_SIMD_AUTO;
    def.settings.broadphase = seed % 2 ? CAIRN_BROADPHASE_SWEEP : CAIRN_BROADPHASE_TREE;
    def.settings.serial_below = def.settings.serial_below_moved = def.settings.serial_below_pairs = 0;
    def.settings.serial_below_constraints = 10;
    open_game(&games[1], def, seed);
    for (int step = 0; step < 150; step++) {
        const float dt = step % 11 == 5 ? 1e-4f : DT;
        for (int i = 0; i < step % 5; i++) {
            const cairn_status status = meddle(&games[0]);
            assert_int_equal(meddle(&games[1]), status);
        }
        OK(cairn_world_step(games[0].world, dt));
        step_with_no_room_to_spare(games[1].world, dt);
        compare_and_enter(games, ledger);
        if (cairn_world_validate(games[0].world) != CAIRN_OK)
            fail_msg("%s", cairn_world_error(games[0].world));
    }
    for (int i = 0; i < 2; i++) {
        OK(cairn_bodies_destroy(games[i].world, games[i].bodies, BODIES));
        run(games[i].world, 1);
    }
    compare_and_enter(games, ledger);
    assert_null(memchr(ledger, true, sizeof ledger));
    cairn_world_destroy(games[0].world);
    cairn_world_destroy(games[1].world);
}

TEST(edits_give_one_result_and_balanced_events_however_steps_are_run)
{
    for (uint64_t seed = 1; seed <= 6; seed++)
        play(seed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edits_give_one_result_and_balanced_events_however_steps_are_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
