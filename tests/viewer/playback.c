// The viewer's way through a recording, without its window.
#include "runtime/tools/viewer/playback.h"
#include "tests/record/game.h"

#include <stdlib.h>

#define STEPS 100
#define KEYFRAME_STEPS 16

TEST(any_step_is_reached_from_any_other_within_one_interval)
{
    const Tape tape = record_game(8, 3, STEPS, KEYFRAME_STEPS);
    const Player player = player_open(&tape, cairn_world_defaults());
    Playback playback;
    assert_ok(player.world, playback_open(&playback, player.replay));
    uint64_t hashes[STEPS + 1] = {hash_of(player.world)}, seed = 1;
    for (uint32_t step = 1; step <= STEPS; step++) {
        assert_ok(player.world, playback_step(&playback));
        hashes[step] = hash_of(player.world);
        assert_true(playback.steps[step].ms <= playback.steps[playback.slowest_step].ms);
    }
    for (uint32_t i = 0; i < 60; i++) {
        const uint32_t goal = i < 3 ? i : (uint32_t)(random_bits(&seed) % (STEPS + 1)), before = playback.info.step;
        bool jumped;
        assert_ok(player.world, playback_head_for(&playback, goal, &jumped));
        assert_true(goal - playback.info.step <= KEYFRAME_STEPS);
        assert_true(goal != before + 1 || !jumped);
        while (playback.info.step < playback.goal)
            assert_ok(player.world, playback_step(&playback));
        assert_int_equal(hash_of(player.world), hashes[goal]);
        assert_int_equal(playback.query_count, goal < STEPS ? playback.steps[goal + 1].queries : 0);
    }
    assert_int_equal(playback.info.first_different_step, 0);
    playback_close(&playback);
    player_close(player);
    free(tape.bytes);
}

TEST(a_search_in_small_pieces_finds_the_same_calls_as_one_at_once)
{
    const Tape tape = record_game(8, 3, STEPS, KEYFRAME_STEPS);
    const Player player = player_open(&tape, cairn_world_defaults());
    cairn_body bodies[MAX_PLAYERS];
    uint32_t count, found = 0;
    assert_ok(player.world, cairn_world_get_bodies(player.world, bodies, MAX_PLAYERS, &count));
    Playback whole, pieces;
    assert_ok(player.world, playback_open(&whole, player.replay));
    assert_ok(player.world, playback_open(&pieces, player.replay));
    for (uint32_t i = 0; i < count; i++) {
        playback_watch(&whole, bodies[i], UINT32_MAX);
        playback_watch(&pieces, bodies[i], 20);
        assert_true(pieces.searched < STEPS);
        while (pieces.searched <= STEPS)
            playback_watch(&pieces, bodies[i], 20);
        assert_int_equal(pieces.call_step_count, whole.call_step_count);
        for (uint32_t k = 0; k < whole.call_step_count; k++)
            assert_int_equal(pieces.call_steps[k], whole.call_steps[k]);
        found += whole.call_step_count;
    }
    assert_above(found, 20);
    playback_close(&whole);
    playback_close(&pieces);
    player_close(player);
    free(tape.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_step_is_reached_from_any_other_within_one_interval),
        cmocka_unit_test(a_search_in_small_pieces_finds_the_same_calls_as_one_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
