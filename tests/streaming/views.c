// A view answers as the world did when it was published, whatever has happened since, and on any thread.
#include "jobs/atomic.h"
#include "tests/streaming/land.h"

#include <pthread.h>
#include <stdlib.h>

#define QUERIES 24
#define ROOM 4
#define COUNT 80

typedef struct Answers {
    cairn_hit hits[QUERIES][ROOM];
    uint32_t counts[QUERIES];
} Answers;

static cairn_query query_of(uint32_t number, cairn_shape probe)
{
    uint64_t seed = number;
    const float x = random_between(&seed, -4, 4), z = random_between(&seed, -4, 4);
    const cairn_position high = {x, 9, z}, low = {x, 0.5, z};
    const cairn_vec3 down = {0.1f, -1, 0};
    const cairn_query kinds[] = {
        cairn_query_ray(high, down, 20), cairn_query_shape_cast(probe, high, no_turn, down, 20),
        cairn_query_primitive_overlap(cairn_primitive_sphere(2), low, no_turn), cairn_query_closest_point(low, 3)};
    cairn_query query = kinds[number % 4];
    query.mode = CAIRN_QUERY_EACH_BODY;
    query.flags = CAIRN_QUERY_TRUNCATE;
    return query;
}

// Asks the view, or the world if there is none. False if a query fails.
static bool answer(const cairn_world *world, const cairn_view *view, cairn_shape probe, Answers *answers)
{
    memset(answers, 0, sizeof *answers);
    for (uint32_t i = 0; i < QUERIES; i++) {
        const cairn_query query = query_of(i, probe);
        if (view ? cairn_view_query(view, &query, answers->hits[i], ROOM, &answers->counts[i])
                 : cairn_world_query(world, &query, answers->hits[i], ROOM, &answers->counts[i]))
            return false;
    }
    return true;
}

static bool are_equal(const Answers *a, const Answers *b)
{
    for (uint32_t i = 0; i < QUERIES; i++) {
        if (a->counts[i] != b->counts[i])
            return false;
        for (const cairn_hit *x = a->hits[i], *y = b->hits[i]; x < a->hits[i] + a->counts[i]; x++, y++)
            if (x->body.index != y->body.index || x->body.stamp != y->body.stamp || x->distance != y->distance ||
                x->user_data != y->user_data || x->part != y->part || x->material.friction != y->material.friction)
                return false;
    }
    return true;
}

typedef struct Play {
    Playground ground;
    Bytes checkpoint;
    bool has_tile;
    cairn_body passing; // with a shape that goes when it does
    uint64_t seed;
} Play;

static Play start_play(uint32_t threads)
{
    cairn_world_def def = tagged_defaults();
    def.threads = def.scheduler.concurrency = threads;
    def.settings.serial_below = 0;
    Play play = {playground_create(new_world(def), 40), .seed = 5};
    update_checkpoint(play.ground.world, &play.checkpoint);
    return play;
}

static void pass_shape(Play *play)
{
    cairn_world *world = play->ground.world;
    const cairn_shape shape = crate_shape(world);
    play->passing = add_crate(world, shape, 0, 3, 0);
    assert_ok(world, cairn_world_publish_view(world));
    OK(cairn_body_destroy(world, play->passing));
    OK(cairn_shape_destroy(world, shape));
}

// The playground edits any body that it finds, so the tile is there only between its turns.
static void change_world(Play *play)
{
    cairn_world *world = play->ground.world;
    unload_tile(world, 0, COUNT);
    const uint64_t choice = random_bits(&play->seed) % 16;
    if (choice == 0) {
        assert_ok(world, cairn_world_restore(world, play->checkpoint.data, play->checkpoint.size));
    } else if (choice == 1) {
        const Bytes file = save_world(world);
        assert_ok(world, cairn_world_load(world, file.data, file.size));
        free(file.data);
    }
    if (choice < 4)
        update_checkpoint(world, &play->checkpoint);
    playground_edit(&play->ground, random_bits(&play->seed), 3);
    if (choice % 3)
        load_tile(world, 0, COUNT);
    if (choice % 3 == 1)
        OK(cairn_body_set_pose(world, body_at(world, FIRST_INDEX + 1 + (uint32_t)choice), (cairn_position){1, 4, 1},
                               no_turn));
    run(world, 1);
}

static void end_play(Play *play)
{
    cairn_world_destroy(play->ground.world);
    free(play->checkpoint.data);
}

