// What this machine can do at most, and how near the contact sweep comes.
#include "bench/harness/bench.h"
#include "runtime/tools/scenes/scene.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

// Arithmetic and bundle bytes of one sweep over one four-point patch; see docs/solver.md.
#define SWEEP_OPERATIONS 420
#define SWEEP_BYTES 316

#ifdef __x86_64__
#define WIDEST __attribute__((target("avx2")))
#else
#define WIDEST
#endif

typedef float Eight __attribute__((vector_size(32)));

// Independent multiplications and additions in equal numbers, unfused, as the sweep has them.
WIDEST static void multiply_and_add(Bench *bench)
{
    enum { CHAINS = 7, ROUNDS = 10000 };
    Eight products[CHAINS], sums[CHAINS], one = (Eight){0} + 1;
    bench_keep(&one);
    for (int i = 0; i < CHAINS; i++)
        products[i] = sums[i] = one * (float)(i + 1);
    while (bench_running(bench)) {
        Eight p[CHAINS], s[CHAINS];
        const Eight factor = one;
        memcpy(p, products, sizeof p);
        memcpy(s, sums, sizeof s);
        for (int round = 0; round < ROUNDS; round++) {
            _Pragma("GCC unroll 8") for (int i = 0; i < CHAINS; i++)
            {
                p[i] *= factor;
                s[i] += factor;
            }
        }
        memcpy(products, p, sizeof p);
        memcpy(sums, s, sizeof s);
        bench_keep(products);
        bench_keep(sums);
    }
    bench_items(bench, 2 * 8 * CHAINS * ROUNDS);
}

// Reads every cache line of so many KiB, and writes to one in eight, as the sweep does.
static void stream_memory(Bench *bench)
{
    const size_t bytes = (size_t)bench_argument(bench) << 10;
    unsigned char *block = malloc(bytes);
    if (block)
        memset(block, 1, bytes); // so that no page is touched for the first time below
    while (block && bench_running(bench)) {
        for (unsigned char *at = block; at < block + bytes; at += 512)
            at[0] = (unsigned char)(1 + at[64] + at[128] + at[192] + at[256] + at[320] + at[384] + at[448]);
        bench_keep(block);
    }
    bench_bytes(bench, (int64_t)bytes);
    free(block);
}

static double timed_step(cairn_world *world, uint32_t substeps)
{
    cairn_settings settings;
    cairn_world_get_settings(world, &settings);
    settings.min_substeps = settings.max_substeps = substeps;
    cairn_world_set_settings(world, &settings);
    struct timespec start, end;
    (void)timespec_get(&start, TIME_UTC);
    cairn_world_step(world, 1.0f / 60);
    (void)timespec_get(&end, TIME_UTC);
    return (double)(end.tv_sec - start.tv_sec) + 1e-9 * (double)(end.tv_nsec - start.tv_nsec);
}

// A step of 32 substeps less one of 16 is 16 sweeps and nothing else.
static void sweep_scene(Bench *bench, const char *spec)
{
    char error[SCENE_ERROR_SIZE];
    Scene scene;
    cairn_world *world = NULL;
    cairn_world_def def = cairn_world_defaults();
    def.settings.sleep = false;
    cairn_stats stats = {0};
    double seconds = 0, sweeps = 0;
    if (!scene_build(spec, &scene, error) || cairn_world_create(&def, &world) ||
        scene_add_to_world(&scene, world, 0, NULL) || cairn_world_step(world, 1.0f / 60) ||
        cairn_world_get_stats(world, &stats))
        bench_fail(bench, "the scene could not be set up");
    while (stats.contacts && bench_running(bench)) {
        seconds += timed_step(world, 32);
        seconds -= timed_step(world, 16);
        sweeps += 16.0 * stats.contacts;
    }
    bench_counter(bench, "ns_per_patch", 1e9 * seconds / sweeps);
    bench_counter(bench, "operations_per_s", SWEEP_OPERATIONS * sweeps / seconds);
    bench_counter(bench, "bytes_per_s", SWEEP_BYTES * sweeps / seconds);
    cairn_world_destroy(world);
    scene_free(&scene);
}

static void sweep_in_cache(Bench *bench)
{
    sweep_scene(bench, "wall:25");
}

static void sweep_from_memory(Bench *bench)
{
    sweep_scene(bench, "pyramid");
}

BENCHMARKS
{
    if (cairn_simd_available(CAIRN_SIMD_AVX2) || cairn_simd_available(CAIRN_SIMD_NEON))
        bench_add("limit_multiply_and_add", multiply_and_add);
    bench_add_each("limit_stream_kib", stream_memory, (const int64_t[]){288, 11 << 10, 256 << 10}, 3);
    bench_add("limit_sweep_in_cache", sweep_in_cache);
    bench_add("limit_sweep_from_memory", sweep_from_memory);
}
