// What a trace adds to a step. Two worlds differ by more than that, through the places of their memory. So one world is
// traced in every other pair of steps, and the next run traces the others. Each step counts with its median time.
#include "bench/harness/bench.h"
#include "jobs/system.h"
#include "runtime/tools/scenes/scene.h"
#include "runtime/world/world.h"

#include <stdio.h>
#include <stdlib.h>

#define STEPS 200
#define ROUNDS 7 // of two runs

typedef struct Times {
    uint64_t ns[2][STEPS][ROUNDS]; // untraced, then traced
} Times;

static bool time_run(const Scene *scene, uint32_t threads, uint32_t run, Times *times)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = threads;
    def.settings.sleep = false;
    const cairn_trace_def trace = cairn_trace_defaults();
    cairn_world *world = NULL;
    bool ok = cairn_world_create(&def, &world) == CAIRN_OK && scene_add_to_world(scene, world, 0, NULL) == CAIRN_OK &&
              cairn_trace_start(world, &trace) == CAIRN_OK;
    for (uint32_t step = 0; ok && step < STEPS; step++) {
        const bool traced = (step / 2 + run) % 2;
        workers_watch(world->workers)->capture->def.last_step = traced ? UINT64_MAX : 0;
        const uint64_t start = system_now();
        ok = cairn_world_step(world, 1.0f / 60) == CAIRN_OK;
        times->ns[traced][step][run / 2] = system_now() - start;
    }
    cairn_world_destroy(world);
    return ok;
}

static int compare_ns(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static double mean_of_medians(uint64_t ns[STEPS][ROUNDS])
{
    double sum = 0;
    for (uint32_t step = 0; step < STEPS; step++) {
        qsort(ns[step], ROUNDS, sizeof **ns, compare_ns);
        const uint64_t median = ns[step][ROUNDS / 2];
        sum += (double)median;
    }
    return sum / STEPS;
}

// The argument is the size of the scene.
static void trace_wreck(Bench *bench, uint32_t threads)
{
    char spec[32], error[SCENE_ERROR_SIZE] = "cannot run the scene";
    (void)snprintf(spec, sizeof spec, "wreck:%d", (int)bench_argument(bench));
    Scene scene;
    Times times = {0};
    bool ok = scene_build(spec, &scene, error);
    while (ok && bench_running(bench))
        for (uint32_t run = 0; ok && run < 2 * ROUNDS; run++)
            ok = time_run(&scene, threads, run, &times);
    scene_free(&scene);
    if (!ok) {
        bench_fail(bench, error);
        return;
    }
    const double untraced = mean_of_medians(times.ns[0]);
    bench_counter(bench, "step_ms", 1e-6 * untraced);
    bench_counter(bench, "traced_over_untraced", mean_of_medians(times.ns[1]) / untraced);
}

static void trace_wreck_on_one_thread(Bench *bench)
{
    trace_wreck(bench, 1);
}

static void trace_wreck_on_two_threads(Bench *bench)
{
    trace_wreck(bench, 2);
}

BENCHMARKS
{
    bench_add_each("trace_wreck_on_one_thread", trace_wreck_on_one_thread, (const int64_t[]){16}, 1);
    bench_add_each("trace_wreck_on_two_threads", trace_wreck_on_two_threads, (const int64_t[]){16, 25}, 2);
}