TEST(a_view_stays_as_it_was_for_as_long_as_it_is_held)
{
    enum { HELD = 3 };
    Play play = start_play(1);
    cairn_world *world = play.ground.world;
    const cairn_shape probe = play.ground.shapes[CAIRN_SHAPE_SPHERE];
    cairn_view *views[HELD] = {0};
    static Answers expected[HELD], found;
    for (int turn = 0; turn < 150; turn++) {
        change_world(&play);
        assert_ok(world, cairn_world_publish_view(world));
        const uint64_t which = random_bits(&play.seed) % HELD;
        cairn_view_release(views[which]);
        OK(cairn_world_acquire_view(world, &views[which]));
        assert_int_equal(cairn_view_get_steps(views[which]), stats_of(world).steps);
        assert_true(answer(world, NULL, probe, &expected[which]));
        for (int i = 0; i < HELD; i++)
            assert_true(!views[i] || (answer(NULL, views[i], probe, &found) && are_equal(&found, &expected[i])));
    }
    for (int i = 0; i < HELD; i++)
        cairn_view_release(views[i]);
    end_play(&play);
}

TEST(a_view_keeps_the_shapes_that_it_has_and_knows_no_later_ones)
{
    Play play = start_play(1);
    cairn_world *world = play.ground.world;
    cairn_view *view;
    assert_int_equal(cairn_world_acquire_view(world, &view), CAIRN_ERROR_INVALID);
    pass_shape(&play);
    OK(cairn_world_acquire_view(world, &view));
    cairn_shape later;
    OK(cairn_shape_sphere(world, 5, &later)); // in the memory of the other, had that been freed
    for (int i = 0; i < 4; i++)
        assert_ok(world, cairn_world_publish_view(world));
    cairn_query query = cairn_query_ray((cairn_position){0, 3, 0}, (cairn_vec3){0, 1, 0}, 1);
    query.mode = CAIRN_QUERY_EACH_BODY;
    cairn_hit hits[40];
    uint32_t count, found = 0;
    OK(cairn_view_query(view, &query, hits, 40, &count));
    for (uint32_t i = 0; i < count; i++)
        found += hits[i].body.index == play.passing.index && hits[i].started_inside;
    assert_int_equal(found, 1);
    query = cairn_query_overlap(later, query.position, no_turn);
    assert_int_equal(cairn_view_query(view, &query, hits, 40, &count), CAIRN_ERROR_BAD_HANDLE);
    assert_non_null(strstr(cairn_world_error(world), "when it published the view"));
    cairn_view_release(view);
    end_play(&play);
}

TEST(publishing_allocates_nothing_once_the_world_has_two_views)
{
    Play play = start_play(1);
    cairn_world *world = play.ground.world;
    cairn_memory before, after;
    for (int step = 0; step < 30; step++) {
        run(world, 1);
        OK(cairn_world_get_memory(world, &before));
        assert_ok(world, cairn_world_publish_view(world));
        OK(cairn_world_get_memory(world, &after));
        assert_true(step < 2 || after.allocations == before.allocations);
    }
    end_play(&play);
}

TEST(a_publishing_that_the_budget_refuses_leaves_the_last_view)
{
    Play play = start_play(1);
    cairn_world *world = play.ground.world;
    const cairn_shape probe = play.ground.shapes[CAIRN_SHAPE_SPHERE];
    static Answers expected, found;
    assert_ok(world, cairn_world_publish_view(world));
    assert_true(answer(world, NULL, probe, &expected));
    run(world, 20);
    cairn_memory memory;
    cairn_view *view;
    for (memory.needed_bytes = 1; OK(cairn_world_set_memory_budget(world, memory.needed_bytes)),
        cairn_world_publish_view(world) == CAIRN_ERROR_OUT_OF_MEMORY;) {
        OK(cairn_world_acquire_view(world, &view));
        assert_true(answer(NULL, view, probe, &found) && are_equal(&found, &expected));
        cairn_view_release(view);
        OK(cairn_world_get_memory(world, &memory));
    }
    OK(cairn_world_acquire_view(world, &view));
    assert_true(answer(world, NULL, probe, &expected) && answer(NULL, view, probe, &found) &&
                are_equal(&found, &expected));
    cairn_view_release(view);
    end_play(&play);
}

#define TURNS 100

typedef struct Lookout {
    const cairn_world *world;
    cairn_shape probe;
    Answers expected[TURNS]; // each is written before its view is published
    uint32_t is_over, wrong; // atomic
} Lookout;

