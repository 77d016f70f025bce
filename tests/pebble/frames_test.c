// The clock, interpolation, dirty flags and the number of iterations.
#include "tests/pebble/scene.h"

TEST(the_clock_loses_no_time_to_rounding)
{
    uint64_t seed = 1, microseconds = 0, steps = 0;
    start(0);
    for (int i = 0; i < 100000; i++) {
        const uint32_t frame = (uint32_t)(random_bits(&seed) % 50000);
        microseconds += frame;
        steps += (uint64_t)pebble_advance(world, frame);
    }
    assert_int_equal(steps, microseconds * 60 / 1000000);
}

TEST(a_long_pause_is_not_made_up_for)
{
    start(0);
    assert_int_equal(pebble_advance(world, UINT32_MAX), 4);
    assert_int_equal(pebble_advance(world, 0), 0);
    assert_int_equal(pebble_advance(world, 17000), 1);
}

TEST(drawn_poses_move_evenly_at_any_frame_rate)
{
    start(0);
    const int runner = body(PEBBLE_PARTICLE, 1, (State){.vx = 3, .spin = 5});
    for (int frame = 1; frame <= 300; frame++) {
        run(pebble_advance(world, 7000));
        pebble_pose pose;
        const double time = frame * 0.007 - STEP; // drawing lags by one step
        if (time < 0)
            continue;
        assert_int_equal(pebble_next_moved(world, -1, &pose), runner);
        assert_near(PEBBLE_REAL(pose.x), 3 * time, 0.001);
        assert_near(remainder(PEBBLE_REAL(pose.angle) - 5 * time, TURN), 0, 0.001);
    }
}

TEST(a_host_that_syncs_only_what_moved_ends_up_with_every_pose)
{
    pebble_pose drawn[9], pose;
    start(G);
    ground();
    for (int i = 1; i < 9; i++)
        body(shape(box(0.3, 0.2)), 1, (State){.x = 0.1 * i, .y = 0.3 * i, .angle = i});
    assert_int_equal(pebble_next_moved(world, 3, &pose), 4);
    drawn[4] = pose;
    for (int frame = 0; frame < 1500; frame++) {
        run(pebble_advance(world, 11000));
        for (int index = -1; (index = pebble_next_moved(world, index, &pose)) >= 0;) {
            assert_true(index > 0 || frame == 0);
            drawn[index] = pose;
        }
    }
    assert_int_equal(count_moved(), 0);
    for (int i = 0; i < 9; i++) {
        assert_int_equal(pebble_body_get(world, i, &pose, NULL), PEBBLE_OK);
        assert_memory_equal(&pose, &drawn[i], sizeof pose);
    }
    assert_int_equal(pebble_body_set(world, 0, &pose, NULL), PEBBLE_OK);
    assert_int_equal(count_moved(), 1);
}

TEST(iterations_rise_under_an_impact_and_fall_again)
{
    start(G);
    ground();
    const int crate = shape(box(0.5, 0.5));
    for (int i = 0; i < 4; i++)
        body(crate, 1, (State){.y = i < 3 ? 0.5 + i : 6});
    uint32_t most = 0;
    for (int i = 0; i < 300; i++) {
        run(1);
        const uint32_t iterations = pebble_get_stats(world)->iterations;
        assert_between(iterations, 2, 8);
        most = i > 30 && iterations > most ? iterations : most;
    }
    assert_int_equal(most, 8);
    assert_int_equal(pebble_get_stats(world)->iterations, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_loses_no_time_to_rounding),
        cmocka_unit_test(a_long_pause_is_not_made_up_for),
        cmocka_unit_test(drawn_poses_move_evenly_at_any_frame_rate),
        cmocka_unit_test(a_host_that_syncs_only_what_moved_ends_up_with_every_pose),
        cmocka_unit_test(iterations_rise_under_an_impact_and_fall_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
