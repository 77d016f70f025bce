// Scenes in which other engines' threads have gone wrong: results that differ, pools that stall, worlds that collide.
#include "jobs/spin.h"
#include "tests/check.h"
#include "tests/hosts/hosts.h"
#include "tests/hosts/worlds.h"

#define ALL_EVENTS (CAIRN_BODY_CONTACT_EVENTS | CAIRN_BODY_HIT_EVENTS | CAIRN_BODY_SLEEP_EVENTS)
#define MAX_STEPS 120

#ifdef JOBS_THREAD_SANITIZER // which is some twenty times slower, and needs only a few steps to see a race
#define LONG_RUN(steps) ((steps) / 10)
#else
#define LONG_RUN(steps) (steps)
#endif

static cairn_shape make_box(cairn_world *world, float x, float y, float z)
{
    cairn_shape shape;
    assert_int_equal(cairn_shape_box(world, (cairn_vec3){x, y, z}, &shape), CAIRN_OK);
    return shape;
}

static cairn_body add_body(cairn_world *world, cairn_shape shape, cairn_body_type type, cairn_position position)
{
    cairn_body_def def = cairn_body_defaults(shape);
    def.type = type;
    def.position = position;
    def.flags = ALL_EVENTS;
    cairn_body body;
    assert_int_equal(cairn_body_create(world, &def, &body), CAIRN_OK);
    return body;
}

static cairn_world *world_with_ground(const cairn_world_def *def)
{
    cairn_world *world;
    assert_int_equal(cairn_world_create(def, &world), CAIRN_OK);
    add_body(world, make_box(world, 100, 1, 100), CAIRN_BODY_STATIC, (cairn_position){0, -1, 0});
    return world;
}

// A chain lies asleep beside the columns, under a falling cube. Returns its far end.
static cairn_body add_sleeping_chain(cairn_world *world)
{
    const cairn_shape shape = make_box(world, 0.2f, 0.1f, 0.1f);
    cairn_body last = {0};
    for (int i = 0; i < 12; i++) {
        const cairn_body link = add_body(world, shape, CAIRN_BODY_DYNAMIC, (cairn_position){0.5 * i, 0.1, -5});
        if (i > 0) {
            const cairn_position pivot = {0.5 * i - 0.25, 0.1, -5};
            cairn_joint_def joint;
            assert_int_equal(cairn_joint_def_ball(world, last, link, pivot, (cairn_vec3){1, 0, 0}, &joint), CAIRN_OK);
            assert_int_equal(cairn_joint_create(world, &joint, NULL), CAIRN_OK);
        }
        last = link;
    }
    assert_int_equal(cairn_body_set_asleep(world, last, true), CAIRN_OK);
    add_body(world, make_box(world, 0.3f, 0.3f, 0.3f), CAIRN_BODY_DYNAMIC, (cairn_position){0.1, 0.6, -5});
    return last;
}

static uint64_t delay_job(void *context, const char *name)
{
    (void)name;
    delay_at_random(atomic_add_relaxed(context, 1));
    return 0;
}

static void end_job(void *context, uint64_t token)
{
    (void)context;
    (void)token;
}

static bool is_asleep(const cairn_world *world, cairn_body body)
{
    cairn_body_state state;
    assert_int_equal(cairn_body_get_state(world, body, &state), CAIRN_OK);
    return state.asleep;
}

static void run_columns(uint32_t cubes, uint32_t threads, uint32_t steps, uint64_t *digests)
{
    Host *host = host_create(threads % 2 ? HOST_JITTERY : HOST_THREADS, threads);
    const cairn_world_def def = eager_world_def(threads, host_scheduler(host));
    cairn_world *world = world_with_ground(&def);
    const cairn_shape cube = make_box(world, 0.5f, 0.5f, 0.5f);
    for (uint32_t i = 0; i < cubes; i++) {
        const uint32_t level = i % 10, column = i / 10 % 20, row = i / 200;
        add_body(world, cube, CAIRN_BODY_DYNAMIC, (cairn_position){1.5 * column, 0.5 + 1.02 * level, 1.5 * row});
    }
    const cairn_body chain_end = add_sleeping_chain(world);
    assert_true(is_asleep(world, chain_end));

    uint32_t jobs = 0;
    assert_int_equal(cairn_world_set_zone_hooks(world, &(cairn_zone_hooks){delay_job, end_job, &jobs}), CAIRN_OK);
    bool chain_woke = false;
    for (uint32_t step = 0; step < steps; step++) {
        digests[step] = digest_after(world, 1);
        assert_int_not_equal(digests[step], 0);
        chain_woke = chain_woke || !is_asleep(world, chain_end);
    }
    assert_true(chain_woke);
    cairn_world_destroy(world);
    host_destroy(host);
}

TEST(state_and_events_are_the_same_at_every_step_on_any_number_of_threads)
{
    static const uint32_t cube_counts[] = {20, 40, LONG_RUN(4000)}, thread_counts[] = {2, 3, 8, 32};
    for (size_t scene = 0; scene < 3; scene++) {
        const uint32_t steps = scene < 2 ? MAX_STEPS : 30;
        uint64_t expected[MAX_STEPS], digests[MAX_STEPS];
        run_columns(cube_counts[scene], 1, steps, expected);
        for (size_t i = 0; i < 4; i++) {
            run_columns(cube_counts[scene], thread_counts[i], steps, digests);
            assert_memory_equal(digests, expected, steps * sizeof *digests);
        }
    }
}

typedef struct CoinPusher {
    cairn_world *world;
    cairn_body bar;
    uint32_t steps, finished;
    uint64_t digest;
} CoinPusher;

