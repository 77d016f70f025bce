// A world on each kind of host, blocking or not, gives what it gives on one thread.
#include "jobs/spin.h"
#include "physics/base/scalar.h"
#include "tests/check.h"
#include "tests/hosts/hosts.h"
#include "tests/hosts/worlds.h"

#define SCENE "wreck:8"
#define STEPS 60
#define PATIENCE 60000000000U // ns

static uint64_t expected;

static int run_on_one_thread(void **state)
{
    (void)state;
    const cairn_world_def def = eager_world_def(1, (cairn_scheduler){0});
    cairn_world *world = world_with_scene(&def, SCENE);
    expected = digest_after(world, STEPS);
    cairn_world_destroy(world);
    return expected == 0;
}

static cairn_world *world_on(Host *host, uint32_t threads)
{
    const cairn_world_def def = eager_world_def(threads, host_scheduler(host));
    cairn_world *world = world_with_scene(&def, SCENE);
    assert_non_null(world);
    return world;
}

TEST(every_host_gives_the_one_thread_result)
{
    for (HostKind kind = 0; kind < HOST_KINDS; kind++) {
        Host *host = host_create(kind, 4);
        cairn_world *world = world_on(host, 4);
        for (uint32_t step = 0; step < STEPS; step++) {
            use_odd_float_mode(kind == HOST_FLOAT_MODE);
            const cairn_status status = cairn_world_step(world, STEP_TIME);
            assert_int_equal(float_mode_is_odd(), kind == HOST_FLOAT_MODE);
            use_odd_float_mode(false);
            assert_int_equal(status, CAIRN_OK);
            if (step % 7 == 0)
                host_catch_up(host);
        }
        assert_int_equal(world_digest(world), expected);
        assert_int_equal(host_calls(host) > 0, kind != HOST_OWN_POOL && kind != HOST_NEVER);
        cairn_world_destroy(world);
        host_destroy(host); // A late host makes its last calls here, after the world is gone.
    }
}

static uint32_t workers_of(uint32_t threads, uint32_t concurrency, uint32_t thread_limit)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = threads;
    def.scheduler.concurrency = concurrency;
    def.settings.thread_limit = thread_limit;
    cairn_world *world;
    cairn_stats stats = {0};
    assert_int_equal(cairn_world_create(&def, &world), CAIRN_OK);
    assert_int_equal(cairn_world_get_stats(world, &stats), CAIRN_OK);
    assert_int_equal(stats.threads, threads);
    cairn_world_destroy(world);
    return stats.workers;
}

TEST(world_keeps_to_the_cores_unless_told_that_there_are_more)
{
    assert_int_equal(workers_of(CAIRN_MAX_THREADS, 0, 0), min_u32(system_cores(), CAIRN_MAX_THREADS));
    assert_int_equal(workers_of(9, 7, 0), 7);
    assert_int_equal(workers_of(5, 7, 0), 5);
    assert_int_equal(workers_of(9, 7, 3), 3);
}

static bool is_done(const cairn_world *world)
{
    bool done = false;
    assert_int_equal(cairn_world_is_step_done(world, &done), CAIRN_OK);
    return done;
}

TEST(step_that_does_not_block_gives_the_same_result_on_every_host)
{
    for (HostKind kind = 0; kind < HOST_KINDS; kind++) {
        Host *host = host_create(kind, 3);
        cairn_world *world = world_on(host, 3);
        for (uint32_t step = 0; step < STEPS; step++) {
            assert_int_equal(cairn_world_begin_step(world, STEP_TIME), CAIRN_OK);
            if (step % 3 == 0)
                assert_int_equal(cairn_world_help_step(world), CAIRN_OK);
            for (Spin spin = {0}; step % 3 == 1 && !is_done(world); spin_once(&spin)) {
                assert_true(spin.waited < PATIENCE);
                host_catch_up(host);
                if (kind == HOST_NEVER)
                    cairn_world_help_step(world);
            }
            assert_int_equal(cairn_world_finish_step(world), CAIRN_OK);
        }
        use_odd_float_mode(false);
        assert_int_equal(world_digest(world), expected);
        cairn_world_destroy(world);
        host_destroy(host);
    }
}

