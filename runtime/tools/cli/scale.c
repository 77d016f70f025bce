// The flags of `cairn scale`, and its measurements.
#include "runtime/tools/cli/scale.h"

#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/flags.h"
#include "runtime/tools/cli/output.h"
#include "runtime/tools/cli/progress.h"
#include "runtime/tools/scenes/open.h"
#include "runtime/tools/scenes/scene.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MAX_REPEATS 99

typedef struct Sweep {
    uint32_t values[MAX_SWEEP], count;
} Sweep;

typedef struct ScaleOptions {
    const char *scene, *threads_text, *sizes_text, *csv_path, *svg_path;
    uint32_t steps, repeats, drop;
    bool sleep, allow_outside_files, recording;
    Sweep threads, sizes;
} ScaleOptions;

#define FIELD(name) offsetof(ScaleOptions, name)

static const Flag flags[] = {
    {"--threads", "N,N,...", FLAG_TEXT, FIELD(threads_text), 0, 0, "thread counts to measure (1, 2, 4 ... cores)"},
    {"--sizes", "N,N,...", FLAG_TEXT, FIELD(sizes_text), 0, 0,
     "sizes of a built-in scene (half, 3/4 and all of its own)"},
    {"--steps", "N", FLAG_COUNT, FIELD(steps), 1, 1e9, "steps in each run (120, or all of a recording)"},
    {"--drop", "N", FLAG_COUNT, FIELD(drop), 0, MAX_PROPS, "let so many props fall on the scene (0)"},
    {"--repeats", "N", FLAG_COUNT, FIELD(repeats), 1, MAX_REPEATS, "runs to take the median of (3)"},
    {"--sleep", NULL, FLAG_ON, FIELD(sleep), 0, 0, "let bodies fall asleep"},
    {"--no-sleep", NULL, FLAG_OFF, FIELD(sleep), 0, 0, "keep them awake (the default)"},
    {"--allow-outside-files", NULL, FLAG_ON, FIELD(allow_outside_files), 0, 0,
     "let a glTF file name files outside its folder"},
    {"--csv", "FILE.csv", FLAG_OUTPUT, FIELD(csv_path), 0, 0, "write the table"},
    {"--svg", "FILE.svg", FLAG_OUTPUT, FIELD(svg_path), 0, 0, "write a plot"},
    {0}};

static void sweep_add(Sweep *sweep, uint32_t value)
{
    for (uint32_t i = 0; i < sweep->count; i++)
        if (sweep->values[i] == value)
            return;
    sweep->values[sweep->count++] = value;
}

static bool read_sweep(const char *flag, const char *text, uint32_t max, Sweep *sweep)
{
    for (const char *next = text;;) {
        char *end;
        const unsigned long long value = strtoull(next, &end, 10);
        if (*next < '0' || *next > '9' || value < 1 || value > max || (*end && *end != ','))
            return complain("%s: \"%s\" is not a list of whole numbers from 1 to %u", flag, text, (unsigned)max);
        if (sweep->count == MAX_SWEEP)
            return complain("%s: more than %d values", flag, MAX_SWEEP);
        sweep_add(sweep, (uint32_t)value);
        if (!*end)
            return true;
        next = end + 1;
    }
}

static bool choose_sweeps(ScaleOptions *options, uint32_t cores)
{
    sweep_add(&options->threads, 1); // what every speed-up is against
    for (uint32_t threads = 2; !options->threads_text && threads < 2 * cores; threads *= 2)
        sweep_add(&options->threads, threads < cores ? threads : cores);
    if (options->threads_text && !read_sweep("--threads", options->threads_text, CAIRN_MAX_THREADS, &options->threads))
        return false;

    const SceneKind *kind = scene_find(options->scene);
    if (options->sizes_text && !kind)
        return complain("--sizes needs a built-in scene, and \"%s\" is not one", options->scene);
    if (options->sizes_text)
        return read_sweep("--sizes", options->sizes_text, kind->max_size, &options->sizes);
    for (uint32_t quarters = 2; kind && !strchr(options->scene, ':') && quarters <= 4; quarters++)
        sweep_add(&options->sizes, (kind->default_size * quarters + 3) / 4);
    return true;
}

static cairn_status time_steps(const ScaleOptions *options, cairn_world *world, double *ms)
{
    cairn_settings settings;
    cairn_status status = cairn_world_get_settings(world, &settings);
    settings.sleep = options->sleep;
    if (status == CAIRN_OK)
        status = cairn_world_set_settings(world, &settings);
    const double start = seconds_now();
    for (uint32_t step = 0; status == CAIRN_OK && step < options->steps; step++) {
        status = scene_before_step(world);
        if (status == CAIRN_OK)
            status = cairn_world_step(world, 1.0f / 60);
    }
    *ms = 1e3 * (seconds_now() - start) / options->steps;
    return status;
}

// The calls between the steps do not count. A recording with no step at all fails at its first.
static cairn_status time_replay(const ScaleOptions *options, cairn_replay *replay, double *ms)
{
    cairn_replay_info info = {0};
    cairn_status status;
    double sum = 0;
    do {
        status = cairn_replay_step(replay);
        if (status == CAIRN_OK)
            status = cairn_replay_get_info(replay, &info);
        sum += info.step_ms;
    } while (status == CAIRN_OK && info.step < info.steps && info.step < options->steps);
    *ms = info.step ? sum / info.step : 0;
    return status;
}

