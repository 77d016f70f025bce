// A server has the whole strip of land, and never goes back. Clients stream it in orders of their own, guess wrong,
// roll back across loads and edits, and join anew. After every step they must have its hash and its events.
#include "tests/streaming/land.h"

#include <math.h>
#include <stdlib.h>

#define TILES 12
#define COUNT 70
#define STEPS 360
#define RUNNERS 12 // balls that roll along the strip, and have the lowest indices
#define WINDOW 8   // steps that a client may go back
#define NEAR 5     // m: beyond the fat box of any runner

// What the server has seen.
typedef struct Truth {
    uint64_t hashes[STEPS], events[STEPS];
    bool is_needed[STEPS][TILES]; // by the calls of a step, or by the step
    Bytes saves[STEPS];           // without the level, before a few of them
} Truth;

typedef struct Client {
    cairn_world *world;
    cairn_tile *const *tiles;
    bool is_loaded[TILES];
    Bytes checkpoints[WINDOW]; // before each step
    uint32_t oldest;           // step that it can go back to
    uint64_t seed;
} Client;

static uint32_t below(uint64_t *seed, uint32_t limit)
{
    return (uint32_t)(random_bits(seed) % limit);
}

static cairn_world *start_game(cairn_world_def def)
{
    cairn_world *world = new_world(def);
    cairn_shape ball;
    OK(cairn_shape_sphere(world, 0.5f, &ball));
    for (int i = 0; i < RUNNERS; i++)
        add_crate(world, ball, 1.2 * (i % 3), 0.6, 1.1 * i - 6);
    return world;
}

// Mostly one that the runners are on.
static uint32_t tile_of_edit(uint64_t input, uint32_t step)
{
    return input % 3 ? (uint32_t)(step / 60.0 * 15 / TILE_SIDE + 0.5) : (uint32_t)(input / 3 % TILES);
}

// False unless the body has a compound.
static bool edit_parts(cairn_world *world, cairn_body body, cairn_shape ball, uint64_t *seed)
{
    cairn_part_info info;
    if (cairn_body_get_part(world, body, 1, &info) != CAIRN_OK)
        return false;
    cairn_part part = cairn_part_defaults(ball);
    part.position = (cairn_vec3){random_between(seed, -2, 2), 0, random_between(seed, -2, 2)};
    const uint32_t choice = below(seed, 3);
    OK(choice == 0   ? cairn_body_enable_part(world, body, 1, !info.enabled)
       : choice == 1 ? cairn_body_move_part(world, body, 1, part.position, no_turn)
                     : cairn_body_add_part(world, body, &part, NULL));
    return true;
}

static void edit_level(cairn_world *world, cairn_body body, uint64_t *seed)
{
    const cairn_body runner = body_at(world, below(seed, RUNNERS));
    cairn_position place = state_of(world, body).position;
    cairn_body_info info = info_of(world, body);
    cairn_joint_def joint;
    if (below(seed, 3) && edit_parts(world, body, info_of(world, runner).shape, seed))
        return;
    switch (below(seed, 8)) {
    case 0:
        place.y += random_between(seed, -0.1f, 0.2f);
        place.z = random_between(seed, -8, 8);
        OK(cairn_body_set_pose(world, body, place, no_turn));
        break;
    case 1:
        OK(cairn_body_set_flags(world, body, CAIRN_BODY_DISABLED, !(info.flags & CAIRN_BODY_DISABLED)));
        break;
    case 2:
        OK(cairn_body_set_shape(world, body, info_of(world, runner).shape));
        break;
    case 3:
        info.material.restitution = random_between(seed, 0, 0.5f);
        OK(cairn_body_set_material(world, body, &info.material));
        break;
    case 4:
        info.filter.mask = ~info.filter.mask;
        OK(cairn_body_set_filter(world, body, &info.filter));
        break;
    case 5:
        OK(cairn_body_set_flags(world, body, below(seed, 2) ? CAIRN_BODY_SENSOR : CAIRN_BODY_CONTACT_EVENTS, true));
        break;
    case 6:
        OK(cairn_joint_def_ball(world, body, runner, place, (cairn_vec3){0, 1, 0}, &joint));
        joint.break_force = below(seed, 2) ? 0.01f : 2000;
        OK(cairn_joint_create(world, &joint, NULL));
        break;
    default:
        OK(cairn_body_set_user_data(world, body, random_bits(seed)));
    }
}