TEST(world_is_busy_from_begin_to_finish)
{
    Host *host = host_create(HOST_NEVER, 2);
    cairn_world *world = world_on(host, 2);
    cairn_stats stats;
    assert_true(is_done(world));
    assert_int_equal(cairn_world_finish_step(world), CAIRN_ERROR_INVALID);
    assert_int_equal(cairn_world_begin_step(world, -1), CAIRN_ERROR_OUT_OF_RANGE);

    assert_int_equal(cairn_world_begin_step(world, STEP_TIME), CAIRN_OK);
    assert_false(is_done(world));
    assert_int_equal(cairn_world_begin_step(world, STEP_TIME), CAIRN_ERROR_BUSY);
    assert_int_equal(cairn_world_step(world, STEP_TIME), CAIRN_ERROR_BUSY);
    assert_int_equal(cairn_world_help_step(world), CAIRN_OK);
    assert_true(is_done(world));
    assert_int_equal(cairn_world_get_stats(world, &stats), CAIRN_ERROR_BUSY);
    assert_int_equal(cairn_world_finish_step(world), CAIRN_OK);
    assert_int_equal(cairn_world_finish_step(world), CAIRN_ERROR_INVALID);
    assert_int_equal(cairn_world_help_step(world), CAIRN_OK);
    assert_int_equal(cairn_world_get_stats(world, &stats), CAIRN_OK);
    assert_int_equal(stats.steps, 1);

    assert_int_equal(cairn_world_is_step_done(world, NULL), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_world_is_step_done(NULL, &(bool){0}), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_world_begin_step(NULL, STEP_TIME), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_world_help_step(NULL), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_world_finish_step(NULL), CAIRN_ERROR_NULL);
    cairn_world_destroy(world);
    host_destroy(host);
}

TEST(world_can_be_destroyed_in_the_middle_of_a_step)
{
    for (HostKind kind = 0; kind < HOST_KINDS; kind++) {
        Host *host = host_create(kind, 3);
        cairn_world *world = world_on(host, 3);
        assert_int_equal(cairn_world_begin_step(world, STEP_TIME), CAIRN_OK);
        cairn_world_destroy(world);
        host_destroy(host);
    }
}

typedef struct Volunteers {
    cairn_world *world;
    uint32_t dismissed;
} Volunteers;

static void keep_helping(void *context)
{
    Volunteers *volunteers = context;
    for (; !atomic_load_acquire(&volunteers->dismissed); system_yield())
        cairn_world_help_step(volunteers->world);
}

TEST(threads_may_offer_help_at_any_time)
{
    Host *host = host_create(HOST_NEVER, 3);
    Volunteers volunteers = {world_on(host, 3), false};
    Thread threads[4]; // more than there are slots
    for (int i = 0; i < 4; i++)
        assert_true(thread_start(&threads[i], keep_helping, &volunteers));
    for (uint32_t step = 0; step < STEPS / 2; step++) {
        assert_int_equal(cairn_world_step(volunteers.world, STEP_TIME), CAIRN_OK);
        assert_int_equal(cairn_world_begin_step(volunteers.world, STEP_TIME), CAIRN_OK);
        assert_int_equal(cairn_world_finish_step(volunteers.world), CAIRN_OK);
    }
    atomic_store_release(&volunteers.dismissed, true);
    for (int i = 0; i < 4; i++)
        thread_join(&threads[i]);
    assert_int_equal(world_digest(volunteers.world), expected);
    cairn_world_destroy(volunteers.world);
    host_destroy(host);
}

TEST(worlds_step_at_once_on_a_shared_pool)
{
    enum { WORLDS = 3 };
    cairn_pool *pool;
    assert_int_equal(cairn_pool_create(3, &pool), CAIRN_OK);
    const cairn_world_def def = eager_world_def(4, cairn_pool_scheduler(pool));
    cairn_world *worlds[WORLDS];
    for (int i = 0; i < WORLDS; i++)
        worlds[i] = world_with_scene(&def, SCENE);
    for (uint32_t step = 0; step < STEPS; step++) {
        for (int i = 0; i < WORLDS; i++)
            assert_int_equal(cairn_world_begin_step(worlds[i], STEP_TIME), CAIRN_OK);
        for (int i = 0; i < WORLDS; i++)
            assert_int_equal(cairn_world_finish_step(worlds[i]), CAIRN_OK);
    }
    cairn_pool_destroy(pool); // It may go before its worlds, if they do not step again.
    for (int i = 0; i < WORLDS; i++) {
        assert_int_equal(world_digest(worlds[i]), expected);
        cairn_world_destroy(worlds[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_host_gives_the_one_thread_result),
        cmocka_unit_test(step_that_does_not_block_gives_the_same_result_on_every_host),
        cmocka_unit_test(world_keeps_to_the_cores_unless_told_that_there_are_more),
        cmocka_unit_test(world_is_busy_from_begin_to_finish),
        cmocka_unit_test(world_can_be_destroyed_in_the_middle_of_a_step),
        cmocka_unit_test(threads_may_offer_help_at_any_time),
        cmocka_unit_test(worlds_step_at_once_on_a_shared_pool),
    };
    return cmocka_run_group_tests(tests, run_on_one_thread, NULL);
}