// Steps a fresh world, and fills in the mean time of a step. With a profile, it fills in the curve's predictions too.
static bool run_once(const ScaleOptions *options, Curve *curve, uint32_t threads, cairn_profile *profile, double *ms)
{
    OpenOptions open = {.world = cairn_world_defaults(), .allow_outside_files = options->allow_outside_files};
    open.drop = options->drop;
    open.recording = options->recording;
    open.world.threads = threads;
    OpenScene scene;
    char error[OPEN_ERROR_SIZE];
    if (!open_scene(curve->scene, &open, &scene, error))
        return complain("%s: %s", curve->scene, error);

    cairn_status status = profile ? cairn_profile_start(scene.world) : CAIRN_OK;
    if (status == CAIRN_OK)
        status = scene.replay ? time_replay(options, scene.replay, ms) : time_steps(options, scene.world, ms);

    cairn_stats stats;
    if (status == CAIRN_OK && profile)
        status = cairn_profile_get(scene.world, profile);
    if (status == CAIRN_OK)
        status = cairn_world_get_stats(scene.world, &stats);
    if (status == CAIRN_OK)
        curve->bodies = stats.bodies;
    else
        complain("%s: %s: %s", curve->scene, cairn_status_name(status), cairn_world_error(scene.world));
    close_scene(&scene);
    return status == CAIRN_OK;
}

static int compare_times(const void *a, const void *b)
{
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

// Thread counts take turns, so that a change in the machine's speed falls on all of them.
static bool measure(const ScaleOptions *options, Curve *curve, uint32_t curves_done, uint32_t curve_count)
{
    cairn_profile profile;
    double times[MAX_SWEEP][MAX_REPEATS], profiled_ms;
    if (!run_once(options, curve, 1, &profile, &profiled_ms))
        return false;
    curve->serial_fraction = profile.serial_fraction;
    memcpy(&curve->predicted[1], profile.predicted_speedup, sizeof profile.predicted_speedup);

    const uint32_t repeats = options->repeats, counts = options->threads.count;
    for (uint32_t run = 0; run < repeats * counts; run++) {
        progress_show(curves_done * repeats * counts + run, curve_count * repeats * counts);
        if (!run_once(options, curve, options->threads.values[run % counts], NULL, &times[run % counts][run / counts]))
            return false;
    }
    for (uint32_t i = 0; i < counts; i++) {
        qsort(times[i], repeats, sizeof(double), compare_times);
        curve->step_ms[options->threads.values[i]] = (times[i][(repeats - 1) / 2] + times[i][repeats / 2]) / 2;
    }
    return true;
}

static bool write_output(Output *output, const Scaling *scaling, void (*print)(const Scaling *scaling, FILE *out))
{
    if (output)
        print(scaling, output_stream(output));
    return !output || output_check(output);
}

static bool sweep(const ScaleOptions *options, Scaling *scaling)
{
    Output *csv = NULL, *svg = NULL;
    if ((options->csv_path && !(csv = output_open(options->csv_path))) ||
        (options->svg_path && !(svg = output_open(options->svg_path))))
        return false;
    scaling->curve_count = options->sizes.count ? options->sizes.count : 1;
    for (uint32_t i = 0; i < scaling->curve_count; i++) {
        Curve *curve = &scaling->curves[i];
        curve->scene = options->sizes.count ? curve->built_in : options->scene;
        if (options->sizes.count)
            snprintf(curve->built_in, sizeof curve->built_in, "%s:%u", scene_find(options->scene)->name,
                     (unsigned)options->sizes.values[i]);
        if (!measure(options, curve, i, scaling->curve_count))
            return false;
    }
    progress_erase();
    if (!write_output(csv, scaling, scaling_print_csv) || !write_output(svg, scaling, scaling_print_svg) ||
        !outputs_close())
        return false;
    scaling_print_table(scaling, stdout);
    if (fflush(stdout) != 0 || ferror(stdout))
        return complain("standard output: cannot write: %s", strerror(errno));
    return outputs_publish();
}

static bool adapt_to_recording(ScaleOptions *options, const Arguments *arguments)
{
    static const char *const refused[] = {"--drop", "--sleep", "--no-sleep"};
    options->recording = is_recording(options->scene);
    for (size_t i = 0; options->recording && i < sizeof refused / sizeof *refused; i++)
        if (flag_given(flags, arguments, refused[i]))
            return complain("%s would change the motion of a recording", refused[i]);
    if (options->recording && !flag_given(flags, arguments, "--steps"))
        options->steps = UINT32_MAX;
    return true;
}

int scale_command(char **argv)
{
    ScaleOptions options = {.steps = 120, .repeats = 3};
    Arguments arguments = {0};
    if (!flags_read(flags, argv, &options, &arguments))
        return EXIT_USAGE;
    if (arguments.help) {
        puts("usage: cairn scale [SCENE] [options]\n\n"
             "Times a scene on several thread counts and at several sizes, and sets the measured speed-up\n"
             "beside the one predicted from a run on one thread. SCENE is as for `cairn run`, or a "
             "recording.\n\nOptions:");
        flags_print_help(flags);
        return EXIT_SUCCESS;
    }
    options.scene = arguments.operand ? arguments.operand : DEFAULT_SCENE;
    const uint32_t cores = cairn_core_count();
    if (!adapt_to_recording(&options, &arguments) || !choose_sweeps(&options, cores))
        return EXIT_USAGE;

    Scaling scaling = {.cores = cores};
    const bool ok = sweep(&options, &scaling);
    outputs_discard();
    return ok ? EXIT_SUCCESS : EXIT_UNUSABLE;
}
