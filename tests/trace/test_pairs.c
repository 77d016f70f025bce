// How the narrowphase's work is cut into jobs, and how its dearest pairs are found.
#include "physics/narrowphase/pair_batches.h"
#include "physics/narrowphase/pair_log.h"
#include "runtime/tools/scenes/scene.h"
#include "tests/world/rig.h"

#include <stdlib.h>
#include <string.h>

enum { PAIRS = 3000, LARGE = 7, CELLS = 60, EVENTS = 4096 };

TEST(batches_hold_every_pair_once_and_cut_only_a_large_island)
{
    static ListedPair list[2 * PAIRS];
    static PairCost costs[PAIRS];
    static bool seen[PAIRS];
    for (uint32_t pair = 0; pair < PAIRS; pair++) {
        list[pair] = (ListedPair)(pair % 3 ? 10 + pair * 7919 % 701 : LARGE) << 32 | pair;
        costs[pair] = (PairCost)(10 + pair * 31 % 23);
    }
    const uint64_t total = total_cost(list, PAIRS, costs);
    PairBatches batches;
    batch_pairs(list, PAIRS, costs, total, &batches);

    assert_int_equal(batches.starts[batches.count], PAIRS);
    uint32_t cuts_of_large = 0;
    for (uint32_t i = 0; i < batches.count; i++) {
        const uint32_t start = batches.starts[i], end = batches.starts[i + 1];
        assert_true(total_cost(list + start, end - start, costs) < total / 100);
        if (end < PAIRS && listed_island(list[end - 1]) == listed_island(list[end])) {
            assert_int_equal(listed_island(list[end]), LARGE);
            cuts_of_large++;
        }
        for (uint32_t at = start; at < end; at++) {
            assert_false(seen[listed_pair(list[at])]);
            seen[listed_pair(list[at])] = true;
        }
    }
    assert_true(cuts_of_large > 30);
}

TEST(a_log_that_overflows_keeps_the_dear_tests)
{
    static PairLog log;
    for (uint32_t i = 0; i < 100000; i++)
        pair_log_add(&log, (PairSample){.a = i, .ns = i % 1000 ? 100 + i % 300 : 5000});
    uint32_t dear = 0;
    for (uint32_t i = 0; i < log.count; i++)
        dear += log.samples[i].ns == 5000;
    assert_int_equal(dear, 100);
}

TEST(a_log_for_a_trace_keeps_exactly_the_dearest)
{
    static PairLog log = {.wanted = 8};
    for (uint32_t i = 0; i < 1000; i++)
        pair_log_add(&log, (PairSample){.ns = i * 377 % 1000}); // each number below 1,000, once
    assert_int_equal(log.count, 8);
    for (uint32_t i = 0; i < log.count; i++)
        assert_int_equal(log.samples[i].ns, 999 - i);
}

// A plank that slides over a height field of 5 cm cells, and far from it twenty cubes on a floor.
static cairn_world *plank_among_cubes(cairn_body *plank)
{
    static const float heights[(CELLS + 1) * (CELLS + 1)];
    cairn_world *world = floored(restless_def());
    cairn_height_field_def field = cairn_height_field_defaults(heights, CELLS + 1, CELLS + 1);
    field.scale = (cairn_vec3){0.05f, 1, 0.05f};
    cairn_shape shape;
    OK(cairn_shape_height_field(world, &field, &shape));
    cairn_body_def def = def_at(shape, 0, 5, 0);
    def.type = CAIRN_BODY_STATIC;
    def.user_data = 41;
    add(world, def);
    def = def_at(box_shape(world, 2, 0.2f, 1), 1.1, 5.1, 1.5);
    def.velocity.x = 2;
    def.user_data = 42;
    *plank = add(world, def);
    for (int i = 0; i < 20; i++)
        add_cube(world, 20 + 2 * i, 0.5, 0);
    return world;
}

static const cairn_trace_event *read_events(const cairn_world *world, uint32_t *count)
{
    static cairn_trace_event events[EVENTS];
    OK(cairn_trace_get_events(world, events, EVENTS, count));
    return events;
}

