// Heaps come to rest: no contact keeps a body rocking, so the whole island can sleep.
#include "runtime/tools/scenes/scene.h"
#include "tests/check.h"

#include <stdlib.h>

#define OK(call) assert_int_equal(call, CAIRN_OK)

static void check_falls_asleep(const char *name)
{
    Scene scene;
    char error[SCENE_ERROR_SIZE];
    assert_true(scene_build(name, &scene, error));
    const cairn_world_def def = cairn_world_defaults();
    cairn_world *world = NULL;
    OK(cairn_world_create(&def, &world));
    cairn_body *bodies = malloc(sizeof *bodies * scene.body_count);
    OK(scene_add_to_world(&scene, world, 0, bodies));
    for (int i = 0; i < 600; i++)
        OK(cairn_world_step(world, 1.0f / 60));
    cairn_stats stats;
    OK(cairn_world_get_stats(world, &stats));
    assert_int_equal(stats.awake_bodies, 0);
    cairn_island heap;
    OK(cairn_body_get_island(world, bodies[scene.body_count / 2], &heap));
    assert_above(heap.bodies, 100);
    assert_below(heap.deepest_overlap, 0.02);
    free(bodies);
    cairn_world_destroy(world);
    scene_free(&scene);
}

TEST(drums_poured_into_a_bin_sleep_within_ten_seconds)
{
    check_falls_asleep("drums");
}

TEST(tables_poured_into_a_bin_sleep_within_ten_seconds)
{
    check_falls_asleep("furniture");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drums_poured_into_a_bin_sleep_within_ten_seconds),
        cmocka_unit_test(tables_poured_into_a_bin_sleep_within_ten_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
