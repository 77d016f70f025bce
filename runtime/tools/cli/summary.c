// The reporter of counts, step times, memory and the state hash.
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/names.h"
#include "runtime/tools/cli/run.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct Summary {
    float *step_ms;
    double mean, median, p99, max; // ms
    uint64_t allocations_at_half;
    cairn_stats stats;
    cairn_memory memory;
    char hash[17];
} Summary;

static bool after_step(Run *run, void *state)
{
    Summary *summary = state;
    if (run->steps_done > 0)
        summary->step_ms[run->steps_done - 1] = (float)run->step_ms;
    if (run->steps_done != run->options->steps / 2)
        return true;
    const cairn_status status = cairn_world_get_memory(run->scene.world, &summary->memory);
    summary->allocations_at_half = summary->memory.allocations;
    return run_check(run, status);
}

static bool start(Run *run, void *state)
{
    Summary *summary = state;
    summary->step_ms = calloc((size_t)run->options->steps + 1, sizeof *summary->step_ms);
    return summary->step_ms ? after_step(run, state) : complain("out of memory");
}

static int compare_times(const void *a, const void *b)
{
    const float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

static void digest_times(Summary *summary, size_t count)
{
    float *times = summary->step_ms;
    if (count == 0)
        return;
    qsort(times, count, sizeof *times, compare_times);
    for (size_t i = 0; i < count; i++)
        summary->mean += times[i];
    summary->mean /= (double)count;
    summary->median = ((double)times[(count - 1) / 2] + times[count / 2]) / 2;
    summary->p99 = times[count - count / 100 - 1];
    summary->max = times[count - 1];
}

static void add_keys(const Run *run, const Summary *summary)
{
    const cairn_stats *stats = &summary->stats;
    const uint64_t steady_allocations = summary->memory.allocations - summary->allocations_at_half;
    json_t *json = run->summary;
    json_object_set_new(json, "bodies", json_integer(stats->bodies));
    json_object_set_new(json, "steps", json_integer(run->steps_done));
    json_object_set_new(json, "threads", json_integer(stats->threads));
    json_object_set_new(json, "simd", json_string(cairn_simd_name(stats->simd)));
    json_object_set_new(json, "awake", json_integer(stats->awake_bodies));
    json_object_set_new(json, "contacts", json_integer(stats->contacts));
    json_object_set_new(json, "pairs", json_integer(stats->pairs));
    json_object_set_new(json, "joints", json_integer(stats->joints));
    json_object_set_new(json, "islands", json_integer(stats->islands));
    json_t *times = json_pack("{sf sf sf sf}", "mean", summary->mean, "median", summary->median, "p99", summary->p99,
                              "max", summary->max);
    json_object_set_new(json, "step_ms", times);
    json_object_set_new(json, "state_hash", json_string(summary->hash));
    json_object_set_new(json, "memory_bytes", json_integer((json_int_t)summary->memory.peak_bytes));
    json_object_set_new(json, "steady_allocations", json_integer((json_int_t)steady_allocations));
}

static bool finish(Run *run, void *state)
{
    Summary *summary = state;
    const cairn_world *world = run->scene.world;
    uint64_t hash;
    if (!run_check(run, cairn_world_get_stats(world, &summary->stats)) ||
        !run_check(run, cairn_world_get_memory(world, &summary->memory)) ||
        !run_check(run, cairn_world_get_hash(world, &hash)))
        return false;
    snprintf(summary->hash, sizeof summary->hash, "%016" PRIx64, hash);
    digest_times(summary, run->steps_done);

    add_keys(run, summary);
    return true;
}

static void print(const Run *run, const void *state)
{
    const Summary *summary = state;
    const cairn_stats *stats = &summary->stats;
    print_name(run->options->scene, stdout);
    printf(": %" PRIu32 " steps on %" PRIu32 " thread%s, %s\n", run->steps_done, stats->threads,
           stats->threads == 1 ? "" : "s", cairn_simd_name(stats->simd));
    printf("  bodies    %" PRIu32 " (%" PRIu32 " awake), contacts %" PRIu32 ", joints %" PRIu32 ", islands %" PRIu32
           "\n",
           stats->bodies, stats->awake_bodies, stats->contacts, stats->joints, stats->islands);
    printf("  step      %.3f ms mean, %.3f median, %.3f p99, %.3f max\n", summary->mean, summary->median, summary->p99,
           summary->max);
    printf("  memory    %.1f MB at the peak\n", (double)summary->memory.peak_bytes / 1e6);
    printf("  hash      %s\n", summary->hash);
}

static void release(void *state)
{
    free(((Summary *)state)->step_ms);
}

const Reporter summary_reporter = {.state_size = sizeof(Summary),
                                   .start = start,
                                   .after_step = after_step,
                                   .finish = finish,
                                   .print = print,
                                   .release = release};
