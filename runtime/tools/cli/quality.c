// The reporter of how well the scene held together, and of the effort that this took.
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/run.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

// Steps in a row at `max_substeps`. An impact that asks for more is over before anything can sink.
#define LASTING_SHORTAGE 15

typedef struct Start {
    cairn_body body;
    cairn_position position;
} Start;

typedef struct Quality {
    Start *starts; // of the bodies that the run began with
    uint32_t start_count;
    cairn_joint *joints; // room for all
    uint32_t joint_room;
    double drift, joint_gap, overlap, peak_drift, peak_joint_gap; // m
    uint32_t max_substeps, saturated_steps, frozen;
    uint32_t shortage, longest_shortage; // steps in a row that were saturated at the most substeps
    uint64_t substep_sum;
} Quality;

static bool make_room_for_joints(const Run *run, Quality *quality)
{
    cairn_stats stats;
    if (!run_check(run, cairn_world_get_stats(run->scene.world, &stats)))
        return false;
    if (stats.joints <= quality->joint_room)
        return true;
    free(quality->joints);
    quality->joint_room = stats.joints;
    quality->joints = calloc(stats.joints, sizeof *quality->joints);
    return quality->joints || complain("out of memory");
}

static bool start(Run *run, void *state)
{
    Quality *quality = state;
    quality->starts = calloc(run->body_count + 1, sizeof *quality->starts);
    if (!quality->starts)
        return complain("out of memory");
    for (uint32_t i = 0; i < run->body_count; i++) {
        cairn_body_state body;
        if (!run_check(run, cairn_body_get_state(run->scene.world, run->bodies[i].handle, &body)))
            return false;
        // A piece's origin says little of where its chunks are, and jumps when one chunk is left.
        if (!is_piece(run->scene.world, run->bodies[i].handle))
            quality->starts[quality->start_count++] = (Start){run->bodies[i].handle, body.position};
    }
    return make_room_for_joints(run, quality);
}

static bool measure_drift(const Run *run, Quality *quality)
{
    quality->drift = 0;
    for (uint32_t i = 0; i < quality->start_count; i++) {
        cairn_body_state body;
        if (!cairn_body_exists(run->scene.world, quality->starts[i].body))
            continue;
        if (!run_check(run, cairn_body_get_state(run->scene.world, quality->starts[i].body, &body)))
            return false;
        const cairn_position from = quality->starts[i].position, to = body.position;
        const double x = to.x - from.x, y = to.y - from.y, z = to.z - from.z;
        quality->drift = fmax(quality->drift, sqrt(x * x + y * y + z * z));
    }
    quality->peak_drift = fmax(quality->peak_drift, quality->drift);
    return true;
}

static bool measure_joint_gap(const Run *run, Quality *quality)
{
    if (!make_room_for_joints(run, quality))
        return false;
    uint32_t count = 0;
    if (quality->joint_room &&
        !run_check(run, cairn_world_get_joints(run->scene.world, quality->joints, quality->joint_room, &count)))
        return false;
    quality->joint_gap = 0;
    for (uint32_t i = 0; i < count; i++) {
        cairn_joint_state joint;
        if (!run_check(run, cairn_joint_get_state(run->scene.world, quality->joints[i], &joint)))
            return false;
        quality->joint_gap = fmax(quality->joint_gap, joint.gap);
    }
    quality->peak_joint_gap = fmax(quality->peak_joint_gap, quality->joint_gap);
    return true;
}

static bool measure_overlap(const Run *run, Quality *quality)
{
    uint32_t count = 0;
    cairn_world_get_islands(run->scene.world, NULL, 0, &count);
    cairn_island *islands = calloc(count + 1, sizeof *islands);
    const bool ok = islands ? run_check(run, cairn_world_get_islands(run->scene.world, islands, count, &count))
                            : complain("out of memory");
    for (uint32_t i = 0; ok && i < count; i++)
        quality->overlap = fmax(quality->overlap, islands[i].deepest_overlap);
    free(islands);
    return ok;
}

