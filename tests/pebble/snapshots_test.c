// Handing poses to a render thread.
#include <pthread.h>
#include <stdatomic.h>

#include "tests/pebble/scene.h"

enum { RUNNERS = 64 };
static atomic_bool finished;

static void start_runners(void)
{
    pebble_world_def def = roomy();
    def.snapshots = 1;
    def.gravity = V(0, 0);
    assert_int_equal(pebble_init(world, sizeof block, &def), PEBBLE_OK);
    for (int i = 0; i < RUNNERS; i++)
        body(PEBBLE_PARTICLE, 1, (State){.y = i, .vx = 6});
}

TEST(a_held_snapshot_does_not_change)
{
    start_runners();
    assert_int_equal(pebble_snapshot_publish(world), PEBBLE_OK);
    const pebble_pose *held = pebble_snapshot_acquire(world);
    run(11);
    assert_int_equal(pebble_snapshot_publish(world), PEBBLE_OK);
    assert_int_equal(pebble_snapshot_publish(world), PEBBLE_BUSY);
    assert_near(held[5].x, 0, 0);
    assert_near(held[5].y, 5, 0);
    pebble_snapshot_release(world);
    assert_int_equal(pebble_snapshot_publish(world), PEBBLE_OK);
    assert_near(pebble_snapshot_acquire(world)[5].x, 1, 0.001);
}

static void *render(void *faults)
{
    pebble_num newest = -1;
    while (!atomic_load(&finished)) {
        const pebble_pose *poses = pebble_snapshot_acquire(world);
        for (int i = 0; i < RUNNERS; i++)
            *(int *)faults += poses[i].x != poses[0].x || poses[i].x < newest;
        newest = poses[0].x;
        pebble_snapshot_release(world);
    }
    return NULL;
}

TEST(a_render_thread_sees_whole_steps_in_order)
{
    int faults = 0;
    pthread_t renderer;
    start_runners();
    assert_int_equal(pthread_create(&renderer, NULL, render, &faults), 0);
    for (int i = 0; i < 30000; i++) {
        run(1);
        pebble_snapshot_publish(world);
    }
    atomic_store(&finished, 1);
    pthread_join(renderer, NULL);
    assert_int_equal(faults, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_held_snapshot_does_not_change),
        cmocka_unit_test(a_render_thread_sees_whole_steps_in_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