static void start_trace(cairn_world *world)
{
    cairn_trace_def def = cairn_trace_defaults();
    def.max_events = EVENTS;
    OK(cairn_trace_start(world, &def));
}

// The order rests on the clock, so the plank is looked for among all that are listed.
TEST(the_profile_names_a_dear_pair_with_its_shapes_and_triangles)
{
    cairn_body plank;
    cairn_world *world = plank_among_cubes(&plank);
    OK(cairn_profile_start(world));
    run(world, 10);
    cairn_profile profile;
    OK(cairn_profile_get(world, &profile));
    assert_int_equal(profile.pair_count, CAIRN_PROFILE_PAIRS);
    uint32_t found = 0;
    for (const cairn_profile_pair *pair = profile.pairs; pair < profile.pairs + profile.pair_count; pair++) {
        assert_true(pair->ms > 0 && (pair == profile.pairs || pair->ms <= pair[-1].ms));
        if (pair->user_data[1] != 42)
            continue;
        found++;
        assert_int_equal(pair->user_data[0], 41);
        assert_memory_equal(&pair->bodies[1], &plank, sizeof plank);
        assert_string_equal(cairn_shape_kind_name(pair->shapes[0]), "height field");
        assert_string_equal(cairn_shape_kind_name(pair->shapes[1]), "box");
        assert_in_range(pair->triangles, 2 * 40 * 20, 2 * CELLS * CELLS); // from those under it to all there are
    }
    assert_int_equal(found, 1);
    cairn_world_destroy(world);
}

TEST(the_trace_lists_the_dearest_pairs_of_each_step_and_the_islands_of_their_jobs)
{
    cairn_body plank;
    cairn_world *world = plank_among_cubes(&plank);
    run(world, 2);
    start_trace(world);
    run(world, 5);
    uint32_t count, listed = 0, jobs = 0;
    const cairn_trace_event *events = read_events(world, &count);
    for (const cairn_trace_event *event = events; event < events + count; event++) {
        listed += event->kind == CAIRN_TRACE_PAIR && event->user_data[1] == 42 && event->items >= 2 * 40 * 20;
        jobs += strcmp(event->name, "collide") == 0 && event->island == island_of_body(world, plank).id;
    }
    assert_int_equal(listed, 5);
    assert_int_equal(jobs, 5);
    cairn_world_destroy(world);
}

static double predicted_gain(const char *spec, int steps_before, uint32_t serial_below)
{
    Scene scene;
    char error[SCENE_ERROR_SIZE];
    assert_true(scene_build(spec, &scene, error));
    cairn_world_def def = restless_def();
    def.settings.serial_below = serial_below;
    cairn_world *world = world_of(def);
    OK(scene_add_to_world(&scene, world, 0, NULL));
    run(world, steps_before);
    OK(cairn_profile_start(world));
    run(world, 1);
    cairn_profile profile;
    OK(cairn_profile_get(world, &profile));
    cairn_world_destroy(world);
    scene_free(&scene);
    return profile.predicted_speedup[7];
}

// A step that stays on one thread is predicted to gain exactly nothing.
TEST(parts_and_triangles_count_toward_the_threshold_for_threads)
{
    const uint32_t usual = cairn_world_defaults().settings.serial_below;
    assert_true(predicted_gain("wall:10", 3, usual) == 1);
    assert_true(predicted_gain("timber", 0, usual) != 1);
    assert_true(predicted_gain("timber", 3, usual) != 1);
    assert_true(predicted_gain("timber", 3, 1000000) == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(batches_hold_every_pair_once_and_cut_only_a_large_island),
        cmocka_unit_test(a_log_that_overflows_keeps_the_dear_tests),
        cmocka_unit_test(a_log_for_a_trace_keeps_exactly_the_dearest),
        cmocka_unit_test(the_profile_names_a_dear_pair_with_its_shapes_and_triangles),
        cmocka_unit_test(the_trace_lists_the_dearest_pairs_of_each_step_and_the_islands_of_their_jobs),
        cmocka_unit_test(parts_and_triangles_count_toward_the_threshold_for_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
