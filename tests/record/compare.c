// Planted differences between two games are found in their recordings.
#include "runtime/world/world.h"
#include "tests/record/game.h"

#include <stdlib.h>

#define STEPS 40
#define BALLS 6

typedef enum Plant { NOTHING, ONE_BIT, EXTRA_CALL, OTHER_DT, OTHER_EDIT, STRAY_WRITE, EARLY_END } Plant;

typedef struct Script {
    Plant plant;
    uint32_t step, ball;
    uint32_t start;   // the steps before the recording
    bool starts_late; // after the calls of its first step
    bool rolls_back;  // it first plays some steps with a wrong guess
    uint32_t pause;   // steps of no time after every fifth, of which only the last is recorded at the start
} Script;

static void set_friction(void *friction, cairn_contact_edit *contact)
{
    contact->friction = *(const float *)friction;
}

static void push_balls(cairn_world *world, const cairn_body *balls, Plant plant, uint32_t ball)
{
    for (uint32_t i = 0; i < BALLS; i++) {
        const float across = plant == ONE_BIT && i == ball ? nextafterf(3, 4) : 3;
        assert_ok(world, cairn_body_apply_force(world, balls[i], (cairn_vec3){9000, 0, across}, (cairn_vec3){0, 0, 0}));
    }
    if (plant == EXTRA_CALL)
        assert_ok(world, cairn_body_set_user_data(world, balls[ball], 1));
    if (plant == STRAY_WRITE)
        write_motion(&world->simulation.bodies, balls[ball].index)->velocity.z += 0.5f;
}

static void guess_wrongly(cairn_world *world, const cairn_body *balls)
{
    Bytes checkpoint = {0};
    update_checkpoint(world, &checkpoint);
    for (int i = 0; i < 2; i++) {
        assert_ok(world, cairn_body_apply_impulse(world, balls[0], (cairn_vec3){0, 900, 0}, (cairn_vec3){0, 0, 0}));
        assert_ok(world, cairn_world_step(world, DT));
    }
    assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
    free(checkpoint.data);
}

// Each world gets a tag of its own, and so other handles.
static Tape record_balls(Script script)
{
    cairn_world *world = new_world(cairn_world_defaults());
    cairn_shape plane, ball;
    assert_ok(world, cairn_shape_plane(world, &plane));
    assert_ok(world, cairn_shape_sphere(world, 0.5f, &ball));
    cairn_body balls[BALLS];
    cairn_body_def body = cairn_body_defaults(ball);
    body.flags = CAIRN_BODY_EDIT_CONTACTS;
    for (uint32_t i = 0; i < BALLS; i++) {
        body.position = (cairn_position){0, 0.5, 3.0 * i};
        assert_ok(world, cairn_body_create(world, &body, &balls[i]));
    }
    body = cairn_body_defaults(plane);
    body.type = CAIRN_BODY_STATIC;
    assert_ok(world, cairn_body_create(world, &body, NULL));
    float friction;
    assert_ok(world, cairn_world_set_contact_editor(world, set_friction, &friction));

    Tape tape = {0};
    const cairn_record_def def = record_to(&tape, 10);
    for (uint32_t step = 1; step <= STEPS && !(script.plant == EARLY_END && step == script.step); step++) {
        const Plant plant = step == script.step ? script.plant : NOTHING;
        const bool starts = step == script.start + 1;
        for (uint32_t i = 1; i < script.pause && step % 5 == 1; i++)
            assert_ok(world, cairn_world_step(world, 0));
        if (starts && !script.starts_late)
            assert_ok(world, cairn_record_start(world, &def));
        if (script.pause && step % 5 == 1)
            assert_ok(world, cairn_world_step(world, 0));
        friction = plant == OTHER_EDIT ? 0.125f : 0.25f;
        if (script.rolls_back && step % 8 == 1)
            guess_wrongly(world, balls);
        push_balls(world, balls, plant, script.ball);
        if (script.rolls_back && step % 8 == 4)
            guess_wrongly(world, balls);
        if (starts && script.starts_late)
            assert_ok(world, cairn_record_start(world, &def));
        assert_ok(world, cairn_world_step(world, plant == OTHER_DT ? DT / 2 : DT));
    }
    assert_ok(world, cairn_record_stop(world));
    cairn_world_destroy(world);
    return tape;
}

