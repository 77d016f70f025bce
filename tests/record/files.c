// Recordings that are cut, damaged, newer or older, and writes and allocations that fail.
#include "runtime/record/replay.h"
#include "tests/record/game.h"

#include <stdio.h>
#include <stdlib.h>

#define STEPS 12
#define GOLDEN_HASH 0xC748BCFFC479421DU // of the last keyframe of the golden recording
#define REVISION_AT (RECORD_PREAMBLE_BYTES + BLOCK_HEAD_BYTES + ENTRY_HEAD_BYTES)

static void assert_refused(const Tape *tape, cairn_status expected, const char *cause)
{
    const Playground ground = playground_create(new_world(tagged_defaults()), 2);
    const uint64_t digest = digest_of(ground.world);
    cairn_replay *replay;
    assert_int_equal(cairn_replay_open(ground.world, tape->bytes, tape->size, &replay), expected);
    if (!strstr(cairn_world_error(ground.world), cause))
        fail_msg("\"%s\" lacks \"%s\"", cairn_world_error(ground.world), cause);
    assert_null(replay);
    assert_int_equal(digest_of(ground.world), digest);
    cairn_world_destroy(ground.world);
}

static unsigned char *find_text(const Tape *tape, const char *text)
{
    for (size_t at = 0; at + strlen(text) <= tape->size; at++)
        if (memcmp(tape->bytes + at, text, strlen(text)) == 0)
            return tape->bytes + at;
    fail_msg("no \"%s\"", text);
    return NULL;
}

TEST(a_cut_recording_plays_up_to_its_last_whole_step)
{
    Game game;
    game_create(&game, tagged_defaults(), 6, 1);
    Tape tape = {0};
    const cairn_record_def def = record_to(&tape, 100);
    assert_ok(game.ground.world, cairn_record_start(game.ground.world, &def));
    size_t ends[STEPS + 1] = {tape.size};
    for (int step = 1; step <= STEPS; step++) {
        game_play(&game);
        ends[step] = tape.size;
    }
    cairn_world_destroy(game.ground.world);
    for (size_t size = 0; size < ends[0]; size += size < 40 ? 1 : 997)
        assert_refused(&(Tape){.bytes = tape.bytes, .size = size}, CAIRN_ERROR_BAD_DATA, "cut short");
    for (uint32_t step = STEPS; step; step--) {
        const size_t cuts[] = {ends[step], ends[step] - 1, ends[step - 1] + 20, ends[step - 1] + 3};
        for (uint32_t i = 0; i < 4; i++) {
            Tape cut = {.bytes = tape.bytes, .size = cuts[i]};
            if (i == 2 && step < STEPS) { // the rest of the file never reached the disk
                memset(tape.bytes + cut.size, 0, tape.size - cut.size);
                cut.size = tape.size;
            }
            const Player player = player_open(&cut, cairn_world_defaults());
            assert_true(player_info(player).cut_short);
            assert_int_equal(player_info(player).steps, i ? step - 1 : step);
            player_finish(player);
            player_close(player);
        }
    }
    free(tape.bytes);
}

TEST(any_flipped_bit_is_refused)
{
    const Tape tape = record_game(4, 2, 6, 3);
    uint64_t seed = 1;
    for (size_t i = 0; i < 300; i++) {
        const size_t at = i < 40   ? RECORD_PREAMBLE_BYTES + i
                          : i < 70 ? tape.size - (i - 39)
                                   : RECORD_PREAMBLE_BYTES + random_bits(&seed) % (tape.size - RECORD_PREAMBLE_BYTES);
        tape.bytes[at] ^= (unsigned char)(1 << i % 8);
        assert_refused(&tape, CAIRN_ERROR_BAD_DATA, "corrupt");
        tape.bytes[at] ^= (unsigned char)(1 << i % 8);
    }
    free(tape.bytes);
}

