// The calls and queries of a recording can be read back.
#include "runtime/world/world.h"
#include "tests/record/game.h"

#include <pthread.h>
#include <stdlib.h>

#define ASKERS 3
#define QUERIES_EACH 2000

typedef struct Studio {
    cairn_world *world;
    cairn_shape shape;
    cairn_body balls[2]; // of radius 1, at x = 0 and x = 10
    Tape tape;
} Studio;

static void start(Studio *studio, uint32_t max_queries, float keep_seconds)
{
    *studio = (Studio){.world = new_world(tagged_defaults())};
    assert_ok(studio->world, cairn_shape_sphere(studio->world, 1, &studio->shape));
    cairn_body_def ball = cairn_body_defaults(studio->shape);
    ball.gravity_factor = 0;
    for (int i = 0; i < 2; i++) {
        ball.position.x = 10 * i;
        assert_ok(studio->world, cairn_body_create(studio->world, &ball, &studio->balls[i]));
    }
    cairn_record_def def = record_to(&studio->tape, 4);
    def.max_queries = max_queries;
    def.keep_seconds = keep_seconds;
    assert_ok(studio->world, cairn_record_start(studio->world, &def));
}

static Player finish(Studio *studio)
{
    assert_ok(studio->world, cairn_record_stop(studio->world));
    cairn_world_destroy(studio->world);
    const Player player = player_open(&studio->tape, cairn_world_defaults());
    free(studio->tape.bytes);
    player_finish(player);
    return player;
}

static cairn_query ray_down_at(double x)
{
    return cairn_query_ray((cairn_position){x, 5, 0}, (cairn_vec3){0, -1, 0}, 20);
}

static void ask(const cairn_world *world, double x)
{
    const cairn_query query = ray_down_at(x);
    cairn_hit hit;
    uint32_t count;
    assert_ok(world, cairn_world_query(world, &query, &hit, 1, &count));
}

static cairn_recorded_step step_of(Player player, uint32_t step)
{
    cairn_recorded_step recorded;
    assert_ok(player.world, cairn_replay_get_step(player.replay, step, &recorded));
    return recorded;
}

TEST(queries_are_kept_by_step_with_their_nearest_hits)
{
    Studio studio;
    start(&studio, 8, 0);
    cairn_world *world = studio.world;
    const cairn_query batch[2] = {ray_down_at(5), ray_down_at(10)};
    cairn_explosion blast = cairn_explosion_defaults((cairn_position){0, 3, 0}, 3, 0);
    blast.shielded = true;
    cairn_hit hits[2];
    uint32_t counts[2], count;
    assert_ok(world, cairn_world_step(world, DT));
    ask(world, 0);
    assert_ok(world, cairn_world_query_batch(world, batch, 2, hits, 1, counts));
    assert_ok(world, cairn_world_explode(world, &blast, hits, 2, &count)); // its queries are not the game's
    assert_ok(world, cairn_world_step(world, DT));
    ask(world, 10);

    const Player player = finish(&studio);
    cairn_recorded_query queries[3];
    assert_true(step_of(player, 1).queries == 0 && step_of(player, 2).queries == 3);
    assert_int_equal(cairn_replay_get_queries(player.replay, 2, queries, 2, &count), CAIRN_ERROR_TOO_SMALL);
    assert_ok(player.world, cairn_replay_get_queries(player.replay, 2, queries, count, &count));
    assert_true(queries[0].hit_count == 1 && queries[0].body.stamp == studio.balls[0].stamp);
    assert_true(queries[0].distance == 4 && queries[0].point.y == 1 && queries[0].normal.y == 1);
    assert_true(queries[1].hit_count == 0 && queries[1].body.stamp == 0 && queries[1].query.position.x == 5);
    assert_true(queries[2].body.index == studio.balls[1].index && queries[2].query.max_distance == 20);
    assert_ok(player.world, cairn_replay_get_queries(player.replay, 3, queries, 3, &count));
    assert_true(count == 1 && queries[0].point.x == 10);
    assert_int_equal(cairn_replay_get_queries(player.replay, 4, queries, 3, &count), CAIRN_ERROR_OUT_OF_RANGE);
    player_close(player);
}

TEST(queries_are_kept_only_on_request_and_those_beyond_the_room_are_counted)
{
    for (uint32_t room = 0; room <= 3; room += 3) {
        Studio studio;
        start(&studio, room, 0);
        for (uint32_t step = 1; step <= 6; step++) {
            for (uint32_t i = 0; i < step; i++)
                ask(studio.world, 0);
            assert_ok(studio.world, cairn_world_step(studio.world, DT));
        }
        cairn_record_info info;
        assert_ok(studio.world, cairn_record_get_info(studio.world, &info));
        assert_int_equal(info.lost_queries, room ? 1 + 2 + 3 : 0);
        const Player player = finish(&studio);
        for (uint32_t step = 1; step <= 6; step++) {
            assert_int_equal(step_of(player, step).queries, min_u32(step, room));
            assert_int_equal(step_of(player, step).lost_queries, room && step > room ? step - room : 0);
            assert_int_equal(step_of(player, step).seek_steps, step == 6 ? 0 : step % 4);
        }
        player_close(player);
    }
}

