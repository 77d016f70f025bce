// A world under an allocator that refuses, and over a long life.
#include "tests/miser.h"
#include "tests/state/playground.h"

#include <stdlib.h>

// Returns a digest of every step.
static uint64_t run_script(Miser *miser)
{
    cairn_world_def def = tagged_defaults();
    def.allocator = (cairn_allocator){miser_allocate, miser_release, miser};
    def.settings.broadphase = CAIRN_BROADPHASE_SWEEP; // which keeps the trees too
    cairn_world *world;
    const cairn_status created = cairn_world_create(&def, &world);
    if (created != CAIRN_OK) {
        assert_int_equal(created, CAIRN_ERROR_OUT_OF_MEMORY);
        world = new_world(def);
    }
    Playground ground = playground_create(world, 20);
    ground.population = 200;
    Bytes checkpoint = {0};
    uint64_t digest = 0;
    for (int step = 0; step < 24; step++) {
        playground_play(&ground, step, step < 16 ? 30 : 0);
        digest = digest * 31 + digest_of(world);
        if (step % 8 == 1) {
            update_checkpoint(world, &checkpoint);
            PERSIST(world, cairn_world_publish_snapshot(world));
        }
        if (step == 12)
            assert_ok(world, cairn_world_restore(world, checkpoint.data, checkpoint.size));
        if (step == 20) {
            const Bytes file = save_world(world);
            PERSIST(world, cairn_world_load(world, file.data, file.size));
            free(file.data);
        }
    }
    PERSIST(world, cairn_world_validate(world));
    free(checkpoint.data);
    cairn_world_destroy(world);
    assert_int_equal(miser->heap.used, 0);
    return digest;
}

TEST(each_refused_allocation_gives_an_error_no_leak_and_the_same_run)
{
    Miser generous = {heap_of_c_library(), 0};
    const uint64_t expected = run_script(&generous);
    assert_above((double)-generous.countdown, 100);
    for (int64_t victim = 1; victim <= -generous.countdown; victim++) {
        Miser miser = {heap_of_c_library(), victim};
        assert_int_equal(run_script(&miser), expected);
        assert_true(miser.countdown <= 0);
    }
}

TEST(a_long_life_of_creating_and_destroying_keeps_memory_flat_and_the_world_valid)
{
    const Playground ground = playground_create(new_world(tagged_defaults()), 100);
    cairn_world *world = ground.world;
    cairn_memory early = {0}, late;
    for (int step = 0; step < SOAK_STEPS; step++) {
        playground_play(&ground, step, 3);
        if (step % 10 == 0)
            assert_ok(world, cairn_world_validate(world));
        if (step == 1000)
            cairn_world_get_memory(world, &early);
    }
    // An array may still double once, when chance brings more contacts than ever before.
    cairn_world_get_memory(world, &late);
    assert_below((double)late.used_bytes, 2.0 * (double)early.used_bytes);
    print_message("%.0f bytes after 1000 steps, %.0f after %d\n", (double)early.used_bytes, (double)late.used_bytes,
                  SOAK_STEPS);
    cairn_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_refused_allocation_gives_an_error_no_leak_and_the_same_run),
        cmocka_unit_test(a_long_life_of_creating_and_destroying_keeps_memory_flat_and_the_world_valid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
