// Where a second thread starts to pay, and what sleeping and static bodies cost those that are awake.
#include "bench/harness/bench.h"
#include "runtime/tools/scenes/scene.h"

#include <stdio.h>

static void time_steps(Bench *bench, cairn_world *world)
{
    for (int i = 0; i < 100; i++)
        cairn_world_step(world, 1.0f / 60);
    while (bench_running(bench))
        if (cairn_world_step(world, 1.0f / 60) != CAIRN_OK)
            bench_fail(bench, cairn_world_error(world));
    cairn_stats stats = {0};
    cairn_world_get_stats(world, &stats);
    bench_counter(bench, "awake", stats.awake_bodies);
    bench_counter(bench, "contacts", stats.contacts);
}

// The argument is the scene's size times ten, plus the threads. Every threshold is off.
static void cross_over(Bench *bench, const char *name)
{
    char spec[32], error[SCENE_ERROR_SIZE];
    (void)snprintf(spec, sizeof spec, "%s:%d", name, (int)(bench_argument(bench) / 10));
    cairn_world_def def = cairn_world_defaults();
    def.threads = (uint32_t)(bench_argument(bench) % 10);
    def.settings.sleep = false;
    def.settings.serial_below = def.settings.serial_below_moved = def.settings.serial_below_pairs =
        def.settings.serial_below_constraints = 0;
    Scene scene;
    cairn_world *world = NULL;
    if (scene_build(spec, &scene, error) && !cairn_world_create(&def, &world) &&
        !scene_add_to_world(&scene, world, 0, NULL))
        time_steps(bench, world);
    else
        bench_fail(bench, "the scene could not be set up");
    cairn_world_destroy(world);
    scene_free(&scene);
}

static void one_island(Bench *bench)
{
    cross_over(bench, "wall");
}

static void many_islands(Bench *bench)
{
    cross_over(bench, "village");
}

static void add_with_both_counts(const char *name, BenchFunction *function, const int *sizes, int count)
{
    for (int i = 0; i < count; i++)
        bench_add_each(name, function, (const int64_t[]){10 * sizes[i] + 1, 10 * sizes[i] + 2}, 2);
}

static void add_grid(cairn_world *world, cairn_body_def def, int count, double x)
{
    for (int i = 0; i < count; i++) {
        const int row = i / 300;
        def.position = (cairn_position){x + 1.5 * (i % 300), 0.5, 1.5 * row};
        cairn_body_create(world, &def, NULL);
    }
}

// 100 balls roll along between as many sleeping cubes, and as many static ones, as the argument says.
static void awake_among_sleepers(Bench *bench)
{
    const cairn_world_def world_def = cairn_world_defaults();
    cairn_world *world;
    cairn_shape ground, cube, ball;
    if (cairn_world_create(&world_def, &world) || cairn_shape_plane(world, &ground) ||
        cairn_shape_box(world, (cairn_vec3){0.5f, 0.5f, 0.5f}, &cube) || cairn_shape_sphere(world, 0.5f, &ball)) {
        bench_fail(bench, "the scene could not be set up");
        return;
    }
    cairn_body_def def = cairn_body_defaults(ground);
    def.type = CAIRN_BODY_STATIC;
    cairn_body_create(world, &def, NULL);
    def.shape = cube;
    add_grid(world, def, (int)bench_argument(bench), -452);
    def = cairn_body_defaults(cube);
    def.asleep = true;
    add_grid(world, def, (int)bench_argument(bench), 152);
    def = cairn_body_defaults(ball);
    def.velocity.z = 3;
    add_grid(world, def, 100, 0);
    time_steps(bench, world);
    cairn_world_destroy(world);
}

BENCHMARKS
{
    add_with_both_counts("crossover_one_island", one_island, (const int[]){10, 20, 30, 40, 50, 70, 100}, 7);
    add_with_both_counts("crossover_many_islands", many_islands, (const int[]){1, 2, 3, 5, 10}, 5);
    bench_add_each("awake_among_sleepers", awake_among_sleepers, (const int64_t[]){0, 100000}, 2);
}