TEST(an_entry_that_is_too_short_for_its_kind_is_refused_by_name)
{
    static const char *const names[] = {
        [ENTRY_FORM] = "a form",     [ENTRY_SHAPE] = "a shape",         [ENTRY_KEYFRAME] = "the keyframe",
        [ENTRY_CALL] = "a call",     [ENTRY_NEW_SHAPE] = "a new shape", [ENTRY_STEP] = "the step",
        [ENTRY_ANSWERS] = "answers", [ENTRY_MARKER] = "a marker",       [ENTRY_NAME] = "a name",
        [ENTRY_QUERIES] = "queries"};
    Tape tape = {0};
    cairn_world *world = new_world(tagged_defaults());
    const cairn_record_def def = record_to(&tape, 100);
    assert_ok(world, cairn_record_start(world, &def));
    cairn_world_destroy(world);
    const size_t start = tape.size;
    for (int kind = 0; kind <= ENTRY_QUERIES; kind++) {
        unsigned char block[] = {[BLOCK_HEAD_BYTES] = (unsigned char)kind, 1, 0, 0, 0, 0xFF};
        seal_block(block, sizeof block);
        tape.size = start;
        tape_write(&tape, block, sizeof block);
        if (names[kind])
            assert_refused(&tape, CAIRN_ERROR_BAD_DATA, names[kind]);
    }
    free(tape.bytes);
}

TEST(other_files_and_later_recordings_are_refused_by_name)
{
    const Tape tape = record_game(4, 2, 20, 100);
    *find_text(&tape, "cairn_characters_move") = 'k';
    reseal(tape.bytes, tape.size);
    assert_refused(&tape, CAIRN_ERROR_UNSUPPORTED, "kairn_characters_move");
    tape.bytes[RECORD_MAGIC_BYTES]++;
    assert_refused(&tape, CAIRN_ERROR_UNSUPPORTED, "this library reads up to");
    tape.bytes[RECORD_MAGIC_BYTES - 2] = '\n';
    assert_refused(&tape, CAIRN_ERROR_BAD_DATA, "line ends");
    tape.bytes[1] = 'x';
    assert_refused(&tape, CAIRN_ERROR_BAD_DATA, "not a recording");
    free(tape.bytes);
}

TEST(a_field_that_a_recording_lacks_gets_its_default)
{
    const Tape tape = record_game(4, 2, 100, 200);
    *find_text(&tape, "push_out_speed") = 'x'; // the first is that of cairn_world_set_settings
    reseal(tape.bytes, tape.size);
    const Player player = player_open(&tape, cairn_world_defaults());
    player_finish(player);
    cairn_settings settings;
    assert_ok(player.world, cairn_world_get_settings(player.world, &settings));
    assert_true(settings.gravity.x != 0 && settings.push_out_speed == cairn_world_defaults().settings.push_out_speed);
    player_close(player);
    free(tape.bytes);
}

TEST(a_recording_of_another_simulation_says_so_and_follows_its_keyframes)
{
    const Tape tape = record_game(10, 3, 40, 10);
    const Player own = player_open(&tape, cairn_world_defaults());
    tape.bytes[REVISION_AT]++;
    reseal(tape.bytes, tape.size);
    const Player other = player_open(&tape, cairn_world_defaults());
    assert_true(player_info(other).other_simulation);
    for (int step = 1; step <= 40; step++) {
        assert_ok(own.world, cairn_replay_step(own.replay));
        assert_ok(other.world, cairn_replay_step(other.replay));
        if (step % 10 == 0)
            assert_int_equal(hash_of(other.world), hash_of(own.world));
    }
    player_close(own);
    player_close(other);
    free(tape.bytes);
}

// `write_recording version1.rec 8 24` made it, and it is never rewritten.
static Tape read_golden(void)
{
    Tape tape = {0};
    FILE *file = fopen(GOLDEN_DIR "/version1.rec", "rb");
    assert_non_null(file);
    char piece[4096];
    for (size_t size; (size = fread(piece, 1, sizeof piece, file)) > 0;)
        tape_write(&tape, piece, size);
    fclose(file);
    return tape;
}

// It declares every call of its release, including those that it does not make.
TEST(every_call_that_version_1_could_hold_can_still_be_read)
{
    const Tape tape = read_golden();
    const Player player = player_open(&tape, cairn_world_defaults());
    const Recording *recording = &player.replay->recording;
    const Call call = {.world = player.world, .name = "read_arguments", .item = NONE};
    for (const SavedForm *saved = recording->forms.items; saved < recording->forms.items + recording->forms.count;
         saved++) {
        if (!saved->form)
            fail_msg("%.*s has lost its form", saved->name.length, saved->name.text);
        SavedArguments none = {0};
        for (uint32_t i = 0; i < saved->column_count; i++)
            none.columns[i].table = (SavedTable){saved->columns[i].name, saved->columns[i].fields, 0, tape.bytes};
        assert_ok(player.world,
                  read_arguments(&call, &player.replay->heap, saved, &none, player.replay->values, &(Arguments){0}));
    }
    player_close(player);
    free(tape.bytes);
}

