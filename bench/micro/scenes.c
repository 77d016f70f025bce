// Whole scenes: creating them, and one step of a resting one at each SIMD width and thread count.
#include "bench/harness/bench.h"
#include "runtime/tools/scenes/scene.h"

#include <stdio.h>

// Null once the benchmark has failed.
static cairn_world *create_world(Bench *bench, const Scene *scene, cairn_world_def def)
{
    def.settings.sleep = false;
    cairn_world *world = NULL;
    cairn_status status = cairn_world_create(&def, &world);
    if (status == CAIRN_OK)
        status = scene_add_to_world(scene, world, 0, NULL);
    if (status == CAIRN_OK)
        return world;
    bench_fail(bench, cairn_status_name(status));
    cairn_world_destroy(world);
    return NULL;
}

static bool build(Bench *bench, const char *spec, Scene *scene)
{
    char error[SCENE_ERROR_SIZE];
    const bool built = scene_build(spec, scene, error);
    if (!built)
        bench_fail(bench, error);
    return built;
}

static void create_city(Bench *bench)
{
    char spec[32];
    snprintf(spec, sizeof spec, "city:%d", (int)bench_argument(bench));
    Scene scene;
    if (!build(bench, spec, &scene))
        return;
    while (bench_running(bench))
        cairn_world_destroy(create_world(bench, &scene, cairn_world_defaults()));
    bench_items(bench, scene.body_count);
    scene_free(&scene);
}

static void step_resting(Bench *bench, const char *spec, cairn_world_def def)
{
    enum { SETTLING_STEPS = 30 };
    Scene scene;
    cairn_world *world = build(bench, spec, &scene) ? create_world(bench, &scene, def) : NULL;
    for (int i = 0; world && i < SETTLING_STEPS; i++)
        cairn_world_step(world, 1.0f / 60);
    while (world && bench_running(bench))
        if (cairn_world_step(world, 1.0f / 60) != CAIRN_OK)
            bench_fail(bench, cairn_world_error(world));
    bench_items(bench, scene.body_count);
    cairn_world_destroy(world);
    scene_free(&scene);
}

static void step_village_by_simd(Bench *bench)
{
    cairn_world_def def = cairn_world_defaults();
    def.settings.simd = (cairn_simd)bench_argument(bench);
    bench_label(bench, cairn_simd_name(def.settings.simd));
    step_resting(bench, "village:6", def);
}

static void step_pyramid_by_threads(Bench *bench)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = (uint32_t)bench_argument(bench);
    step_resting(bench, "pyramid:20", def);
}

BENCHMARKS
{
    bench_add_each("create_city", create_city, (const int64_t[]){2, 5, 16}, 3);
    bench_add_each("step_pyramid_by_threads", step_pyramid_by_threads, (const int64_t[]){1, 2}, 2);
    for (int64_t simd = CAIRN_SIMD_SCALAR; cairn_simd_name((cairn_simd)simd); simd++)
        if (cairn_simd_available((cairn_simd)simd))
            bench_add_each("step_village_by_simd", step_village_by_simd, &simd, 1);
}
