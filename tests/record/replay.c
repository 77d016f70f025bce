// A replay gives what the game had, however its work is done.
#include "tests/record/game.h"

#include <stdlib.h>
#include <string.h>

#define STEPS 150

static cairn_world_def threaded(uint32_t threads, cairn_simd simd)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = def.scheduler.concurrency = threads;
    def.settings.simd = simd;
    def.settings.serial_below = def.settings.serial_below_pairs = def.settings.serial_below_moved = 0;
    return def;
}

static void assert_replays(const Tape *tape, cairn_world_def def, const uint64_t *digests, uint32_t steps)
{
    const Player player = player_open(tape, def);
    assert_int_equal(player_info(player).steps, steps);
    assert_false(player_info(player).cut_short || player_info(player).other_simulation);
    for (uint32_t step = 1; step <= steps; step++) {
        assert_ok(player.world, cairn_replay_step(player.replay));
        assert_int_equal(player_info(player).first_different_step, 0);
        assert_int_equal(digest_of(player.world), digests[step]);
    }
    assert_int_equal(cairn_replay_step(player.replay), CAIRN_ERROR_OUT_OF_RANGE);
    player_close(player);
}

TEST(random_calls_replay_to_the_same_hashes_and_events_on_other_threads_and_lanes)
{
    for (uint32_t seed = 1; seed <= 4; seed++) {
        Game game;
        game_create(&game, threaded(seed % 2 ? 1 : 2, CAIRN_SIMD_AUTO), 30, seed);
        cairn_world *world = game.ground.world;
        for (uint32_t step = 0; step < 7 * (seed - 1); step++)
            game_play(&game);
        game_make_calls(&game);
        Tape tape = {0};
        const cairn_record_def def = record_to(&tape, 1000);
        assert_ok(world, cairn_record_start(world, &def));
        uint64_t digests[STEPS + 1];
        for (uint32_t step = 1; step <= STEPS; step++) {
            game_play(&game);
            digests[step] = digest_of(world);
        }
        cairn_record_info info;
        assert_ok(world, cairn_record_get_info(world, &info));
        assert_true(info.keyframes == 1 && info.steps == STEPS && info.bytes == tape.size);
        assert_ok(world, cairn_record_stop(world));
        assert_replays(&tape, threaded(seed % 2 ? 3 : 1, CAIRN_SIMD_SCALAR), digests, STEPS);
        cairn_world_destroy(world);
        free(tape.bytes);
    }
}

TEST(recording_changes_no_result)
{
    Game watched, alone;
    game_create(&watched, tagged_defaults(), 20, 5);
    game_create(&alone, tagged_defaults(), 20, 5);
    Tape tape = {0};
    const cairn_record_def def = record_to(&tape, 7);
    assert_ok(watched.ground.world, cairn_record_start(watched.ground.world, &def));
    for (int step = 0; step < 50; step++) {
        game_play(&watched);
        game_play(&alone);
        assert_int_equal(digest_of(watched.ground.world), digest_of(alone.ground.world));
    }
    cairn_world_destroy(watched.ground.world);
    cairn_world_destroy(alone.ground.world);
    free(tape.bytes);
}

static void spoil_contact(void *context, cairn_contact_edit *contact)
{
    (void)context;
    contact->friction = -1;
}

static void fail_a_step(cairn_world *world, cairn_shape shape)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.flags = CAIRN_BODY_EDIT_CONTACTS;
    assert_ok(world, cairn_body_create(world, &def, NULL));
    assert_ok(world, cairn_world_set_contact_editor(world, spoil_contact, NULL));
    assert_int_not_equal(cairn_world_step(world, DT), CAIRN_OK);
    assert_ok(world, cairn_world_set_contact_editor(world, NULL, NULL));
}