TEST(the_recording_of_version_1_opens_whole)
{
    const Tape tape = read_golden();
    const Player player = player_open(&tape, cairn_world_defaults());
    const cairn_replay_info info = player_info(player);
    assert_true(info.steps == 24 && info.keyframes == 3 && info.marker_count == 1 && !info.cut_short);
    assert_string_equal(info.markers[0].text, "start");
    cairn_recorded_query query;
    uint32_t count;
    assert_ok(player.world, cairn_replay_get_queries(player.replay, 24, &query, 1, &count));
    assert_true(count == 1 && query.query.max_distance == 10);
    for (int step = 0; step < 24; step++)
        assert_ok(player.world, cairn_replay_step(player.replay));
    assert_ok(player.world, cairn_world_validate(player.world));
    assert_int_equal(hash_of(player.world), GOLDEN_HASH);
    player_close(player);
    free(tape.bytes);
}

TEST(a_write_that_fails_ends_the_recording_and_spares_the_game)
{
    Game game, twin;
    game_create(&game, tagged_defaults(), 6, 1);
    game_create(&twin, tagged_defaults(), 6, 1);
    cairn_world *world = game.ground.world;
    Tape tape = {.limit = 100};
    const cairn_record_def def = record_to(&tape, 5);
    assert_int_equal(cairn_record_start(world, &def), CAIRN_ERROR_SYSTEM);
    tape.limit = 150000;
    assert_ok(world, cairn_record_start(world, &def));
    for (int step = 0; step < 40; step++) {
        game_play(&game);
        game_play(&twin);
    }
    assert_int_equal(digest_of(world), digest_of(twin.ground.world));
    cairn_record_info info;
    assert_ok(world, cairn_record_get_info(world, &info));
    assert_int_equal(info.state, CAIRN_RECORD_FAILED);
    assert_int_equal(cairn_record_stop(world), CAIRN_ERROR_SYSTEM);
    assert_non_null(strstr(cairn_world_error(world), "the write callback failed"));
    assert_ok(world, cairn_record_stop(world));

    const Player player = player_open(&tape, cairn_world_defaults());
    assert_true(player_info(player).cut_short && player_info(player).steps == info.steps && info.steps > 0);
    player_finish(player);
    player_close(player);
    cairn_world_destroy(world);
    cairn_world_destroy(twin.ground.world);
    free(tape.bytes);
}

TEST(a_recording_that_lacks_memory_is_refused_and_keeps_none)
{
    const Playground ground = playground_create(new_world(tagged_defaults()), 10);
    cairn_memory before, after;
    assert_ok(ground.world, cairn_world_get_memory(ground.world, &before));
    Tape tape = {0};
    cairn_record_def def = record_to(&tape, 5);
    def.keep_bytes = 200000;
    for (int is_box = 0; is_box < 2; is_box++) {
        def.keep_seconds = (float)is_box;
        cairn_status status = CAIRN_ERROR_OUT_OF_MEMORY;
        for (size_t more = 1; status == CAIRN_ERROR_OUT_OF_MEMORY; more += 500) {
            tape.size = 0;
            assert_ok(ground.world, cairn_world_set_memory_budget(ground.world, before.used_bytes + more));
            status = cairn_record_start(ground.world, &def);
            assert_ok(ground.world, cairn_record_stop(ground.world));
            assert_ok(ground.world, cairn_world_get_memory(ground.world, &after));
            assert_int_equal(after.used_bytes, before.used_bytes);
        }
        assert_int_equal(status, CAIRN_OK);
    }
    cairn_world_destroy(ground.world);
    free(tape.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cut_recording_plays_up_to_its_last_whole_step),
        cmocka_unit_test(any_flipped_bit_is_refused),
        cmocka_unit_test(an_entry_that_is_too_short_for_its_kind_is_refused_by_name),
        cmocka_unit_test(other_files_and_later_recordings_are_refused_by_name),
        cmocka_unit_test(a_field_that_a_recording_lacks_gets_its_default),
        cmocka_unit_test(a_recording_of_another_simulation_says_so_and_follows_its_keyframes),
        cmocka_unit_test(every_call_that_version_1_could_hold_can_still_be_read),
        cmocka_unit_test(the_recording_of_version_1_opens_whole),
        cmocka_unit_test(a_write_that_fails_ends_the_recording_and_spares_the_game),
        cmocka_unit_test(a_recording_that_lacks_memory_is_refused_and_keeps_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
