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

// Enough for each engine to bring its trees up to date after the bodies are created.
enum { WARM_UP_STEPS = 10 };

// A peer that takes this many times as long as another cannot be the fastest, however the machine drifts.
#define FAR_BEHIND 1.6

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
    figures[FIGURE_HEIGHT] = scene_mean_height(scene, poses);
    figures[FIGURE_LOST] = scene_lost_bodies(scene, poses);
}

static void note_step(const Task *task, double start, double *figures)
{
    const double ms = 1e3 * (seconds_now() - start);
    figures[FIGURE_MS] += ms / task->steps;
    figures[FIGURE_SLOWEST_MS] = fmax(figures[FIGURE_SLOWEST_MS], ms);
}

static bool time_steps(const Task *task, const Engine *engine, void *world, cairn_pose *poses, double *figures)
{
    for (uint32_t step = 1; step <= task->steps; step++) {
        const double start = seconds_now();
        if (!engine->step(world))
            return false;
        note_step(task, start, figures);
        if (step == task->steps || task->peaks || task->scene.joint_count > 0) {
            engine->read_poses(world, poses);
            measure_poses(task, poses, figures);
        }
    }
    return true;
}

static void time_rays(const Task *task, const Engine *engine, void *world, const Ray *rays, double *figures)
{
    float fractions[QUERIES_PER_STEP];
    const double start = seconds_now();
    engine->cast_rays(world, rays, QUERIES_PER_STEP, fractions);
    note_step(task, start, figures);
    for (uint32_t i = 0; i < QUERIES_PER_STEP; i++) {
        const cairn_vec3 t = rays[i].translation;
        if (fractions[i] < 1) {
            figures[FIGURE_HITS]++;
            figures[FIGURE_DISTANCE] += fractions[i] * sqrtf(t.x * t.x + t.y * t.y + t.z * t.z);
        }
    }
}

static void time_overlaps(const Task *task, const Engine *engine, void *world, const cairn_pose *poses, double *figures)
{
    uint32_t overlaps[QUERIES_PER_STEP];
    const double start = seconds_now();
    engine->count_overlaps(world, task->probe, poses, QUERIES_PER_STEP, overlaps);
    note_step(task, start, figures);
    for (uint32_t i = 0; i < QUERIES_PER_STEP; i++)
        figures[FIGURE_HITS] += overlaps[i];
}

static bool time_queries(const Task *task, const Engine *engine, void *world, double *figures)
{
    for (uint32_t step = 0; step < WARM_UP_STEPS; step++)
        if (!engine->step(world))
            return false;
    const size_t count = (size_t)task->steps * QUERIES_PER_STEP;
    for (size_t first = 0; first < count; first += QUERIES_PER_STEP) {
        if (task->kind == TASK_RAYS)
            time_rays(task, engine, world, task->rays + first, figures);
        else
            time_overlaps(task, engine, world, task->probe_poses + first, figures);
    }
    figures[FIGURE_DISTANCE] /= fmax(figures[FIGURE_HITS], 1);
    figures[FIGURE_HITS] /= (double)count;
    return true;
}

static bool take_turn(const Task *task, const Entrant *entrant, double *figures)
{
    const Engine *engine = entrant->engine;
    const double memory_before = resident_megabytes();
    cairn_pose *poses = calloc(task->scene.body_count, sizeof *poses);
    EngineSetup setup = entrant->setup;
    setup.rules = task->rules;
    void *world = poses ? engine->create(&task->scene, &setup) : NULL;
    const bool ok = world && (task->kind == TASK_STEPS ? time_steps(task, engine, world, poses, figures)
                                                       : time_queries(task, engine, world, figures));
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

// Queries run on the calling thread, so one thread count is enough for them.
static bool can_do(const Entrant *entrant, const Task *task, const Lineup *lineup)
{
    if (task->kind != TASK_STEPS && entrant->setup.threads != lineup->entrants[0].setup.threads)
        return false;
    if (entrant->engine->plain_scenes_only && (task->rules.sleep || task->kind == TASK_OVERLAPS))
        return false;
    return entrant->engine == &own_engine || peers_can_hold(&task->scene);
}

bool result_counts(const Task *task, const Result *result)
{
    return result->entrant->engine == &own_engine || result->figures[FIGURE_LOST] <= 0.01 * task->scene.body_count;
}

static bool is_far_behind(const Task *task, const Result *result, const Result *results, uint32_t count)
{
    for (const Result *other = results; other < results + count; other++)
        if (result->entrant->engine != &own_engine && other->entrant->engine != &own_engine &&
            other->entrant->setup.threads == result->entrant->setup.threads && result_counts(task, other) &&
            result->figures[FIGURE_MS] > FAR_BEHIND * other->figures[FIGURE_MS])
            return true;
    return false;
}

// After each round, `results` holds the medians so far.
static bool take_turns(const Task *task, uint32_t rounds, Result *turns, Result *results, uint32_t count)
{
    bool sits_out[MAX_ENTRANTS] = {false};
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint32_t i = 0; i < count; i++) {
            if (sits_out[i])
                continue;
            progress_show(round * count + i, rounds * count);
            if (!take_turn(task, results[i].entrant, turns[i * rounds + round].figures))
                return false;
            take_medians(&turns[i * rounds], round + 1, &results[i]);
        }
        for (uint32_t i = 0; round == 0 && i < count; i++)
            sits_out[i] = is_far_behind(task, &results[i], results, count);
    }
    return true;
}

bool run_rounds(const Task *task, const Lineup *lineup, uint32_t rounds, Result results[MAX_ENTRANTS], uint32_t *count)
{
    uint32_t able = 0;
    for (uint32_t i = 0; i < lineup->count; i++)
        if (can_do(&lineup->entrants[i], task, lineup))
            results[able++].entrant = &lineup->entrants[i];
    *count = able;
    if (able == 0)
        return complain("%s: none of the chosen engines can run this", task->spec);

    Result *turns = calloc((size_t)able * rounds, sizeof *turns);
    const bool ok = turns ? take_turns(task, rounds, turns, results, able) : complain("out of memory");
    progress_erase();
    free(turns);
    return ok;
}
