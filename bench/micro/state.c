// Checkpoints, beside the step of the same world: the counter `share_of_step` is a checkpoint plus a restore, over a
// step.
#include "bench/harness/bench.h"
#include "jobs/system.h"
#include "runtime/tools/scenes/scene.h"

#include <stdlib.h>

// The world after as many steps as the benchmark's argument; null once the benchmark has failed.
static cairn_world *run_up(Bench *bench, const char *spec, uint32_t threads)
{
    Scene scene;
    char error[SCENE_ERROR_SIZE];
    cairn_world_def def = cairn_world_defaults();
    def.threads = threads;
    cairn_world *world = NULL;
    bool ok = scene_build(spec, &scene, error) && cairn_world_create(&def, &world) == CAIRN_OK &&
              scene_add_to_world(&scene, world, 0, NULL) == CAIRN_OK;
    scene_free(&scene);
    for (int64_t step = 0; ok && step < bench_argument(bench); step++)
        ok = cairn_world_step(world, 1.0f / 60) == CAIRN_OK;
    if (ok)
        return world;
    bench_fail(bench, "cannot run the scene");
    cairn_world_destroy(world);
    return NULL;
}

// Each round steps, takes a checkpoint and goes back to the start, so that both copies find a step's changes.
static void roll_back(Bench *bench, const char *spec, uint32_t threads)
{
    cairn_world *world = run_up(bench, spec, threads);
    if (!world)
        return;
    size_t size;
    cairn_world_checkpoint(world, NULL, 0, &size);
    const size_t capacity = 2 * size;
    char *start = calloc(2, capacity), *latest = start + capacity;
    bool ok = start && cairn_world_checkpoint(world, start, capacity, &size) == CAIRN_OK &&
              cairn_world_checkpoint(world, latest, capacity, &size) == CAIRN_OK;
    double rounds = 0, stepping = 0, saving = 0, restoring = 0; // ns
    for (; ok && bench_running(bench); rounds++) {
        const uint64_t began = system_now();
        ok = cairn_world_step(world, 1.0f / 60) == CAIRN_OK;
        const uint64_t stepped = system_now();
        ok = ok && cairn_world_update_checkpoint(world, latest, capacity, &size) == CAIRN_OK;
        const uint64_t saved = system_now();
        ok = ok && cairn_world_restore(world, start, capacity) == CAIRN_OK;
        restoring += (double)(system_now() - saved);
        saving += (double)(saved - stepped);
        stepping += (double)(stepped - began);
    }
    if (!ok)
        bench_fail(bench, cairn_world_error(world));
    cairn_stats stats = {0};
    cairn_world_get_stats(world, &stats);
    bench_counter(bench, "awake", stats.awake_bodies);
    bench_counter(bench, "step_ms", 1e-6 * stepping / rounds);
    bench_counter(bench, "checkpoint_ms", 1e-6 * saving / rounds);
    bench_counter(bench, "restore_ms", 1e-6 * restoring / rounds);
    bench_counter(bench, "share_of_step", (saving + restoring) / stepping);
    free(start);
    cairn_world_destroy(world);
}

static void roll_back_wreck(Bench *bench)
{
    roll_back(bench, "wreck", 1);
}

static void roll_back_wreck_on_two_threads(Bench *bench)
{
    roll_back(bench, "wreck", 2);
}

static void roll_back_sleeping_village(Bench *bench)
{
    roll_back(bench, "village", 1);
}

BENCHMARKS
{
    bench_add_each("roll_back_wreck", roll_back_wreck, (const int64_t[]){60, 150, 300}, 3);
    bench_add_each("roll_back_wreck_on_two_threads", roll_back_wreck_on_two_threads, (const int64_t[]){60, 150, 300},
                   3);
    bench_add_each("roll_back_sleeping_village", roll_back_sleeping_village, (const int64_t[]){120}, 1);
}
