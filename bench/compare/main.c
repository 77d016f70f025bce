// `cairn-bench`: the same scenes, in one process, on Cairn and on each peer that the build found.
#include "bench/compare/report.h"
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/flags.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_SCENES "pyramid,wall,village,city,wreck,spheres,spheres:3000,debris,net,ragdolls,chain,wall:10"

typedef struct Options {
    const char *engines, *threads, *widths;
    uint32_t steps, rounds, rays;
    bool peaks;
    Format format;
    cairn_settings settings;
} Options;

#define FIELD(name) offsetof(Options, name)

static const Flag flags[] = {
    {"--engines", "LIST", FLAG_TEXT, FIELD(engines), 0, 0, "of cairn, box3d, jolt and bullet (all in this build)"},
    {"--threads", "LIST", FLAG_TEXT, FIELD(threads), 0, 0, "thread counts (1,2; for rays, 1)"},
    {"--simd", "LIST", FLAG_TEXT, FIELD(widths), 0, 0, "Cairn's widths, or all (auto)"},
    {"--steps", "N", FLAG_COUNT, FIELD(steps), 1, 1e7, "steps to time (each scene has its own)"},
    {"--rounds", "N", FLAG_COUNT, FIELD(rounds), 1, MAX_ROUNDS, "turns for each engine (3)"},
    {"--rays", "N", FLAG_COUNT, FIELD(rays), 1, 1e8, "time N ray casts into the settled scene (debris)"},
    {"--peaks", NULL, FLAG_ON, FIELD(peaks), 0, 0, "report the largest drift of any step, not the last"},
    {"--format", "text|markdown|csv", FLAG_CHOICE, FIELD(format), 0, 0, "of the table (text)"},
    {"--substeps", "N", FLAG_COUNT, FIELD(settings.min_substeps), 1, 65536, "Cairn's fewest substeps"},
    {"--max-substeps", "N", FLAG_COUNT, FIELD(settings.max_substeps), 1, 65536, "Cairn's most substeps"},
    {"--accuracy", "A", FLAG_REAL, FIELD(settings.accuracy), 0, 1, "Cairn's accuracy"},
    {"--broadphase", "tree|sweep", FLAG_CHOICE, FIELD(settings.broadphase), 0, 0, "how Cairn finds pairs"},
    {0}};

// A scene takes the first entry that has its name, or its name and size.
static const struct {
    const char *spec;
    uint32_t steps;
    bool rests;
} lengths[] = {{"wall:10", 2000, true}, {"wall", 200, true},   {"pyramid", 100, true},
               {"village", 100, true},  {"city", 20, true},    {"tower", 3600, true},
               {"anvil", 3600, true},   {"chain", 600, false}, {"net", 200, false}};

static Task plan_task(const char *spec, const Options *options)
{
    Task task = {.spec = spec, .steps = options->rays ? 600 : 300, .peaks = options->peaks};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
        if (strcmp(lengths[i].spec, spec) == 0 || strcmp(lengths[i].spec, scene_find(spec)->name) == 0) {
            task.steps = lengths[i].steps;
            task.rests = lengths[i].rests;
            break;
        }
    if (options->steps)
        task.steps = options->steps;
    return task;
}

static bool compare_on(const char *spec, const Options *options, const Lineup *lineup)
{
    Task task = plan_task(spec, options);
    char error[SCENE_ERROR_SIZE];
    if (!scene_build(spec, &task.scene, error))
        return complain("%s: %s", spec, error);
    Result results[MAX_ENTRANTS];
    uint32_t count;
    const bool ok = (!options->rays || prepare_rays(&task, options->rays)) &&
                    run_rounds(&task, lineup, options->rounds, results, &count);
    if (ok)
        report_results(options->format, &task, results, count);
    free(task.rays);
    scene_free(&task.scene);
    return ok;
}

static bool choose_scenes(const char *list, const Options *options, Words *scenes)
{
    if (!split_list(list ? list : options->rays ? "debris" : USUAL_SCENES, scenes))
        return false;
    for (uint32_t i = 0; i < scenes->count; i++)
        if (!scene_find(scenes->words[i]))
            return complain("%s: there is no built-in scene of this name", scenes->words[i]);
    return true;
}

int main(int argc, char **argv)
{
    Options options = {.rounds = 3, .settings = cairn_world_defaults().settings};
    Arguments arguments;
    if (argc < 1 || !flags_read(flags, argv + 1, &options, &arguments))
        return EXIT_USAGE;
    if (arguments.help) {
        puts("usage: cairn-bench [SCENE,SCENE,...] [options]\n\nThe default scenes are " USUAL_SCENES ".\n");
        flags_print_help(flags);
        return EXIT_SUCCESS;
    }
    static Lineup lineup;
    Words scenes;
    const char *threads = options.threads ? options.threads : options.rays ? "1" : "1,2";
    if (!choose_scenes(arguments.operand, &options, &scenes) ||
        !lineup_choose(options.engines, threads, options.widths, options.settings, &lineup))
        return EXIT_USAGE;

    report_heading(options.format, &lineup, options.rounds, options.rays > 0);
    bool ok = true;
    for (uint32_t i = 0; i < scenes.count; i++)
        ok &= compare_on(scenes.words[i], &options, &lineup);
    return ok ? EXIT_SUCCESS : EXIT_UNUSABLE;
}