// The tile of the edit is loaded.
static void play(cairn_world *world, uint64_t input, uint32_t step)
{
    uint64_t seed = input;
    cairn_joint joints[2];
    uint32_t count;
    OK(cairn_world_get_joints(world, joints, 2, &count));
    while (count)
        OK(cairn_joint_destroy(world, joints[--count]));
    for (int i = 0; i < 2; i++)
        edit_level(world, body_at(world, index_in(tile_of_edit(input, step), COUNT, 1 + below(&seed, COUNT - 1))),
                   &seed);
    for (uint32_t i = 0; i < RUNNERS; i++) {
        const cairn_body runner = body_at(world, i);
        const cairn_body_state state = state_of(world, runner);
        const float aside = random_between(&seed, -1, 1) - 0.1f * (float)state.position.z;
        const cairn_vec3 velocity = {15, fminf(state.velocity.y, 1), aside};
        OK(cairn_body_set_velocity(world, runner, velocity, state.angular_velocity));
    }
    cairn_body extra;
    if (below(&seed, 10) == 0 && cairn_world_get_body(world, RUNNERS, &extra) == CAIRN_OK) {
        OK(cairn_body_destroy(world, extra));
    } else if (stats_of(world).islands < RUNNERS + 1 && cairn_world_get_body(world, RUNNERS, &extra) != CAIRN_OK) {
        const cairn_body first = body_at(world, 0);
        add_crate(world, info_of(world, first).shape, state_of(world, first).position.x + 2, 1, 0);
    }
}

static uint64_t input_of(uint64_t game, uint32_t step)
{
    return random_bits(&(uint64_t){game << 32 | step});
}

static uint64_t digest_of_events(const cairn_world *world)
{
    cairn_events events;
    OK(cairn_world_get_events(world, &events));
    uint64_t digest = events.event_count;
    for (const cairn_event *event = events.events; event < events.events + events.event_count; event++) {
        digest = random_bits(&digest) ^ event->kind ^ (uint64_t)event->a.stamp << 32 ^ event->user_data_a;
        digest = random_bits(&digest) ^ event->a.index ^ (uint64_t)event->b.index << 32;
    }
    return digest;
}

static void note_needs(const cairn_world *world, bool is_needed[TILES])
{
    cairn_body body;
    for (uint32_t i = 0; cairn_world_get_body(world, i, &body) == CAIRN_OK; i++)
        for (uint32_t tile = 0; tile < TILES; tile++)
            is_needed[tile] |= fabs(state_of(world, body).position.x - TILE_SIDE * tile) < TILE_SIDE / 2 + NEAR;
}

static void serve(Truth *truth, uint64_t game)
{
    cairn_world *world = start_game(tagged_defaults());
    for (uint32_t tile = 0; tile < TILES; tile++)
        load_tile(world, tile, COUNT);
    uint32_t begun = 0;
    for (uint32_t step = 0; step < STEPS; step++) {
        if (step % 70 == 69)
            truth->saves[step] = save_without_level(world);
        note_needs(world, truth->is_needed[step]);
        play(world, input_of(game, step), step);
        truth->is_needed[step][tile_of_edit(input_of(game, step), step)] = true;
        note_needs(world, truth->is_needed[step]);
        run(world, 1);
        truth->hashes[step] = hash_of(world);
        truth->events[step] = digest_of_events(world);
        begun += count_events(world, CAIRN_EVENT_CONTACT_BEGIN);
    }
    assert_above(begun, 100);
    cairn_world_destroy(world);
}

static void set_loaded(Client *client, uint32_t tile, bool loaded)
{
    if (client->is_loaded[tile] == loaded)
        return;
    client->is_loaded[tile] = loaded;
    if (loaded && below(&client->seed, 2)) // refused while the level does not reach there yet
        cairn_world_stage_tile(client->world, client->tiles[below(&client->seed, 3) ? tile : 0],
                               index_in(tile, COUNT, 0));
    if (!loaded)
        unload_tile(client->world, tile, COUNT);
    else if (below(&client->seed, 8))
        assert_ok(client->world,
                  cairn_world_add_tile(client->world, client->tiles[tile], index_in(tile, COUNT, 0), NULL));
    else
        load_bodies_of_tile(client->world, tile, COUNT, CAIRN_BODY_LEVEL);
}