static bool after_step(Run *run, void *state)
{
    Quality *quality = state;
    cairn_stats stats;
    cairn_events events;
    cairn_settings settings;
    if (!run_check(run, cairn_world_get_stats(run->scene.world, &stats)) ||
        !run_check(run, cairn_world_get_settings(run->scene.world, &settings)) ||
        !run_check(run, cairn_world_get_events(run->scene.world, &events)))
        return false;
    if (stats.max_substeps > quality->max_substeps)
        quality->max_substeps = stats.max_substeps;
    quality->substep_sum += stats.max_substeps;
    quality->saturated_steps += stats.saturated_islands > 0;
    // A large heap is held to fewer by design. What that does to it shows in its overlap.
    const bool is_short = stats.saturated_islands && stats.max_substeps >= settings.max_substeps;
    quality->shortage = is_short ? quality->shortage + 1 : 0;
    if (quality->shortage > quality->longest_shortage)
        quality->longest_shortage = quality->shortage;
    for (uint32_t i = 0; i < events.event_count; i++)
        quality->frozen += events.events[i].kind == CAIRN_EVENT_FROZEN;
    // A pass over every body between steps would cool the caches that the next step is timed with.
    return !run->options->peaks || (measure_drift(run, quality) && measure_joint_gap(run, quality));
}

static double mean_substeps(const Run *run, const Quality *quality)
{
    return run->steps_done ? (double)quality->substep_sum / run->steps_done : 0;
}

static bool finish(Run *run, void *state)
{
    Quality *quality = state;
    if (!measure_drift(run, quality) || !measure_joint_gap(run, quality) || !measure_overlap(run, quality))
        return false;
    json_t *json = run->summary;
    json_object_set_new(json, "drift", json_real(quality->drift));
    json_object_set_new(json, "joint_gap", json_real(quality->joint_gap));
    json_object_set_new(json, "overlap", json_real(quality->overlap));
    if (run->options->peaks) {
        json_object_set_new(json, "peak_drift", json_real(quality->peak_drift));
        json_object_set_new(json, "peak_joint_gap", json_real(quality->peak_joint_gap));
    }
    json_object_set_new(json, "max_substeps", json_integer(quality->max_substeps));
    json_object_set_new(json, "mean_substeps", json_real(mean_substeps(run, quality)));
    json_object_set_new(json, "saturated_steps", json_integer(quality->saturated_steps));
    json_object_set_new(json, "frozen", json_integer(quality->frozen));
    return true;
}

static void print_length(const Run *run, const char *name, double last, double peak)
{
    printf("  %-9s %.3g m at the end", name, last);
    if (run->options->peaks)
        printf(", %.3g m at the peak", peak);
    putchar('\n');
}

static void print(const Run *run, const void *state)
{
    const Quality *quality = state;
    printf("  substeps  %.1f mean, %" PRIu32 " max in the busiest island", mean_substeps(run, quality),
           quality->max_substeps);
    if (quality->longest_shortage >= LASTING_SHORTAGE)
        printf("; too few for the load in %" PRIu32 " steps", quality->saturated_steps);
    putchar('\n');
    if (quality->overlap > 0)
        printf("  overlap   %.1f mm in the deepest contact at the end\n", 1e3 * quality->overlap);
    if (quality->start_count)
        print_length(run, "max move", quality->drift, quality->peak_drift);
    if (quality->joint_room)
        print_length(run, "joint gap", quality->joint_gap, quality->peak_joint_gap);
    if (quality->frozen)
        printf("  frozen    %" PRIu32 " bodies that left the range of positions or speeds\n", quality->frozen);
}

static void release(void *state)
{
    Quality *quality = state;
    free(quality->starts);
    free(quality->joints);
}

const Reporter quality_reporter = {.state_size = sizeof(Quality),
                                   .start = start,
                                   .after_step = after_step,
                                   .finish = finish,
                                   .print = print,
                                   .release = release};
