// One result for every thread count, width, threshold and pair finder; and no allocation once a scene is steady.
#include "runtime/tools/scenes/scene.h"
#include "tests/world/rig.h"

static cairn_world *world_with(const char *spec, cairn_world_def def, uint32_t flags)
{
    Scene scene;
    char error[SCENE_ERROR_SIZE];
    assert_true(scene_build(spec, &scene, error));
    def.tag = 1;
    cairn_world *world = world_of(def);
    cairn_stats stats;
    OK(cairn_world_get_stats(world, &stats));
    assert_int_equal(stats.workers, def.threads);
    OK(scene_add_to_world(&scene, world, flags, NULL));
    scene_free(&scene);
    return world;
}

static uint64_t mix(uint64_t hash, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001B3U;
    return hash;
}

// Of the state at the end, and of every byte of every event on the way.
static uint64_t history_of(const char *spec, cairn_world_def def, uint32_t flags, int steps)
{
    cairn_world *world = world_with(spec, def, flags);
    uint64_t hash = 0;
    for (int step = 0; step < steps; step++) {
        run(world, 1);
        cairn_events events;
        OK(cairn_world_get_events(world, &events));
        hash = mix(hash, events.events, events.event_count * sizeof *events.events);
        hash = mix(hash, events.hits, events.hit_count * sizeof *events.hits);
    }
    hash ^= hash_of(world);
    cairn_world_destroy(world);
    return hash;
}

static void expect_one_history(const char *spec, uint32_t flags, int steps)
{
    const uint64_t expected = history_of(spec, cairn_world_defaults(), flags, steps);
    for (cairn_simd simd = CAIRN_SIMD_SCALAR; simd <= CAIRN_SIMD_NEON; simd++) {
        cairn_world_def def = cairn_world_defaults();
        def.settings.simd = simd;
        if (cairn_simd_available(simd))
            assert_true(history_of(spec, def, flags, steps) == expected);
    }
    const uint32_t threads[] = {2, 3, 8, 32};
    for (uint32_t i = 0; i < 4; i++) {
        cairn_world_def def = cairn_world_defaults();
        def.threads = def.scheduler.concurrency = threads[i];
        def.settings.broadphase = i == 1 ? CAIRN_BROADPHASE_SWEEP : CAIRN_BROADPHASE_TREE;
        def.settings.serial_below = i == 3 ? 400 : 0;
        def.settings.serial_below_moved = def.settings.serial_below_pairs = def.settings.serial_below_constraints =
            40 * i;
        def.capacity = (cairn_capacity){.pairs = 5000 * i, .contacts = 3000 * i};
        assert_true(history_of(spec, def, flags, steps) == expected);
    }
}

TEST(demolition_is_the_same_however_it_is_scheduled)
{
    expect_one_history("wreck:12", 0, 300);
}

TEST(events_are_the_same_however_they_are_scheduled)
{
    expect_one_history("wreck:8",
                       CAIRN_BODY_CONTACT_EVENTS | CAIRN_BODY_HIT_EVENTS | CAIRN_BODY_SLEEP_EVENTS | CAIRN_BODY_BULLET,
                       200);
}

TEST(heaps_are_the_same_however_they_are_scheduled)
{
    expect_one_history("spheres:400", 0, 120);
    expect_one_history("debris:200", 0, 150);
}

TEST(steady_step_allocates_nothing)
{
    const char *specs[] = {"wreck:12", "village:3", "spheres:400", "debris:200"};
    for (int i = 0; i < 4; i++) {
        cairn_world *world = world_with(specs[i], restless_def(), 0);
        cairn_memory before, after;
        run(world, i == 3 ? 600 : 300); // debris rolls down its bowl for longer, and gains contacts as it piles up
        OK(cairn_world_get_memory(world, &before));
        run(world, 300);
        OK(cairn_world_get_memory(world, &after));
        assert_int_equal(after.allocations, before.allocations);
        cairn_world_destroy(world);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(demolition_is_the_same_however_it_is_scheduled),
        cmocka_unit_test(events_are_the_same_however_they_are_scheduled),
        cmocka_unit_test(heaps_are_the_same_however_they_are_scheduled),
        cmocka_unit_test(steady_step_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