TEST(rollbacks_loads_idle_and_failed_steps_replay_and_can_be_sought)
{
    cairn_world *world = new_world(cairn_world_defaults());
    Tape tape = {0};
    const cairn_record_def def = record_to(&tape, 10);
    assert_ok(world, cairn_record_start(world, &def));
    const Playground ground = playground_create(world, 20);
    Bytes checkpoint = {0}, saved = {0};
    uint64_t digests[61], hashes[61];
    for (uint32_t step = 1; step <= 60; step++) {
        playground_edit(&ground, step, 2);
        if (step % 9 == 2)
            update_checkpoint(world, &checkpoint);
        if (step % 9 == 5 || step % 9 == 7)
            assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
        if (step == 20)
            saved = save_world(world);
        if (step == 37)
            assert_ok(world, cairn_world_load(world, saved.data, saved.size));
        if (step == 45)
            fail_a_step(world, ground.shapes[CAIRN_SHAPE_BOX]);
        assert_ok(world, cairn_world_step(world, step % 13 ? DT * (float)(1 + step % 2) : 0));
        digests[step] = digest_of(world);
        hashes[step] = hash_of(world);
    }
    assert_ok(world, cairn_record_stop(world));
    assert_replays(&tape, threaded(2, CAIRN_SIMD_SCALAR), digests, 60);
    const Player player = player_open(&tape, cairn_world_defaults());
    for (uint32_t step = 60; step; step--) {
        assert_ok(player.world, cairn_replay_seek(player.replay, step));
        assert_int_equal(hash_of(player.world), hashes[step]);
    }
    player_finish(player);
    player_close(player);
    cairn_world_destroy(world);
    free(tape.bytes);
    free(checkpoint.data);
    free(saved.data);
}

static cairn_shape add_asset_of_one_ball(cairn_world *world, float radius)
{
    cairn_asset *ball, *compound;
    cairn_shape shape;
    const cairn_part part = cairn_part_defaults((cairn_shape){0, 0});
    assert_int_equal(cairn_asset_sphere(NULL, radius, &ball), CAIRN_OK);
    assert_int_equal(cairn_asset_compound(NULL, &part, 1, &ball, &compound), CAIRN_OK);
    assert_ok(world, cairn_shape_from_asset(world, compound, &shape));
    cairn_asset_release(compound);
    cairn_asset_release(ball);
    return shape;
}

TEST(assets_that_take_the_slots_of_those_before_a_load_replay)
{
    cairn_world *world = new_world(cairn_world_defaults());
    const Bytes empty = save_world(world);
    Tape tape = {0};
    const cairn_record_def def = record_to(&tape, 10);
    assert_ok(world, cairn_record_start(world, &def));
    uint64_t digests[4];
    for (uint32_t step = 1; step <= 3; step++) {
        assert_ok(world, cairn_world_load(world, empty.data, empty.size));
        const cairn_body_def body = cairn_body_defaults(add_asset_of_one_ball(world, (float)step));
        assert_ok(world, cairn_body_create(world, &body, NULL));
        assert_ok(world, cairn_world_step(world, DT));
        digests[step] = digest_of(world);
    }
    assert_ok(world, cairn_record_stop(world));
    assert_replays(&tape, cairn_world_defaults(), digests, 3);
    cairn_world_destroy(world);
    free(tape.bytes);
    free(empty.data);
}

TEST(a_seek_takes_only_the_steps_since_the_last_keyframe)
{
    const Tape tape = record_game(10, 3, 100, 16);
    const Player player = player_open(&tape, cairn_world_defaults());
    uint64_t digests[101] = {digest_of(player.world)}, seed = 1;
    for (uint32_t step = 1; step <= 100; step++) {
        assert_ok(player.world, cairn_replay_step(player.replay));
        digests[step] = digest_of(player.world);
    }
    for (int i = 0; i < 25; i++) {
        const uint32_t step = (uint32_t)(random_bits(&seed) % 100);
        cairn_profile profile;
        assert_ok(player.world, cairn_profile_start(player.world));
        assert_ok(player.world, cairn_replay_seek(player.replay, step));
        assert_ok(player.world, cairn_profile_get(player.world, &profile));
        assert_ok(player.world, cairn_profile_stop(player.world));
        assert_int_equal(profile.steps, step % 16);
        assert_int_equal(digest_of(player.world), digests[step]);
    }
    assert_int_equal(player_info(player).first_different_step, 0);
    player_close(player);
    free(tape.bytes);
}

TEST(a_step_that_differs_is_named_and_the_next_keyframe_mends_it)
{
    const Tape tape = record_game(10, 4, 40, 20);
    const Player clean = player_open(&tape, cairn_world_defaults()),
                 meddled = player_open(&tape, cairn_world_defaults());
    player_finish(clean);
    assert_ok(meddled.world, cairn_replay_seek(meddled.replay, 6));
    cairn_settings settings;
    assert_ok(meddled.world, cairn_replay_make_calls(meddled.replay));
    assert_ok(meddled.world, cairn_world_get_settings(meddled.world, &settings));
    settings.gravity.z = 0.01f;
    assert_ok(meddled.world, cairn_world_set_settings(meddled.world, &settings));
    for (int step = 6; step < 39; step++)
        assert_ok(meddled.world, cairn_replay_step(meddled.replay));
    assert_int_equal(player_info(meddled).first_different_step, 7);
    assert_ok(clean.world, cairn_replay_seek(clean.replay, 39));
    assert_int_equal(hash_of(meddled.world), hash_of(clean.world));
    player_close(clean);
    player_close(meddled);
    free(tape.bytes);
}