// The far body's user data tells the turn, since the count of steps goes back.
static uint64_t turn_of(const cairn_view *view)
{
    const cairn_query query = cairn_query_closest_point((cairn_position){5000, 0, 0}, 1);
    cairn_hit hit = {0};
    cairn_view_query(view, &query, &hit, 1, &(uint32_t){0});
    return hit.user_data;
}

static void *keep_asking(void *context)
{
    Lookout *lookout = context;
    Answers found;
    do {
        cairn_view *view = NULL;
        if (cairn_world_acquire_view(lookout->world, &view) || !answer(NULL, view, lookout->probe, &found) ||
            !are_equal(&found, &lookout->expected[turn_of(view)]))
            atomic_add_relaxed(&lookout->wrong, 1);
        cairn_view_release(view);
    } while (!atomic_load_acquire(&lookout->is_over));
    return NULL;
}

static void publish_turn(Lookout *lookout, cairn_world *world, uint32_t turn)
{
    cairn_body_def def = cairn_body_defaults(lookout->probe);
    def.position.x = 5000;
    def.user_data = turn;
    cairn_body sign;
    OK(cairn_body_create(world, &def, &sign));
    assert_true(answer(world, NULL, lookout->probe, &lookout->expected[turn]));
    assert_ok(world, cairn_world_publish_view(world));
    OK(cairn_body_destroy(world, sign));
}

TEST(threads_ask_while_the_world_steps_streams_and_goes_back)
{
    Play play = start_play(2);
    static Lookout lookout;
    lookout.world = play.ground.world;
    lookout.probe = play.ground.shapes[CAIRN_SHAPE_SPHERE];
    publish_turn(&lookout, play.ground.world, 0);
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, keep_asking, &lookout), 0);
    for (uint32_t turn = 1; turn < TURNS; turn++) {
        change_world(&play);
        publish_turn(&lookout, play.ground.world, turn);
    }
    atomic_store_release(&lookout.is_over, 1);
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    assert_int_equal(lookout.wrong, 0);
    end_play(&play);
}

TEST(a_primitive_gives_the_hits_of_the_same_shape)
{
    Play play = start_play(1);
    cairn_world *world = play.ground.world;
    const cairn_vec3 half = {0.3f, 0.7f, 1.1f};
    const cairn_primitive primitives[] = {cairn_primitive_sphere(0.8f), cairn_primitive_capsule(0.6f, 0.4f),
                                          cairn_primitive_capsule(0, 0.4f), cairn_primitive_box(half)};
    cairn_shape shapes[4];
    OK(cairn_shape_sphere(world, 0.8f, &shapes[0]));
    OK(cairn_shape_capsule(world, 0.6f, 0.4f, 0.4f, &shapes[1]));
    OK(cairn_shape_capsule(world, 0, 0.4f, 0.4f, &shapes[2]));
    OK(cairn_shape_box(world, half, &shapes[3]));
    run(world, 40);
    uint32_t total = 0;
    for (uint32_t i = 0; i < 80; i++) {
        const cairn_position place = query_of(4 * i + 2, shapes[0]).position;
        const cairn_quat turn = {0.3f, 0.1f, 0.01f * (float)i, 0.9f};
        const cairn_vec3 way = {1, -0.2f, 0};
        const cairn_query pair[2] = {i % 8 < 4 ? cairn_query_overlap(shapes[i % 4], place, turn)
                                               : cairn_query_shape_cast(shapes[i % 4], place, turn, way, 5),
                                     i % 8 < 4 ? cairn_query_primitive_overlap(primitives[i % 4], place, turn)
                                               : cairn_query_primitive_cast(primitives[i % 4], place, turn, way, 5)};
        cairn_hit hits[2][40] = {0};
        uint32_t counts[2];
        assert_ok(world, cairn_world_query_batch(world, pair, 2, hits[0], 40, counts));
        assert_int_equal(counts[0], counts[1]);
        assert_memory_equal(hits[0], hits[1], sizeof hits[0]);
        total += counts[0];
    }
    assert_above(total, 40);
    end_play(&play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_stays_as_it_was_for_as_long_as_it_is_held),
        cmocka_unit_test(a_view_keeps_the_shapes_that_it_has_and_knows_no_later_ones),
        cmocka_unit_test(publishing_allocates_nothing_once_the_world_has_two_views),
        cmocka_unit_test(a_publishing_that_the_budget_refuses_leaves_the_last_view),
        cmocka_unit_test(threads_ask_while_the_world_steps_streams_and_goes_back),
        cmocka_unit_test(a_primitive_gives_the_hits_of_the_same_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
