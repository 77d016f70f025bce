// The black box keeps the last seconds in bounded memory, and hands them over as a whole recording.
#include "tests/record/game.h"

#include <stdlib.h>
#include <string.h>

static cairn_record_state state_of(const cairn_world *world)
{
    cairn_record_info info;
    assert_ok(world, cairn_record_get_info(world, &info));
    return info.state;
}

// Returns how many steps the tape has, and empties it.
static uint32_t assert_ends_as(Tape *tape, const cairn_world *world)
{
    const Player player = player_open(tape, cairn_world_defaults());
    const cairn_replay_info info = player_info(player);
    assert_false(info.cut_short);
    player_finish(player);
    assert_int_equal(digest_of(player.world), digest_of(world));
    player_close(player);
    tape->size = 0;
    return info.steps;
}

static void play_with_box(float seconds, size_t bytes, uint32_t keyframe_steps, uint32_t least, uint32_t most)
{
    Game game;
    game_create(&game, tagged_defaults(), 10, 1);
    cairn_world *world = game.ground.world;
    Tape tape = {0};
    cairn_record_def def = record_to(&tape, keyframe_steps);
    def.keep_seconds = seconds;
    def.keep_bytes = bytes;
    assert_ok(world, cairn_record_start(world, &def));
    for (int step = 1; step <= 300; step++) {
        game_play(&game);
        assert_int_equal(tape.size, 0);
        if (step < 100 || step % 23 != 0)
            continue;
        assert_ok(world, cairn_record_write_black_box(world, tape_write, &tape));
        assert_below((double)tape.size, (double)bytes + 30000);
        assert_between(assert_ends_as(&tape, world), least, most);
    }
    assert_ok(world, cairn_record_stop(world));
    cairn_world_destroy(world);
    free(tape.bytes);
}

TEST(it_holds_the_seconds_that_were_asked_for)
{
    play_with_box(0.49f, 4000000, 20, 30, 50);
}

TEST(it_holds_what_fits_if_that_is_less)
{
    play_with_box(1000, 600000, 600, 5, 99);
}

TEST(shapes_that_are_long_gone_are_dropped_and_names_are_kept)
{
    cairn_world *world = new_world(tagged_defaults());
    cairn_record_def def = record_to(NULL, 5);
    def.keep_seconds = 0.1f;
    def.keep_bytes = 100000;
    assert_ok(world, cairn_record_start(world, &def));
    cairn_shape ball, passing;
    cairn_body body;
    assert_ok(world, cairn_shape_sphere(world, 1, &ball));
    const cairn_body_def body_def = cairn_body_defaults(ball);
    assert_ok(world, cairn_body_create(world, &body_def, &body));
    assert_ok(world, cairn_record_name_body(world, body, "boulder"));
    cairn_memory early, late;
    for (int step = 1; step <= 500; step++) {
        assert_ok(world, cairn_shape_sphere(world, (float)step, &passing));
        assert_ok(world, cairn_world_step(world, DT));
        assert_ok(world, cairn_shape_destroy(world, passing));
        assert_ok(world, cairn_world_get_memory(world, step == 50 ? &early : &late));
    }
    assert_int_equal(late.used_bytes, early.used_bytes);
    Tape tape = {0};
    assert_ok(world, cairn_record_write_black_box(world, tape_write, &tape));
    const Player player = player_open(&tape, cairn_world_defaults());
    assert_string_equal(cairn_replay_get_body_name(player.replay, body), "boulder");
    assert_int_equal(player_info(player).steps_before + player_info(player).steps, 500);
    player_finish(player);
    player_close(player);
    cairn_world_destroy(world);
    free(tape.bytes);
}

TEST(a_frozen_body_hands_it_over_once)
{
    const Playground ground = playground_create(new_world(tagged_defaults()), 5);
    cairn_world *world = ground.world;
    Tape tape = {0};
    cairn_record_def def = record_to(&tape, 10);
    def.keep_seconds = 1;
    def.on_frozen = true;
    assert_ok(world, cairn_record_start(world, &def));
    cairn_body_def runaway = cairn_body_defaults(ground.shapes[CAIRN_SHAPE_SPHERE]);
    runaway.position.x = CAIRN_MAX_POSITION;
    runaway.position.y = 100;
    runaway.velocity.x = CAIRN_MAX_SPEED / 2;
    assert_ok(world, cairn_body_create(world, &runaway, NULL));
    for (int step = 0; step < 200 && !tape.size; step++)
        assert_ok(world, cairn_world_step(world, 1));
    assert_int_equal(state_of(world), CAIRN_RECORD_FROZEN);
    assert_between(assert_ends_as(&tape, world), 1, 11);
    assert_ok(world, cairn_world_step(world, DT));
    assert_int_equal(tape.size, 0);
    assert_ok(world, cairn_record_stop(world));
    cairn_world_destroy(world);
    free(tape.bytes);
}

TEST(a_spike_hands_it_over)
{
    const Playground ground = playground_create(new_world(tagged_defaults()), 50);
    Tape tape = {0};
    cairn_record_def def = record_to(&tape, 10);
    def.keep_seconds = 1;
    for (int slow = 0; slow < 2; slow++) {
        def.spike_ms = slow ? 1e-6f : 1e9f;
        assert_ok(ground.world, cairn_record_start(ground.world, &def));
        playground_play(&ground, 1, 2);
        assert_int_equal(state_of(ground.world), slow ? CAIRN_RECORD_SPIKE : CAIRN_RECORD_RUNNING);
        assert_ok(ground.world, cairn_record_stop(ground.world));
    }
    assert_int_equal(assert_ends_as(&tape, ground.world), 1);
    def.keep_bytes = 5000;
    assert_int_equal(cairn_record_start(ground.world, &def), CAIRN_ERROR_TOO_SMALL);
    cairn_world_destroy(ground.world);
    free(tape.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_holds_the_seconds_that_were_asked_for),
        cmocka_unit_test(it_holds_what_fits_if_that_is_less),
        cmocka_unit_test(shapes_that_are_long_gone_are_dropped_and_names_are_kept),
        cmocka_unit_test(a_frozen_body_hands_it_over_once),
        cmocka_unit_test(a_spike_hands_it_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