// Has what this step and the last need, and the rest by chance. Joints last no longer than that.
static void stream(Client *client, const Truth *truth, uint32_t step)
{
    for (uint32_t i = 0, start = below(&client->seed, TILES); i < TILES; i++) {
        const uint32_t tile = (start + 5 * i) % TILES;
        if (truth->is_needed[step][tile] || (step && truth->is_needed[step - 1][tile]))
            set_loaded(client, tile, true);
        else if (below(&client->seed, 12) == 0)
            set_loaded(client, tile, !client->is_loaded[tile]);
    }
}

static void take_step(Client *client, const Truth *truth, uint64_t game, uint32_t step)
{
    stream(client, truth, step);
    update_checkpoint(client->world, &client->checkpoints[step % WINDOW]);
    play(client->world, input_of(game, step), step);
    if (below(&client->seed, 6) == 0) { // with edits that no step has seen yet
        Bytes between = {0};
        update_checkpoint(client->world, &between);
        run(client->world, 1);
        stream(client, truth, step);
        assert_ok(client->world, cairn_world_restore(client->world, between.data, between.size));
        free(between.data);
    }
    run(client->world, 1);
    if (hash_of(client->world) != truth->hashes[step] || digest_of_events(client->world) != truth->events[step])
        fail_msg("game %u differs after step %u", (unsigned)game, step);
}

// Anything may happen in steps that are to be undone, even to the ground under the runners.
static void guess_wrong(Client *client, uint32_t step)
{
    for (uint32_t left = 1 + below(&client->seed, 3); left--;) {
        const uint64_t input = random_bits(&client->seed);
        set_loaded(client, below(&client->seed, 2) ? tile_of_edit(1, step) : below(&client->seed, TILES), false);
        run(client->world, 1);
        set_loaded(client, tile_of_edit(input, step), true);
        play(client->world, input, step);
    }
}

static void roll_back(Client *client, const Truth *truth, uint64_t game, uint32_t now)
{
    const uint32_t reach = now - client->oldest, from = now - 1 - below(&client->seed, reach < WINDOW ? reach : WINDOW);
    guess_wrong(client, now);
    for (uint32_t tile = 0; tile < TILES; tile++) // the restore may need these rows
        cairn_world_stage_tile(client->world, client->tiles[tile], index_in(tile, COUNT, 0));
    stream(client, truth, from);
    const Bytes *checkpoint = &client->checkpoints[from % WINDOW];
    assert_ok(client->world, cairn_world_restore(client->world, checkpoint->data, checkpoint->size));
    assert_ok(client->world, cairn_world_validate(client->world));
    for (uint32_t step = from; step < now; step++)
        take_step(client, truth, game, step);
}

static void join_anew(Client *client, const Truth *truth, uint32_t step)
{
    const bool by_itself = below(&client->seed, 3) == 0;
    stream(client, truth, step);
    const Bytes file = by_itself ? save_world(client->world) : truth->saves[step];
    assert_ok(client->world, cairn_world_load(client->world, file.data, file.size));
    client->oldest = step;
    if (by_itself)
        free(file.data);
}

static void follow(const Truth *truth, cairn_tile *const *tiles, uint64_t game, uint32_t number)
{
    cairn_world_def def = tagged_defaults();
    def.settings.broadphase = number ? CAIRN_BROADPHASE_SWEEP : CAIRN_BROADPHASE_TREE;
    Client client = {start_game(def), tiles, .seed = 2 * game + number};
    for (uint32_t step = 0; step < STEPS; step++) {
        if (truth->saves[step].data)
            join_anew(&client, truth, step);
        else if (step > client.oldest && below(&client.seed, 5) == 0)
            roll_back(&client, truth, game, step);
        take_step(&client, truth, game, step);
    }
    for (int i = 0; i < WINDOW; i++)
        free(client.checkpoints[i].data);
    cairn_world_destroy(client.world);
}

TEST(clients_that_stream_in_different_orders_and_roll_back_keep_equal_hashes)
{
    cairn_tile *tiles[TILES];
    for (uint32_t tile = 0; tile < TILES; tile++)
        tiles[tile] = make_tile(tile, COUNT);
    for (uint64_t game = 1; game <= 4; game++) {
        Truth *truth = calloc(1, sizeof *truth);
        assert_non_null(truth);
        serve(truth, game);
        follow(truth, tiles, game, 0);
        follow(truth, tiles, game, 1);
        for (uint32_t step = 0; step < STEPS; step++)
            free(truth->saves[step].data);
        free(truth);
    }
    for (uint32_t tile = 0; tile < TILES; tile++)
        cairn_tile_destroy(tiles[tile]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clients_that_stream_in_different_orders_and_roll_back_keep_equal_hashes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