static cairn_difference compare(Tape first, Tape second)
{
    const Player a = player_open(&first, cairn_world_defaults()), b = player_open(&second, cairn_world_defaults());
    cairn_difference difference;
    assert_ok(a.world, cairn_replay_compare(a.replay, b.replay, &difference));
    player_close(a);
    player_close(b);
    free(first.bytes);
    free(second.bytes);
    return difference;
}

static cairn_difference find(Script script, cairn_difference_kind kind, const char *call, const char *field)
{
    const cairn_difference difference = compare(record_balls((Script){0}), record_balls(script));
    assert_int_equal(difference.kind, kind);
    assert_int_equal(difference.step_a, script.step);
    assert_int_equal(difference.step_b, script.step - script.start);
    assert_string_equal(difference.call, call);
    assert_string_equal(difference.field, field);
    return difference;
}

TEST(equal_games_agree_whatever_their_handles_and_keyframes)
{
    find((Script){NOTHING, STEPS, 0, .start = 0}, CAIRN_DIFFERENCE_NONE, "", "");
    find((Script){NOTHING, STEPS, 0, .start = 13}, CAIRN_DIFFERENCE_NONE, "", "");
    assert_int_equal(compare(record_game(10, 1, 60, 7), record_game(10, 1, 60, 25)).kind, CAIRN_DIFFERENCE_NONE);
}

TEST(one_bit_of_a_force_is_found_with_its_step_call_and_body)
{
    uint64_t seed = 1;
    for (int i = 0; i < 20; i++) {
        const uint32_t step = 1 + (uint32_t)(random_bits(&seed) % STEPS), ball = (uint32_t)(random_bits(&seed) % BALLS);
        const cairn_difference difference = find((Script){ONE_BIT, step, ball, .start = i % 2 ? step / 2 : 0},
                                                 CAIRN_DIFFERENCE_CALL, "cairn_body_apply_force", "force.z");
        assert_true(difference.body_a.index == ball && difference.body_b.index == ball);
        assert_string_equal(difference.value_a, "3");
        assert_string_equal(difference.value_b, "3.00000024");
    }
}

TEST(other_calls_steps_and_answers_are_found)
{
    cairn_difference difference =
        find((Script){EXTRA_CALL, 17, 4, .start = 0}, CAIRN_DIFFERENCE_CALL, "", "the next call");
    assert_string_equal(difference.value_a, "cairn_world_step");
    assert_string_equal(difference.value_b, "cairn_body_set_user_data");
    assert_int_equal(difference.body_b.index, 4);
    find((Script){OTHER_DT, 9, 0, .start = 0}, CAIRN_DIFFERENCE_CALL, "cairn_world_step", "dt");
    difference = find((Script){OTHER_EDIT, 21, 0, .start = 0}, CAIRN_DIFFERENCE_CALL, "the contact editor", "friction");
    assert_string_equal(difference.value_b, "0.125");
    find((Script){EARLY_END, 30, 0, .start = 0}, CAIRN_DIFFERENCE_LENGTH, "", "");
}

TEST(a_stray_write_is_named_by_its_step_and_by_its_body_at_the_next_keyframe)
{
    const cairn_difference difference =
        compare(record_balls((Script){0}), record_balls((Script){STRAY_WRITE, 23, 3, .start = 0}));
    assert_int_equal(difference.kind, CAIRN_DIFFERENCE_UNREPRODUCED);
    assert_true(difference.step_a == 23 && difference.steps_later == 7 && difference.body_a.index == 3);
    assert_non_null(strstr(difference.field, "center_of_mass."));
}

TEST(starting_states_that_differ_are_named_by_their_body)
{
    const cairn_difference difference =
        compare(record_balls((Script){.start = 12}), record_balls((Script){STRAY_WRITE, 5, 2, .start = 12}));
    assert_true(difference.kind == CAIRN_DIFFERENCE_STATE && difference.step_a == 0 && difference.body_b.index == 2);
}

TEST(steps_that_a_rollback_undid_are_passed_over)
{
    for (uint32_t start = 0; start < 12; start++) {
        const Tape client = record_balls((Script){.start = start, .rolls_back = true});
        assert_int_equal(compare(record_balls((Script){0}), client).kind, CAIRN_DIFFERENCE_NONE);
        const Tape server = record_balls((Script){.start = start});
        assert_int_equal(compare(record_balls((Script){.rolls_back = true}), server).kind, CAIRN_DIFFERENCE_NONE);
    }
    // Two steps are undone before each of the steps 1, 4, 9, 12 and 17.
    cairn_difference difference =
        compare(record_balls((Script){0}), record_balls((Script){ONE_BIT, 17, 2, .rolls_back = true}));
    assert_true(difference.step_a == 17 && difference.step_b == 27 && difference.body_b.index == 2);
    assert_string_equal(difference.field, "force.z");
    difference = compare(record_balls((Script){0}), record_balls((Script){STRAY_WRITE, 14, 3, .rolls_back = true}));
    assert_true(difference.kind == CAIRN_DIFFERENCE_UNREPRODUCED && difference.step_a == 14);
    assert_int_equal(difference.body_a.index, 3);
}

