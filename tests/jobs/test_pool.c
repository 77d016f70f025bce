// The deque and the pool, under contention.
#define _POSIX_C_SOURCE 200809L
#include "jobs/deque.h"
#include "jobs/spin.h"
#include "tests/check.h"
#include "tests/hosts/hosts.h"

#include <time.h>

#define ITEMS 200000
#define THIEVES 3
#define PATIENCE 20000000000U // ns after which a wake-up is taken to be lost

TEST(deque_gives_its_owner_the_newest_and_a_thief_the_oldest)
{
    Deque deque = {.top = UINT32_MAX - 5, .bottom = UINT32_MAX - 5}; // so that the indices wrap
    for (uint64_t i = 0; i < DEQUE_CAPACITY; i++)
        assert_true(deque_push(&deque, i));
    assert_false(deque_push(&deque, 0));
    uint64_t item = 0;
    for (uint64_t i = 0; i < DEQUE_CAPACITY / 2; i++) {
        assert_true(deque_steal(&deque, &item));
        assert_int_equal(item, i);
        assert_true(deque_pop(&deque, &item));
        assert_int_equal(item, DEQUE_CAPACITY - 1 - i);
    }
    assert_false(deque_pop(&deque, &item));
    assert_false(deque_steal(&deque, &item));
}

typedef struct Contest {
    Deque deque;
    uint32_t over;
    uint32_t times_taken[ITEMS];
} Contest;

static void steal_until_over(void *context)
{
    Contest *contest = context;
    for (uint64_t item, tries = 1; !atomic_load_acquire(&contest->over); tries++) {
        if (deque_steal(&contest->deque, &item))
            atomic_add_relaxed(&contest->times_taken[item], 1);
        else if (tries % 1024 == 0)
            system_yield();
    }
}

TEST(every_item_of_a_contested_deque_is_taken_once)
{
    static Contest contest;
    Thread thieves[THIEVES];
    for (int i = 0; i < THIEVES; i++)
        assert_true(thread_start(&thieves[i], steal_until_over, &contest));
    uint64_t seed = 1, item;
    for (uint64_t pushed = 0; pushed < ITEMS || !deque_looks_empty(&contest.deque);) {
        if (pushed < ITEMS && random_bits(&seed) % 2)
            pushed += deque_push(&contest.deque, pushed);
        else if (deque_pop(&contest.deque, &item))
            atomic_add_relaxed(&contest.times_taken[item], 1);
    }
    atomic_store_release(&contest.over, true);
    for (int i = 0; i < THIEVES; i++)
        thread_join(&thieves[i]);
    for (uint32_t i = 0; i < ITEMS; i++)
        assert_int_equal(contest.times_taken[i], 1);
}

static void count_call(void *argument)
{
    atomic_add_ordered(argument, 1);
}

static void await_count(const uint32_t *calls, uint32_t expected)
{
    for (Spin spin = {0}; atomic_load_acquire(calls) < expected; spin_once(&spin))
        assert_true(spin.waited < PATIENCE);
}

// Requests come at every delay around the moment when the thread parks.
TEST(no_wake_up_is_lost)
{
    cairn_pool *pool;
    assert_int_equal(cairn_pool_create(1, &pool), CAIRN_OK);
    const cairn_scheduler scheduler = cairn_pool_scheduler(pool);
    uint32_t calls = 0;
    uint64_t seed = 2;
    for (uint32_t round = 1; round <= 1000; round++) {
        assert_int_equal(scheduler.request(scheduler.context, count_call, &calls, 1), 1);
        await_count(&calls, round);
        for (const uint64_t until = system_now() + 90000 + random_bits(&seed) % 30000; system_now() < until;)
            spin_pause();
    }
    cairn_pool_destroy(pool);
}

static void wait_for_release(void *argument)
{
    for (Spin spin = {0}; !atomic_load_acquire(argument);)
        spin_once(&spin);
}

TEST(full_pool_declines_and_still_makes_every_call_that_it_took)
{
    cairn_pool *pool;
    assert_int_equal(cairn_pool_create(1, &pool), CAIRN_OK);
    const cairn_scheduler scheduler = cairn_pool_scheduler(pool);
    uint32_t released = false, calls = 0, taken = 0;
    assert_int_equal(scheduler.request(scheduler.context, wait_for_release, &released, 1), 1);
    for (uint32_t i = 0; i < 10000; i++)
        taken += scheduler.request(scheduler.context, count_call, &calls, 1);
    assert_in_range(taken, 1, 9999);
    atomic_store_release(&released, true);
    cairn_pool_destroy(pool);
    assert_int_equal(calls, taken);
}

static double process_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// One thread that spun would use a hundred times the bound; a busy machine can only lower what is used.
TEST(idle_threads_use_no_cpu)
{
    cairn_pool *pool;
    assert_int_equal(cairn_pool_create(8, &pool), CAIRN_OK);
    const cairn_scheduler scheduler = cairn_pool_scheduler(pool);
    uint32_t calls = 0;
    await_count(&calls, scheduler.request(scheduler.context, count_call, &calls, 8));
    double least = 1;
    for (int i = 0; i < 50 && least >= 0.001; i++) {
        const double before = process_seconds();
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
        least = process_seconds() - before;
    }
    assert_below(least, 0.001);
    cairn_pool_destroy(pool);
}

TEST(pool_refuses_bad_arguments)
{
    cairn_pool *pool;
    assert_int_equal(cairn_pool_create(1, NULL), CAIRN_ERROR_NULL);
    assert_int_equal(cairn_pool_create(CAIRN_MAX_THREADS + 1, &pool), CAIRN_ERROR_OUT_OF_RANGE);
    assert_null(pool);
    assert_null(cairn_pool_scheduler(NULL).request);
    cairn_pool_destroy(NULL);

    assert_int_equal(cairn_pool_create(0, &pool), CAIRN_OK);
    const cairn_scheduler scheduler = cairn_pool_scheduler(pool);
    assert_int_equal(scheduler.request(scheduler.context, count_call, NULL, 4), 0);
    cairn_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deque_gives_its_owner_the_newest_and_a_thief_the_oldest),
        cmocka_unit_test(every_item_of_a_contested_deque_is_taken_once),
        cmocka_unit_test(no_wake_up_is_lost),
        cmocka_unit_test(full_pool_declines_and_still_makes_every_call_that_it_took),
        cmocka_unit_test(idle_threads_use_no_cpu),
        cmocka_unit_test(pool_refuses_bad_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