static uint64_t bytes_of_ten_steps(uint32_t population)
{
    const Playground ground = playground_create(new_world(tagged_defaults()), population);
    Tape tape = {0};
    const cairn_record_def def = record_to(&tape, 600);
    assert_ok(ground.world, cairn_record_start(ground.world, &def));
    const size_t before = tape.size;
    for (int step = 0; step < 10; step++)
        assert_ok(ground.world, cairn_world_step(ground.world, DT));
    cairn_world_destroy(ground.world);
    free(tape.bytes);
    return tape.size - before;
}

TEST(the_size_between_keyframes_does_not_follow_the_bodies)
{
    assert_int_equal(bytes_of_ten_steps(200), bytes_of_ten_steps(5));
}

TEST(a_shape_is_stored_once_and_a_steady_recording_allocates_nothing)
{
    static float heights[200 * 200];
    cairn_world *world = new_world(tagged_defaults());
    const cairn_height_field_def field = cairn_height_field_defaults(heights, 200, 200);
    cairn_shape shape;
    assert_ok(world, cairn_shape_height_field(world, &field, &shape));
    Tape tape = {0};
    const cairn_record_def def = record_to(&tape, 1);
    assert_ok(world, cairn_record_start(world, &def));
    assert_ok(world, cairn_world_step(world, DT));
    const size_t size = tape.size;
    cairn_memory before, after;
    assert_ok(world, cairn_world_get_memory(world, &before));
    for (int step = 0; step < 10; step++)
        assert_ok(world, cairn_world_step(world, DT));
    assert_ok(world, cairn_world_get_memory(world, &after));
    assert_above((double)size, sizeof heights);
    assert_below((double)(tape.size - size), sizeof heights / 2.0);
    assert_int_equal(after.allocations, before.allocations);
    cairn_world_destroy(world);
    free(tape.bytes);
}

static void make_slippery(void *context, cairn_contact_edit *contact)
{
    (void)context;
    contact->friction = 0;
}

// Bodies that start in one heap have far more contacts than the recorder has guessed.
TEST(a_step_with_more_answers_than_fit_is_followed_by_its_result)
{
    cairn_world *world = new_world(tagged_defaults());
    cairn_shape ball;
    assert_ok(world, cairn_shape_sphere(world, 1, &ball));
    cairn_body_def body = cairn_body_defaults(ball);
    body.flags = CAIRN_BODY_EDIT_CONTACTS;
    for (uint64_t i = 0, seed = 1; i < 90; i++) {
        body.position.x = random_between(&seed, 0, 1);
        body.position.y = body.velocity.z = random_between(&seed, 0, 1);
        assert_ok(world, cairn_body_create(world, &body, NULL));
    }
    assert_ok(world, cairn_world_set_contact_editor(world, make_slippery, NULL));
    Tape tape = {0};
    const cairn_record_def def = record_to(&tape, 600);
    assert_ok(world, cairn_record_start(world, &def));
    uint64_t digests[4];
    for (int step = 1; step <= 3; step++) {
        assert_ok(world, cairn_world_step(world, DT));
        digests[step] = digest_of(world);
    }
    cairn_record_info info;
    assert_ok(world, cairn_record_get_info(world, &info));
    assert_int_equal(info.keyframes, 2);
    assert_ok(world, cairn_record_stop(world));
    assert_replays(&tape, cairn_world_defaults(), digests, 3);
    cairn_world_destroy(world);
    free(tape.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_replay_to_the_same_hashes_and_events_on_other_threads_and_lanes),
        cmocka_unit_test(recording_changes_no_result),
        cmocka_unit_test(rollbacks_loads_idle_and_failed_steps_replay_and_can_be_sought),
        cmocka_unit_test(assets_that_take_the_slots_of_those_before_a_load_replay),
        cmocka_unit_test(a_seek_takes_only_the_steps_since_the_last_keyframe),
        cmocka_unit_test(a_step_that_differs_is_named_and_the_next_keyframe_mends_it),
        cmocka_unit_test(the_size_between_keyframes_does_not_follow_the_bodies),
        cmocka_unit_test(a_shape_is_stored_once_and_a_steady_recording_allocates_nothing),
        cmocka_unit_test(a_step_with_more_answers_than_fit_is_followed_by_its_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