TEST(a_recording_may_begin_among_the_calls_of_a_step_or_in_a_pause)
{
    for (uint32_t start = 0; start <= 10; start += 10) {
        const Tape late = record_balls((Script){.start = start, .starts_late = true});
        assert_int_equal(compare(record_balls((Script){0}), late).kind, CAIRN_DIFFERENCE_NONE);
    }
    const Tape paused = record_balls((Script){.start = 10, .pause = 3});
    assert_int_equal(compare(paused, record_balls((Script){.pause = 3})).kind, CAIRN_DIFFERENCE_NONE);
}

static void add_floor_tile(cairn_world *world, double x, float half_side, uint32_t index)
{
    cairn_asset *slab;
    assert_ok(world, cairn_asset_box(NULL, (cairn_vec3){half_side, 1, half_side}, &slab));
    cairn_body_def def = cairn_body_defaults((cairn_shape){0, 0});
    def.type = CAIRN_BODY_STATIC;
    def.position = (cairn_position){x, -1, 0};
    cairn_tile *tile;
    assert_ok(world, cairn_tile_create(NULL, &def, 1, &slab, &tile));
    assert_ok(world, cairn_world_add_tile(world, tile, index, NULL));
    cairn_tile_destroy(tile);
    cairn_asset_release(slab);
}

// At step 10 a compound is made on tile 100. Tile 101 is far away, and stays for 15 steps.
static Tape record_streaming(uint32_t near_step, uint32_t far_step)
{
    cairn_world *world = new_world(cairn_world_defaults());
    Tape tape = {0};
    const cairn_record_def def = record_to(&tape, 10);
    for (uint32_t step = 0; step <= STEPS; step++) {
        if (step == near_step)
            add_floor_tile(world, 0, 5, 100);
        if (step == far_step)
            add_floor_tile(world, 500, 6, 101);
        if (step == far_step + 15)
            assert_ok(world, cairn_world_remove_tile(world, 101, 1));
        if (step == 10) {
            cairn_part part = cairn_part_defaults((cairn_shape){0, 0});
            part.position.y = 0.5f;
            cairn_body_def body = cairn_body_defaults(part.shape);
            assert_ok(world, cairn_shape_sphere(world, 0.5f, &part.shape));
            assert_ok(world, cairn_shape_compound(world, &part, 1, &body.shape));
            assert_ok(world, cairn_body_create(world, &body, NULL));
        }
        assert_ok(world, step ? cairn_world_step(world, DT) : cairn_record_start(world, &def));
    }
    assert_ok(world, cairn_record_stop(world));
    cairn_world_destroy(world);
    return tape;
}

static void games_may_stream_differently_until_one_lacks_its_ground(void **state)
{
    (void)state;
    assert_int_equal(compare(record_streaming(2, 3), record_streaming(7, 20)).kind, CAIRN_DIFFERENCE_NONE);
    assert_int_equal(compare(record_streaming(0, 0), record_streaming(7, 20)).kind, CAIRN_DIFFERENCE_NONE);
    const cairn_difference late = compare(record_streaming(2, 3), record_streaming(30, 3));
    assert_int_equal(late.kind, CAIRN_DIFFERENCE_STATE);
    assert_int_equal(late.step_a, 10);
    assert_int_equal(late.body_a.index, 100);
    assert_string_equal(late.field, "exists");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_games_agree_whatever_their_handles_and_keyframes),
        cmocka_unit_test(one_bit_of_a_force_is_found_with_its_step_call_and_body),
        cmocka_unit_test(other_calls_steps_and_answers_are_found),
        cmocka_unit_test(a_stray_write_is_named_by_its_step_and_by_its_body_at_the_next_keyframe),
        cmocka_unit_test(steps_that_a_rollback_undid_are_passed_over),
        cmocka_unit_test(a_recording_may_begin_among_the_calls_of_a_step_or_in_a_pause),
        cmocka_unit_test(starting_states_that_differ_are_named_by_their_body),
        cmocka_unit_test(games_may_stream_differently_until_one_lacks_its_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
