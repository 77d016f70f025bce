// The clock, poses within a step, and the snapshot that another thread reads.
#include "jobs/atomic.h"
#include "jobs/system.h"
#include "tests/state/playground.h"

#include <math.h>
#include <stdlib.h>

TEST(the_clock_neither_gains_nor_loses_time)
{
    cairn_clock clock = cairn_clock_defaults();
    uint64_t seed = 1;
    double elapsed = 0, stepped = 0;
    for (int frame = 0; frame < 10000; frame++) {
        const double seconds = random_between(&seed, 0, frame % 100 ? 0.05f : 1);
        uint32_t steps;
        assert_int_equal(cairn_clock_advance(&clock, seconds, &steps), CAIRN_OK);
        assert_in_range(steps, 0, 4);
        assert_between(clock.blend, 0, 1);
        elapsed += seconds;
        stepped += steps * (double)clock.dt;
        assert_near(stepped + clock.dropped + clock.blend * clock.dt, elapsed, 1e-6);
    }
    assert_above(clock.dropped, 10);
}

TEST(frames_at_the_rate_of_the_steps_take_one_each)
{
    cairn_clock clock = cairn_clock_defaults();
    uint32_t steps;
    for (int frame = 0; frame < 100000; frame++) {
        cairn_clock_advance(&clock, 1.0 / 60, &steps);
        assert_int_equal(steps, 1);
    }
    assert_int_equal(cairn_clock_advance(&clock, NAN, &steps), CAIRN_ERROR_NOT_FINITE);
    assert_int_equal(cairn_clock_advance(&clock, -1, &steps), CAIRN_ERROR_OUT_OF_RANGE);
    assert_int_equal(cairn_clock_advance(NULL, 1, &steps), CAIRN_ERROR_NULL);
    clock.dt = 0;
    assert_int_equal(cairn_clock_advance(&clock, 1, &steps), CAIRN_ERROR_OUT_OF_RANGE);
}

TEST(a_blended_pose_lies_on_the_path_of_the_last_step)
{
    cairn_world_def world_def = tagged_defaults();
    world_def.settings.gravity.y = 0;
    cairn_world *world = new_world(world_def);
    const cairn_mass mass = {1, {1, 0, 0}, {1, 1, 1}, {0, 0, 0, 1}};
    cairn_body_def def = cairn_body_defaults((cairn_shape){0, 0});
    def.mass_properties = &mass;
    def.position.x = 5e5;
    def.velocity.z = 6;
    def.angular_velocity.z = 30;
    cairn_body body;
    assert_ok(world, cairn_body_create(world, &def, &body));
    assert_ok(world, cairn_world_step(world, DT));
    for (int quarter = 0; quarter <= 4; quarter++) {
        const double angle = 0.5 * quarter / 4;
        cairn_pose pose;
        assert_ok(world, cairn_body_get_blended_pose(world, body, (float)quarter / 4, &pose));
        assert_near(pose.position.x, 5e5 + 1 - cos(angle), 1e-5);
        assert_near(pose.position.y, -sin(angle), 1e-5);
        assert_near(pose.position.z, 0.1 * quarter / 4, 1e-5);
        assert_near(pose.rotation.z, sin(angle / 2), 1e-5);
    }
    assert_int_equal(cairn_body_get_blended_pose(world, body, 2, &(cairn_pose){0}), CAIRN_ERROR_OUT_OF_RANGE);
    cairn_world_destroy(world);
}

static void assert_snapshot_is_current(cairn_world *world)
{
    cairn_snapshot snapshot;
    cairn_stats stats;
    assert_ok(world, cairn_world_acquire_snapshot(world, &snapshot));
    cairn_world_get_stats(world, &stats);
    assert_int_equal(snapshot.steps, stats.steps);
    for (uint32_t i = 0; i < snapshot.count; i++) {
        const cairn_snapshot_body *seen = &snapshot.bodies[i];
        if (!seen->body.stamp)
            continue;
        cairn_pose pose;
        cairn_body_info info;
        assert_ok(world, cairn_body_get_blended_pose(world, seen->body, 0.3f, &pose));
        assert_ok(world, cairn_body_get_info(world, seen->body, &info));
        const cairn_pose drawn = cairn_snapshot_blend(seen, 0.3f);
        assert_memory_equal(&drawn, &pose, sizeof pose);
        assert_true(seen->body.index == i && seen->user_data == info.user_data &&
                    seen->shape.stamp == info.shape.stamp && seen->flags == info.flags);
        stats.bodies--;
    }
    assert_int_equal(stats.bodies, 0);
}

