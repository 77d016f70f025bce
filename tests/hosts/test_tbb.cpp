// The oneTBB adapter, from C++11.
#include "tests/hosts/worlds.h"

#include <cairn/tbb.hpp>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <thread>

extern "C" {
#include "tests/check.h"
}

static const uint32_t steps = 60;

static uint64_t run_wreck(uint32_t threads, cairn_scheduler scheduler)
{
    const cairn_world_def def = eager_world_def(threads, scheduler);
    cairn_world *world = world_with_scene(&def, "wreck:8");
    const uint64_t digest = digest_after(world, steps);
    cairn_world_destroy(world);
    return digest;
}

TEST(step_on_an_arena_gives_the_one_thread_result)
{
    const uint64_t expected = run_wreck(1, cairn_scheduler{});
    assert_int_not_equal(expected, 0);
    for (const int threads : {1, 2, 8}) {
        tbb::task_arena arena(threads);
        assert_int_equal(run_wreck(8, cairn::tbb_scheduler(arena)), expected);
    }
}

TEST(worlds_step_inside_the_tasks_of_their_own_arena)
{
    const uint64_t expected = run_wreck(1, cairn_scheduler{});
    tbb::task_arena arena(4);
    std::atomic<int> right(0);
    arena.execute(
        [&] { tbb::parallel_for(0, 6, [&](int) { right += run_wreck(4, cairn::tbb_scheduler(arena)) == expected; }); });
    assert_int_equal(right, 6);
}

TEST(arena_runs_a_begun_step_with_no_help)
{
    tbb::task_arena arena(3);
    const cairn_world_def def = eager_world_def(3, cairn::tbb_scheduler(arena));
    cairn_world *world = world_with_scene(&def, "wreck:8");
    for (uint32_t step = 0; step < steps; step++) {
        assert_int_equal(cairn_world_begin_step(world, STEP_TIME), CAIRN_OK);
        for (bool done = false; !done; std::this_thread::yield())
            assert_int_equal(cairn_world_is_step_done(world, &done), CAIRN_OK);
        assert_int_equal(cairn_world_finish_step(world), CAIRN_OK);
    }
    assert_int_equal(world_digest(world), run_wreck(1, cairn_scheduler{}));
    cairn_world_destroy(world);
}

int main()
{
    tbb::task_scheduler_handle scheduler{tbb::attach{}};
    const tbb::global_control more_threads_than_cores(tbb::global_control::max_allowed_parallelism, 8);
    const CMUnitTest tests[] = {
        cmocka_unit_test(step_on_an_arena_gives_the_one_thread_result),
        cmocka_unit_test(worlds_step_inside_the_tasks_of_their_own_arena),
        cmocka_unit_test(arena_runs_a_begun_step_with_no_help),
    };
    const int failures = cmocka_run_group_tests(tests, nullptr, nullptr);
    return tbb::finalize(scheduler, std::nothrow) ? failures : 1; // so that late calls are made before the exit
}
