// The flags of `cairn run` and `cairn replay`, their defaults, and the checks that span several of them.
#include "runtime/tools/cli/options.h"
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/scenes/scene.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SUBSTEPS = 65536 };

#define FIELD(name) offsetof(RunOptions, name)
#define SETTING(name) FIELD(open.world.settings.name)

// Those before --steps change the motion, so a replay does not take them.
static const Flag flags[] = {
    {"--dt", "S", FLAG_REAL, FIELD(dt), 1e-6, 1, "seconds per step (1/60)"},
    {"--drop", "N", FLAG_COUNT, FIELD(open.drop), 0, MAX_PROPS, "let so many props fall on the scene (0)"},
    {"--gravity", "X,Y,Z", FLAG_VECTOR, SETTING(gravity), -1e9, 1e9, "in m/s^2 (0,-9.81,0)"},
    {"--no-sleep", NULL, FLAG_OFF, SETTING(sleep), 0, 0, "solve every body in full at every step"},
    {"--bullets", NULL, FLAG_ON, FIELD(bullets), 0, 0, "sweep dynamic bodies against moving ones too"},
    {"--no-continuous", NULL, FLAG_OFF, SETTING(continuous), 0, 0, "do not sweep fast bodies at all"},
    {"--substeps", "N", FLAG_COUNT, SETTING(min_substeps), 1, UINT32_MAX, "the fewest substeps of an island"},
    {"--max-substeps", "N", FLAG_COUNT, SETTING(max_substeps), 1, MAX_SUBSTEPS, "the most substeps of an island"},
    {"--substep-budget", "N", FLAG_COUNT, SETTING(substep_budget), 0, UINT32_MAX,
     "extra constraints times substeps in one step"},
    {"--accuracy", "A", FLAG_REAL, SETTING(accuracy), 0, 1, "0 for speed, to 1 for exact tipping"},
    {"--slop", "M", FLAG_REAL, SETTING(contact_slop), 0, 1, "metres of overlap that are left alone"},

    {"--steps", "N", FLAG_COUNT, FIELD(steps), 0, 1e9, "steps to take (600, or all of a recording)"},
    {"--from", "STEP", FLAG_COUNT, FIELD(from), 1, UINT32_MAX, "the first step of a recording to play (1)"},
    {"--threads", "N", FLAG_COUNT, FIELD(open.world.threads), 1, CAIRN_MAX_THREADS,
     "threads, the caller's included (cores)"},
    {"--simd", "auto|scalar|sse2|avx2|avx512|neon", FLAG_CHOICE, SETTING(simd), 0, 0, "instruction set (auto)"},
    {"--broadphase", "tree|sweep", FLAG_CHOICE, SETTING(broadphase), 0, 0, "how pairs are found"},
    {"--serial-below", "N", FLAG_COUNT, SETTING(serial_below), 0, UINT32_MAX,
     "use one thread while fewer bodies are awake"},
    {"--serial-below-moved", "N", FLAG_COUNT, SETTING(serial_below_moved), 0, UINT32_MAX,
     "the same for finding pairs, by moved bodies"},
    {"--serial-below-pairs", "N", FLAG_COUNT, SETTING(serial_below_pairs), 0, UINT32_MAX,
     "the same for the narrowphase, by pairs"},
    {"--serial-below-constraints", "N", FLAG_COUNT, SETTING(serial_below_constraints), 0, UINT32_MAX,
     "the same for one island, by constraints"},
    {"--allow-outside-files", NULL, FLAG_ON, FIELD(open.allow_outside_files), 0, 0,
     "let a glTF file name files outside its folder"},

    {"--json", NULL, FLAG_ON, FIELD(json), 0, 0, "print the summary as one JSON object"},
    {"--peaks", NULL, FLAG_ON, FIELD(peaks), 0, 0, "measure drift and joint gaps after every step"},
    {"--state", "FILE.csv", FLAG_OUTPUT, FIELD(state_path), 0, 0, "write the state after the last step"},
    {"--state-every", "K", FLAG_COUNT, FIELD(state_every), 1, UINT32_MAX, "and after every K-th step"},
    {"--profile", NULL, FLAG_ON, FIELD(profile), 0, 0, "say where the time went, and what more cores would gain"},
    {"--save", "FILE", FLAG_OUTPUT, FIELD(save_path), 0, 0, "write the world after the last step, to run on from"},
    {"--record", "FILE", FLAG_OUTPUT, FIELD(record_path), 0, 0, "write a recording of the whole run"},
    {"--keyframe-every", "K", FLAG_COUNT, FIELD(keyframe_steps), 1, UINT32_MAX,
     "with the whole state after every K-th step (600)"},
    {"--trace", "FILE.json", FLAG_OUTPUT, FIELD(trace_path), 0, 0, "write every job, for Perfetto or speedscope"},
    {"--trace-from", "STEP", FLAG_COUNT, FIELD(trace_from), 1, UINT32_MAX, "the first step to trace (1)"},
    {"--trace-to", "STEP", FLAG_COUNT, FIELD(trace_to), 1, UINT32_MAX, "the last step to trace"},
    {"--trace-last", "N", FLAG_COUNT, FIELD(trace.keep_steps), 1, UINT32_MAX, "keep only the latest N steps"},
    {"--trace-budget", "MS", FLAG_REAL, FIELD(trace.budget_ms), 1e-6, 1e6,
     "stop tracing after a step that takes longer"},
    {"--trace-events", "N", FLAG_COUNT, FIELD(trace.max_events), 1, 1e9, "room for so many events (500000)"},
    {"--trace-detail", "full|names", FLAG_CHOICE, FIELD(trace_detail), 0, 0,
     "names alone let speedscope total jobs (full)"},
    {"--bake", "FILE.glb", FLAG_OUTPUT, FIELD(bake_path), 0, 0, "write the scene with its motion as a glTF animation"},
    {"--bake-every", "K", FLAG_COUNT, FIELD(bake_every), 1, UINT32_MAX, "with a key frame for every K-th step (1)"},
    {0}};