TEST(a_snapshot_follows_edits_restores_and_loads)
{
    cairn_world_def def = tagged_defaults();
    def.settings.sleep_time = 0.05f;
    def.settings.sleep_speed = 1;
    cairn_world *world = new_world(def);
    assert_snapshot_is_current(world);
    const Playground ground = playground_create(world, 100);
    const Bytes file = save_world(world);
    Bytes checkpoint = {0};
    for (int step = 0; step < 300; step++) {
        playground_play(&ground, step, 1);
        if (step % 20 == 5)
            update_checkpoint(world, &checkpoint);
        if (step % 20 == 12)
            assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
        if (step == 200)
            assert_ok(world, cairn_world_load(world, file.data, file.size));
        assert_ok(world, cairn_world_publish_snapshot(world));
        if (step % 7 < 4)
            assert_snapshot_is_current(world);
    }
    free(file.data);
    free(checkpoint.data);
    cairn_world_destroy(world);
}

#ifndef SYSTEM_HAS_NO_THREADS
enum { RACE_STEPS = 400 };

typedef struct Renderer {
    cairn_world *world;
    uint32_t seen; // atomic: the step of its latest snapshot
    uint32_t torn;
} Renderer;

// Body i was made before step i + 1, and all go at 1 m a step, so every pose tells the step that it is from.
static void render(void *context)
{
    Renderer *renderer = context;
    cairn_snapshot snapshot = {0};
    while (snapshot.steps < RACE_STEPS) {
        const uint64_t earlier = snapshot.steps;
        cairn_world_acquire_snapshot(renderer->world, &snapshot);
        renderer->torn += snapshot.steps < earlier || snapshot.count != snapshot.steps;
        for (uint32_t i = 0; i < snapshot.count; i++)
            renderer->torn += fabs(snapshot.bodies[i].pose.position.x - (double)(snapshot.steps - i)) > 0.1;
        atomic_store_relaxed(&renderer->seen, (uint32_t)snapshot.steps);
        system_yield();
    }
}

TEST(a_render_thread_sees_whole_steps_in_order_while_the_world_grows)
{
    cairn_world_def world_def = tagged_defaults();
    world_def.settings.gravity.y = 0;
    Renderer renderer = {new_world(world_def), 0, 0};
    Thread thread;
    assert_true(thread_start(&thread, render, &renderer));
    cairn_body_def def = cairn_body_defaults((cairn_shape){0, 0});
    def.velocity.x = 60;
    for (uint32_t step = 1; step <= RACE_STEPS; step++) {
        assert_ok(renderer.world, cairn_body_create(renderer.world, &def, NULL));
        assert_ok(renderer.world, cairn_world_step(renderer.world, DT));
        assert_ok(renderer.world, cairn_world_publish_snapshot(renderer.world));
        while (atomic_load_relaxed(&renderer.seen) + 5 < step)
            system_yield();
    }
    thread_join(&thread);
    assert_int_equal(renderer.torn, 0);
    cairn_world_destroy(renderer.world);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clock_neither_gains_nor_loses_time),
        cmocka_unit_test(frames_at_the_rate_of_the_steps_take_one_each),
        cmocka_unit_test(a_blended_pose_lies_on_the_path_of_the_last_step),
        cmocka_unit_test(a_snapshot_follows_edits_restores_and_loads),
#ifndef SYSTEM_HAS_NO_THREADS
        cmocka_unit_test(a_render_thread_sees_whole_steps_in_order_while_the_world_grows),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