TEST(a_black_box_hands_over_the_queries_since_its_last_step)
{
    Studio studio;
    start(&studio, 4, 1);
    assert_ok(studio.world, cairn_world_step(studio.world, DT));
    ask(studio.world, 0);
    assert_ok(studio.world, cairn_record_write_black_box(studio.world, tape_write, &studio.tape));
    const Player player = finish(&studio);
    cairn_recorded_query query;
    uint32_t count;
    assert_ok(player.world, cairn_replay_get_queries(player.replay, 2, &query, 1, &count));
    assert_true(count == 1 && query.distance == 4);
    player_close(player);
}

static void *log_queries(void *log)
{
    for (int i = 0; i < QUERIES_EACH; i++) {
        const cairn_query query = ray_down_at(i);
        query_log_add(log, &query, &(cairn_hit){.point.x = i}, 1, 1);
    }
    return NULL;
}

// In the second round the recording stops under the askers' feet.
TEST(queries_from_other_threads_during_steps_are_whole_and_all_accounted_for)
{
    for (int stops_early = 0; stops_early < 2; stops_early++) {
        static cairn_recorded_query queries[256];
        Studio studio;
        start(&studio, 256, 0);
        pthread_t askers[ASKERS];
        for (int i = 0; i < ASKERS; i++)
            assert_int_equal(pthread_create(&askers[i], NULL, log_queries, &studio.world->query_log), 0);
        for (int step = 0; step < 40; step++)
            assert_ok(studio.world, cairn_world_step(studio.world, DT));
        if (stops_early)
            assert_ok(studio.world, cairn_record_stop(studio.world));
        for (int i = 0; i < ASKERS; i++)
            pthread_join(askers[i], NULL);
        assert_ok(studio.world, cairn_world_step(studio.world, DT));

        const Player player = finish(&studio);
        uint32_t total = 0;
        for (uint32_t step = 1, count; step <= player_info(player).steps; step++) {
            assert_ok(player.world, cairn_replay_get_queries(player.replay, step, queries, 256, &count));
            for (uint32_t i = 0; i < count; i++)
                assert_true(queries[i].point.x == queries[i].query.position.x && queries[i].hit_count == 1);
            total += count + step_of(player, step).lost_queries;
        }
        assert_true(stops_early ? total <= ASKERS * QUERIES_EACH : total == ASKERS * QUERIES_EACH);
        player_close(player);
    }
}

TEST(the_calls_on_a_body_are_listed_with_their_arguments)
{
    Studio studio;
    start(&studio, 0, 0);
    cairn_world *world = studio.world;
    const cairn_body first = studio.balls[0], second = studio.balls[1];
    cairn_body_def def = cairn_body_defaults(studio.shape);
    def.position.z = 7;
    assert_ok(world, cairn_body_apply_force(world, second, (cairn_vec3){1, 2.5f, 3}, (cairn_vec3){0, 0, 0}));
    assert_ok(world, cairn_body_create(world, &def, NULL));
    assert_ok(world, cairn_shape_sphere(world, 2, &def.shape));
    assert_ok(world, cairn_bodies_destroy(world, studio.balls, 2));
    assert_ok(world, cairn_world_step(world, DT));

    const Player player = finish(&studio);
    cairn_recorded_call calls[4];
    uint32_t count;
    assert_ok(player.world, cairn_replay_get_calls(player.replay, 1, second, calls, 4, &count));
    assert_int_equal(count, 2);
    assert_string_equal(calls[0].name, "cairn_body_apply_force");
    assert_string_equal(calls[0].arguments, "body 1, force (1, 2.5, 3), torque (0, 0, 0)");
    assert_string_equal(calls[1].arguments, "bodies[1] 1");
    assert_int_equal(cairn_replay_get_calls(player.replay, 1, first, NULL, 0, &count), CAIRN_ERROR_TOO_SMALL);
    assert_int_equal(count, 1);
    assert_ok(player.world, cairn_replay_get_calls(player.replay, 1, (cairn_body){0, 0}, calls, 4, &count));
    assert_string_equal(calls[1].arguments, "def (shape 0, position (0, 0, 7))");
    assert_string_equal(calls[2].name, "a new shape");
    assert_string_equal(calls[3].arguments, "bodies 0 1");
    player_close(player);
}

TEST(every_call_of_a_random_game_is_listed)
{
    static cairn_recorded_call calls[64];
    const Tape tape = record_game(10, 1, 100, 30);
    const Player player = player_open(&tape, cairn_world_defaults());
    for (uint32_t step = 1, count; step <= 100; step++) {
        assert_ok(player.world, cairn_replay_get_calls(player.replay, step, (cairn_body){0, 0}, calls, 64, &count));
        assert_int_equal(count, step_of(player, step).calls);
        for (uint32_t i = 0; i < count; i++)
            assert_true(strlen(calls[i].arguments) < sizeof calls[i].arguments &&
                        (*calls[i].arguments || strcmp(calls[i].name, "a new shape") == 0));
    }
    player_close(player);
    free(tape.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_are_kept_by_step_with_their_nearest_hits),
        cmocka_unit_test(queries_are_kept_only_on_request_and_those_beyond_the_room_are_counted),
        cmocka_unit_test(a_black_box_hands_over_the_queries_since_its_last_step),
        cmocka_unit_test(queries_from_other_threads_during_steps_are_whole_and_all_accounted_for),
        cmocka_unit_test(the_calls_on_a_body_are_listed_with_their_arguments),
        cmocka_unit_test(every_call_of_a_random_game_is_listed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
