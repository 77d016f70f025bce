// Times the turns, and measures what they leave.
#include "bench/compare/trial.h"
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/progress.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

// Resident memory, unlike a count of allocations, does not charge an engine for generous buffers that it never fills.
static double resident_megabytes(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
    long pages = 0;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file)
        return NAN;
    const bool read = fscanf(file, "%*d %ld", &pages) == 1;
    fclose(file);
    return read ? (double)pages * (double)sysconf(_SC_PAGESIZE) / 1e6 : NAN;
}

static void measure_poses(const Task *task, const cairn_pose *poses, double *figures)
{
    const Scene *scene = &task->scene;
    figures[FIGURE_DRIFT] = fmax(figures[FIGURE_DRIFT], scene_drift(scene, poses));
    figures[FIGURE_GAP] = fmax(figures[FIGURE_GAP], scene_joint_gap(scene, poses));
    double height = 0, dynamic = 0, lost = 0;
    for (uint32_t i = 0; i < scene->body_count; i++) {
        if (scene->bodies[i].mass == 0)
            continue;
        const bool fell = scene->joint_count == 0 && !(poses[i].position.y > -2);
        lost += fell;
        dynamic += !fell;
        height += fell ? 0 : poses[i].position.y;
    }
    figures[FIGURE_HEIGHT] = height / fmax(dynamic, 1);
    figures[FIGURE_LOST] = lost;
}

static bool time_steps(const Task *task, const Engine *engine, void *world, cairn_pose *poses, double *figures)
{
    for (uint32_t step = 1; step <= task->steps; step++) {
        const double start = seconds_now();
        if (!engine->step(world))
            return false;
        const double ms = 1e3 * (seconds_now() - start);
        figures[FIGURE_MS] += ms / task->steps;
        figures[FIGURE_SLOWEST_MS] = fmax(figures[FIGURE_SLOWEST_MS], ms);
        if (step == task->steps || task->peaks || task->scene.joint_count > 0) {
            engine->read_poses(world, poses);
            measure_poses(task, poses, figures);
        }
    }
    return true;
}

static bool time_rays(const Task *task, const Engine *engine, void *world, double *figures)
{
    float *fractions = calloc(task->ray_count, sizeof *fractions);
    if (!fractions)
        return false;
    const double start = seconds_now();
    engine->cast_rays(world, task->rays, task->ray_count, fractions);
    figures[FIGURE_MS] = 1e3 * (seconds_now() - start);
    for (uint32_t i = 0; i < task->ray_count; i++) {
        const cairn_vec3 t = task->rays[i].translation;
        if (fractions[i] < 1) {
            figures[FIGURE_HITS]++;
            figures[FIGURE_DISTANCE] += fractions[i] * sqrtf(t.x * t.x + t.y * t.y + t.z * t.z);
        }
    }
    figures[FIGURE_DISTANCE] /= fmax(figures[FIGURE_HITS], 1);
    free(fractions);
    return true;
}

static bool take_turn(const Task *task, const Entrant *entrant, double *figures)
{
    const Engine *engine = entrant->engine;
    const double memory_before = resident_megabytes();
    cairn_pose *poses = calloc(task->scene.body_count, sizeof *poses);
    void *world = poses ? engine->create(&task->scene, &entrant->setup) : NULL;
    const bool ok = world && time_steps(task, engine, world, poses, figures) &&
                    (task->ray_count == 0 || time_rays(task, engine, world, figures));
    free(poses);
    figures[FIGURE_MEGABYTES] = resident_megabytes() - memory_before;
    if (world)
        engine->destroy(world);
    return ok || complain("%s: %s failed, or dropped contacts", task->spec, entrant->name);
}

static int compare_doubles(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static void take_medians(const Result *turns, uint32_t rounds, Result *result)
{
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        double values[MAX_ROUNDS];
        for (uint32_t round = 0; round < rounds; round++)
            values[round] = turns[round].figures[figure];
        qsort(values, rounds, sizeof *values, compare_doubles);
        result->figures[figure] = (values[(rounds - 1) / 2] + values[rounds / 2]) / 2;
    }
}

static bool can_do(const Entrant *entrant, const Task *task)
{
    return (entrant->engine == &cairn_engine || peers_can_hold(&task->scene)) &&
           (task->ray_count == 0 || entrant->engine->cast_rays);
}

bool run_rounds(const Task *task, const Lineup *lineup, uint32_t rounds, Result results[MAX_ENTRANTS], uint32_t *count)
{
    uint32_t able = 0;
    for (uint32_t i = 0; i < lineup->count; i++)
        if (can_do(&lineup->entrants[i], task))
            results[able++].entrant = &lineup->entrants[i];
    *count = able;
    if (able == 0)
        return complain("%s: none of the chosen engines can run this", task->spec);

    Result *turns = calloc((size_t)able * rounds, sizeof *turns);
    bool ok = turns || complain("out of memory");
    for (uint32_t turn = 0; ok && turn < able * rounds; turn++) {
        progress_show(turn, able * rounds);
        ok = take_turn(task, results[turn % able].entrant, turns[turn % able * rounds + turn / able].figures);
    }
    progress_erase();
    for (uint32_t i = 0; ok && i < able; i++)
        take_medians(&turns[i * rounds], rounds, &results[i]);
    free(turns);
    return ok;
}