static CoinPusher make_coin_pusher(uint32_t threads, cairn_scheduler scheduler, uint32_t steps)
{
    enum { SIDES = 6 };
    static const float ring[SIDES][2] = {{1, 0},  {0.5f, 0.866f},   {-0.5f, 0.866f},
                                         {-1, 0}, {-0.5f, -0.866f}, {0.5f, -0.866f}};
    cairn_vec3 corners[2 * SIDES];
    for (int i = 0; i < 2 * SIDES; i++)
        corners[i] = (cairn_vec3){0.012f * ring[i / 2][0], i % 2 ? 0.001f : -0.001f, 0.012f * ring[i / 2][1]};

    const cairn_world_def def = eager_world_def(threads, scheduler);
    CoinPusher pusher = {.world = world_with_ground(&def), .steps = steps};
    cairn_shape coin;
    const cairn_hull_def hull = cairn_hull_defaults(corners, 2 * SIDES);
    assert_int_equal(cairn_shape_hull(pusher.world, &hull, &coin), CAIRN_OK);
    for (int i = 0; i < 2000; i++) {
        const int across = i % 20, along = i / 20;
        add_body(pusher.world, coin, CAIRN_BODY_DYNAMIC,
                 (cairn_position){0.06 * along, 0.001, 0.06 * across + 0.007 * (along % 3)});
    }
    pusher.bar = add_body(pusher.world, make_box(pusher.world, 0.02f, 0.02f, 0.3f), CAIRN_BODY_KINEMATIC,
                          (cairn_position){-0.04, 0.02, 0.6});
    assert_int_equal(cairn_body_set_velocity(pusher.world, pusher.bar, (cairn_vec3){0.02f, 0, 0}, (cairn_vec3){0}),
                     CAIRN_OK);
    return pusher;
}

static void push_coins(void *argument)
{
    CoinPusher *pusher = argument;
    pusher->digest = digest_after(pusher->world, pusher->steps);
    atomic_store_release(&pusher->finished, true);
}

TEST(step_inside_a_job_of_a_crowded_pool_always_finishes)
{
    const uint32_t steps = LONG_RUN(2000);
    CoinPusher alone = make_coin_pusher(1, (cairn_scheduler){0}, steps);
    push_coins(&alone);
    assert_int_not_equal(alone.digest, 0);
    cairn_world_destroy(alone.world);

    // On one thread, the step's own requests queue up behind it.
    for (uint32_t pool_threads = 1; pool_threads <= 32; pool_threads += 31) {
        cairn_pool *pool;
        assert_int_equal(cairn_pool_create(pool_threads, &pool), CAIRN_OK);
        const cairn_scheduler scheduler = cairn_pool_scheduler(pool);
        CoinPusher crowded = make_coin_pusher(32, scheduler, steps);
        assert_int_equal(scheduler.request(scheduler.context, push_coins, &crowded, 1), 1);
        for (Spin spin = {0}; !atomic_load_acquire(&crowded.finished);)
            spin_once(&spin);
        assert_int_equal(crowded.digest, alone.digest);
        cairn_world_destroy(crowded.world);
        cairn_pool_destroy(pool);
    }
}

#define CHURNERS 8
#define WORLDS_EACH 125

typedef struct Churner {
    uint32_t *arrived;
    cairn_scheduler shared_pool;
    uint64_t expected;
    uint32_t wrong;
} Churner;

static cairn_world *small_world(const Churner *churner, uint32_t index)
{
    const cairn_world_def def = index % 25 == 0  ? eager_world_def(2, (cairn_scheduler){0})
                                : index % 5 == 0 ? eager_world_def(3, churner->shared_pool)
                                                 : eager_world_def(1, (cairn_scheduler){0});
    return world_with_scene(&def, "wall:3");
}

// Each thread fills its share of the thousand worlds, waits for the others, then steps and replaces them one by one.
static void churn_worlds(void *context)
{
    Churner *churner = context;
    cairn_world *worlds[WORLDS_EACH];
    for (uint32_t i = 0; i < WORLDS_EACH; i++)
        worlds[i] = small_world(churner, i);
    atomic_add_relaxed(churner->arrived, 1);
    for (Spin spin = {0}; atomic_load_relaxed(churner->arrived) < CHURNERS;)
        spin_once(&spin);
    for (uint32_t turn = 0; turn < WORLDS_EACH + 25; turn++) {
        const uint32_t i = turn % WORLDS_EACH;
        churner->wrong += digest_after(worlds[i], 5) != churner->expected;
        cairn_world_destroy(worlds[i]);
        worlds[i] = turn < 25 ? small_world(churner, i) : NULL;
    }
}

TEST(thousand_worlds_on_eight_threads_share_nothing)
{
    cairn_pool *pool;
    assert_int_equal(cairn_pool_create(2, &pool), CAIRN_OK);
    uint32_t arrived = 0;
    Churner first = {&arrived, cairn_pool_scheduler(pool), 0, 0};
    cairn_world *world = small_world(&first, 1);
    first.expected = digest_after(world, 5);
    assert_int_not_equal(first.expected, 0);
    cairn_world_destroy(world);

    Churner churners[CHURNERS];
    Thread threads[CHURNERS];
    for (int i = 0; i < CHURNERS; i++) {
        churners[i] = first;
        assert_true(thread_start(&threads[i], churn_worlds, &churners[i]));
    }
    for (int i = 0; i < CHURNERS; i++)
        thread_join(&threads[i]);
    for (int i = 0; i < CHURNERS; i++)
        assert_int_equal(churners[i].wrong, 0);
    cairn_pool_destroy(pool);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(state_and_events_are_the_same_at_every_step_on_any_number_of_threads),
        cmocka_unit_test(step_inside_a_job_of_a_crowded_pool_always_finishes),
        cmocka_unit_test(thousand_worlds_on_eight_threads_share_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
