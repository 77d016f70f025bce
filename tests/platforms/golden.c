// The golden hashes: contacts, meshes and joints give the same bits on every platform, kernel and thread count.
// `test_golden FILE` checks the hashes in FILE; with no argument it prints that file.
#include "runtime/tools/scenes/scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#ifndef REQUIRED_SIMD
#define REQUIRED_SIMD CAIRN_SIMD_SCALAR
#endif

#ifdef __wasm__
#define SHARED_THREADS 1
#else
#define SHARED_THREADS 3
#endif

#define LINE_SIZE 80

typedef struct Run {
    const char *scene;
    unsigned steps;
} Run;

// Each is long enough for its bodies to meet.
static const Run runs[] = {{"wreck:6", 120},    {"spheres:150", 90}, {"debris:60", 150},  {"shapes:40", 150},
                           {"ragdolls:4", 120}, {"net:6", 60},       {"chain:100", 60},   {"anvil:100", 30},
                           {"level:10", 120},   {"timber:1", 200},   {"furniture:8", 80}, {"barge:7", 20},
                           {"scree:6", 70},     {"interior:10", 60}, {"machines:2", 180}, {"demolition:1", 115}};

static cairn_world_def world_def(cairn_simd simd, uint32_t threads)
{
    cairn_world_def def = cairn_world_defaults();
    def.threads = def.scheduler.concurrency = threads;
    def.settings.simd = simd;
    def.settings.serial_below = 0;
    def.settings.serial_below_moved = 0;
    def.settings.serial_below_pairs = 0;
    return def;
}

static bool simulate(const Scene *scene, cairn_world *world, unsigned steps, uint64_t *hash)
{
    if (scene_add_to_world(scene, world, 0, NULL) != CAIRN_OK)
        return false;
    for (unsigned step = 0; step < steps; step++)
        if (scene_before_step(world) != CAIRN_OK || cairn_world_step(world, 1.0f / 60) != CAIRN_OK)
            return false;
    return cairn_world_get_hash(world, hash) == CAIRN_OK;
}

static bool has_workers(const cairn_world *world, uint32_t threads)
{
    cairn_stats stats = {0};
    if (cairn_world_get_stats(world, &stats) == CAIRN_OK && stats.workers == threads)
        return true;
    fprintf(stderr, "the world has %u workers, not %u\n", (unsigned)stats.workers, (unsigned)threads);
    return false;
}

// Writes the run's line of the file, or says why it could not.
static bool describe(Run run, cairn_simd simd, uint32_t threads, char line[LINE_SIZE])
{
    Scene scene;
    char error[SCENE_ERROR_SIZE];
    if (!scene_build(run.scene, &scene, error)) {
        fprintf(stderr, "%s: %s\n", run.scene, error);
        return false;
    }
    const cairn_world_def def = world_def(simd, threads);
    cairn_world *world = NULL;
    uint64_t hash = 0;
    const bool ran = cairn_world_create(&def, &world) == CAIRN_OK && simulate(&scene, world, run.steps, &hash);
    if (!ran)
        fprintf(stderr, "%s: %s\n", run.scene, world ? cairn_world_error(world) : "no world could be created");
    const bool staffed = ran && has_workers(world, threads);
    snprintf(line, LINE_SIZE, "%s %u %016" PRIx64, run.scene, run.steps, hash);
    cairn_world_destroy(world);
    scene_free(&scene);
    return staffed;
}

static bool gives(Run run, cairn_simd simd, uint32_t threads, const char *expected)
{
    char line[LINE_SIZE];
    if (!describe(run, simd, threads, line))
        return false;
    const bool equal = strcmp(line, expected) == 0;
    printf("%-32s %-6s on %u: %s%s\n", line, cairn_simd_name(simd), (unsigned)threads, equal ? "golden" : "should be ",
           equal ? "" : expected);
    return equal;
}

static bool check(Run run, FILE *file)
{
    char expected[LINE_SIZE] = "";
    if (fgets(expected, sizeof expected, file))
        expected[strcspn(expected, "\r\n")] = '\0';
    bool equal = gives(run, CAIRN_SIMD_AUTO, SHARED_THREADS, expected);
    for (int simd = CAIRN_SIMD_SCALAR; cairn_simd_name((cairn_simd)simd); simd++)
        if (simd == REQUIRED_SIMD || cairn_simd_available((cairn_simd)simd))
            equal &= gives(run, (cairn_simd)simd, 1, expected);
    return equal;
}

static bool print(Run run)
{
    char line[LINE_SIZE];
    return describe(run, CAIRN_SIMD_SCALAR, 1, line) && puts(line) >= 0;
}

int main(int argc, char **argv)
{
    FILE *file = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (argc > 1 && !file) {
        perror(argv[1]);
        return 1;
    }
    bool passed = true;
    for (size_t i = 0; i < sizeof runs / sizeof *runs; i++)
        passed &= file ? check(runs[i], file) : print(runs[i]);
    if (!file)
        return !passed;
    fclose(file);
    if (!passed)
        puts("If the simulation was meant to change, run ./dev update hashes");
    return !passed;
}