_Static_assert(sizeof flags / sizeof *flags <= MAX_FLAGS, "raise MAX_FLAGS");

// A bound on substeps that the command line gives takes the other one with it.
static void order_substeps(const RunOptions *options, cairn_settings *settings)
{
    if (settings->min_substeps > MAX_SUBSTEPS)
        settings->min_substeps = MAX_SUBSTEPS;
    if (settings->min_substeps <= settings->max_substeps)
        return;
    if (!flag_given(flags, &options->arguments, "--max-substeps"))
        settings->max_substeps = settings->min_substeps;
    else if (!flag_given(flags, &options->arguments, "--substeps"))
        settings->min_substeps = settings->max_substeps;
}

void run_options_override(const RunOptions *options, cairn_settings *settings)
{
    for (size_t i = 0; flags[i].name; i++) {
        const size_t offset = flags[i].offset - FIELD(open.world.settings);
        if (options->arguments.given[i] && offset < sizeof *settings)
            memcpy((char *)settings + offset, (const char *)options + flags[i].offset, flag_size(&flags[i]));
    }
    order_substeps(options, settings);
}

static bool check_trace_flags(const RunOptions *options)
{
    for (size_t i = 0; flags[i].name && !options->trace_path; i++)
        if (options->arguments.given[i] && strstr(flags[i].name, "--trace-"))
            return complain("%s needs --trace FILE.json", flags[i].name);
    if (options->trace_from > options->trace_to)
        return complain("--trace-from is after --trace-to");
    if (options->trace_to < options->from)
        return complain("--trace-to is before --from");
    const uint64_t last = (uint64_t)options->from - 1 + options->steps;
    if (flag_given(flags, &options->arguments, "--trace-from") && options->trace_from > last)
        return complain("--trace-from is after the last step, %u", (unsigned)last);
    return true;
}

static bool run_options_given(const RunOptions *options, const char *flag)
{
    return flag_given(flags, &options->arguments, flag);
}

static const Flag *first_flag_of_replay(void)
{
    const Flag *flag = flags;
    while (strcmp(flag->name, "--steps") != 0)
        flag++;
    return flag;
}

static bool check_recording_flags(const RunOptions *options)
{
    if (run_options_given(options, "--keyframe-every") && !options->record_path)
        return complain("--keyframe-every needs --record FILE");
    if (!options->open.recording)
        return !run_options_given(options, "--from") || complain("--from is for `cairn replay`");
    for (const Flag *flag = flags; flag < first_flag_of_replay(); flag++)
        if (options->arguments.given[flag - flags])
            return complain("%s would change the motion of a recording", flag->name);
    return options->arguments.operand || options->arguments.help ||
           complain("which recording? See `cairn replay --help`");
}

bool run_options_read(char **argv, bool replaying, RunOptions *options)
{
    *options = (RunOptions){.open.world = cairn_world_defaults(), .dt = 1.0f / 60, .bake_every = 1};
    options->open.world.tag = 1; // or else two runs would save different files
    cairn_world_def *world = &options->open.world;
    world->threads = cairn_core_count();
    options->trace = cairn_trace_defaults();
    options->open.recording = replaying;
    options->steps = replaying ? UINT32_MAX : 600;
    options->keyframe_steps = cairn_record_defaults().keyframe_steps;
    options->from = options->trace_from = 1;
    options->trace_to = UINT32_MAX;
    if (!flags_read(flags, argv, options, &options->arguments))
        return false;
    options->scene = options->arguments.operand ? options->arguments.operand : DEFAULT_SCENE;
    options->open.keep_source = options->bake_path;
    order_substeps(options, &world->settings);

    if (options->state_every && !options->state_path)
        return complain("--state-every needs --state FILE.csv");
    if (!check_trace_flags(options) || !check_recording_flags(options))
        return false;
    if (flag_given(flags, &options->arguments, "--bake-every") && !options->bake_path)
        return complain("--bake-every needs --bake FILE.glb");
    if (!cairn_simd_available(world->settings.simd))
        return complain("--simd: this CPU or build lacks %s", cairn_simd_name(world->settings.simd));
    const char *error = cairn_world_def_error(world);
    return !error || complain("%s", error);
}

static void print_replay_help(void)
{
    puts("usage: cairn replay RECORDING [options]\n\n"
         "Plays a recording again, checks the hash of each step, and prints how it went.\n\nOptions:");
    flags_print_help(first_flag_of_replay());
    puts("\nExit status: 0; 1 for a file that cannot be used; 2 for a wrong command line; 3 if a step differs.");
}

void run_options_print_help(bool replaying)
{
    if (replaying) {
        print_replay_help();
        return;
    }
    puts("usage: cairn run [SCENE] [options]\n\n"
         "Steps a scene and prints how it went. SCENE is a file (glTF, GLB or a saved world)\n"
         "or a built-in scene NAME[:SIZE]; the default is " DEFAULT_SCENE ".\n\n"
         "Options (a setting that shows no default has the library's):");
    flags_print_help(flags);
    puts("\nBuilt-in scenes, with their default SIZE:");
    for (const SceneKind *kind = scene_kinds(); kind->name; kind++)
        printf("  %-9s%6u  %s\n", kind->name, (unsigned)kind->default_size, kind->summary);
    puts("\nExit status: 0; 1 for a scene or file that cannot be used; 2 for a wrong command line.");
}
