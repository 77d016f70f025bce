// The reporter behind --profile.
#include "runtime/tools/cli/run.h"

#include <inttypes.h>

static bool wanted(const RunOptions *options)
{
    return options->profile;
}

static bool start(Run *run, void *state)
{
    (void)state;
    return run_check(run, cairn_profile_start(run->scene.world));
}

static void add_phases(json_t *json, const cairn_profile *profile)
{
    json_t *phases = json_object(), *serial = json_object();
    for (uint32_t i = 0; i < profile->phase_count; i++) {
        json_object_set_new(phases, profile->phases[i].name, json_real(profile->phases[i].ms));
        json_object_set_new(serial, profile->phases[i].name, json_real(profile->phases[i].serial_ms));
    }
    json_object_set_new(json, "phases", phases);
    json_object_set_new(json, "serial_phases", serial);
}

static void add_lists(json_t *json, const cairn_profile *profile)
{
    json_t *workers = json_array(), *islands = json_array(), *predictions = json_object();
    for (uint32_t i = 0; i < profile->worker_count; i++) {
        const cairn_profile_worker *worker = &profile->workers[i];
        json_array_append_new(workers, json_pack("{sf sf sf}", "busy", (double)worker->busy, "stealing",
                                                 (double)worker->stealing, "idle", (double)worker->idle));
    }
    for (uint32_t i = 0; i < profile->island_count; i++)
        json_array_append_new(
            islands, json_pack("{sI sf}", "id", (json_int_t)profile->islands[i].id, "ms", profile->islands[i].ms));
    for (unsigned cores = 2; cores <= CAIRN_PROFILE_PREDICTIONS; cores *= 2) {
        char key[8];
        snprintf(key, sizeof key, "%u", cores);
        json_object_set_new(predictions, key, json_real(profile->predicted_speedup[cores - 1]));
    }
    json_object_set_new(json, "workers", workers);
    json_object_set_new(json, "islands", islands);
    json_object_set_new(json, "predicted_speedup", predictions);
}

static void add_pairs(json_t *json, const cairn_profile *profile)
{
    json_t *pairs = json_array();
    for (const cairn_profile_pair *pair = profile->pairs; pair < profile->pairs + profile->pair_count; pair++)
        json_array_append_new(pairs, json_pack("{sI sI sf ss ss sf sf}", "a", (json_int_t)pair->user_data[0], "b",
                                               (json_int_t)pair->user_data[1], "ms", pair->ms, "shape_a",
                                               cairn_shape_kind_name(pair->shapes[0]), "shape_b",
                                               cairn_shape_kind_name(pair->shapes[1]), "triangles", pair->triangles,
                                               "parts", pair->parts));
    json_object_set_new(json, "costliest_pairs", pairs);
}

static bool finish(Run *run, void *state)
{
    cairn_profile *profile = state;
    if (!run_check(run, cairn_profile_get(run->scene.world, profile)))
        return false;
    json_t *json = json_pack("{sf sf sI sf sf sf sI}", "step_ms", profile->step_ms, "slowest_step_ms",
                             profile->slowest_step_ms, "slowest_step", (json_int_t)profile->slowest_step, "work_ms",
                             profile->work_ms, "serial_fraction", profile->serial_fraction, "critical_path_ms",
                             profile->critical_path_ms, "dropped_events", (json_int_t)profile->dropped_events);
    add_phases(json, profile);
    add_lists(json, profile);
    add_pairs(json, profile);
    json_object_set_new(run->summary, "profile", json);
    return true;
}

static void print_tables(const cairn_profile *profile)
{
    printf("\n  %-20s %9s %7s %10s\n", "phase", "mean ms", "share", "serial ms");
    for (uint32_t i = 0; i < profile->phase_count; i++) {
        const cairn_profile_phase *phase = &profile->phases[i];
        printf("  %-20s %9.3f %6.1f%% %10.3f\n", phase->name, phase->ms, 100 * phase->ms / profile->step_ms,
               phase->serial_ms);
    }
    printf("\n  %-8s %8s %9s %8s\n", "worker", "busy", "stealing", "idle");
    for (uint32_t i = 0; i < profile->worker_count; i++) {
        const cairn_profile_worker *worker = &profile->workers[i];
        printf("  %-8" PRIu32 " %7.1f%% %8.1f%% %7.1f%%\n", i, 100.0 * worker->busy, 100.0 * worker->stealing,
               100.0 * worker->idle);
    }
    if (profile->island_count)
        printf("\n  %-8s %8s\n", "island", "mean ms");
    for (uint32_t i = 0; i < profile->island_count; i++)
        printf("  %-8" PRIu32 " %8.3f\n", profile->islands[i].id, profile->islands[i].ms);
}

static void print_pairs(const cairn_profile *profile)
{
    if (profile->pair_count)
        printf("\n  %-41s %8s %10s %7s\n", "pair of nodes", "mean ms", "triangles", "parts");
    for (const cairn_profile_pair *pair = profile->pairs; pair < profile->pairs + profile->pair_count; pair++) {
        char names[96];
        snprintf(names, sizeof names, "%" PRIu64 " (%s) and %" PRIu64 " (%s)", pair->user_data[0],
                 cairn_shape_kind_name(pair->shapes[0]), pair->user_data[1], cairn_shape_kind_name(pair->shapes[1]));
        printf("  %-41s %8.4f %10.1f %7.1f\n", names, pair->ms, pair->triangles, pair->parts);
    }
}

static void print(const Run *run, const void *state)
{
    (void)run;
    const cairn_profile *profile = state;
    if (!profile->steps)
        return;
    print_tables(profile);
    print_pairs(profile);
    printf("\n  slowest step     %" PRIu64 ", at %.3f ms\n", profile->slowest_step, profile->slowest_step_ms);
    printf("  serial fraction  %.2f%% of %.3f ms of work\n", 100 * profile->serial_fraction, profile->work_ms);
    printf("  critical path    %.3f ms\n", profile->critical_path_ms);
    if (profile->dropped_events)
        printf("  %" PRIu64 " events did not fit, and their time counts as serial\n", profile->dropped_events);
    printf("\n  cores           ");
    for (unsigned cores = 2; cores <= CAIRN_PROFILE_PREDICTIONS; cores *= 2)
        printf("%7u", cores);
    printf("\n  predicted gain  ");
    for (unsigned cores = 2; cores <= CAIRN_PROFILE_PREDICTIONS; cores *= 2)
        printf("%6.2fx", profile->predicted_speedup[cores - 1]);
    puts("\n  A prediction, from replaying these steps on a simulated scheduler. It leaves out\n"
         "  memory bandwidth, and moving data between the caches of cores.");
}

const Reporter profile_reporter = {
    .wanted = wanted, .state_size = sizeof(cairn_profile), .start = start, .finish = finish, .print = print};
