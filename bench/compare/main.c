// `cairn-bench`: the same scenes, in one process, on Cairn and on each peer that the build found.
#include "bench/compare/report.h"
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/flags.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Options {
    const char *engines, *threads, *widths;
    uint32_t steps, rounds;
    bool peaks;
    Format format;
    cairn_settings settings;
} Options;

#define FIELD(name) offsetof(Options, name)

static const Flag flags[] = {
    {"--engines", "LIST", FLAG_TEXT, FIELD(engines), 0, 0, "of cairn, box3d, jolt, physx and bullet (the first four)"},
    {"--threads", "LIST", FLAG_TEXT, FIELD(threads), 0, 0, "thread counts (1,2); queries take the first"},
    {"--simd", "LIST", FLAG_TEXT, FIELD(widths), 0, 0, "Cairn's widths, or all (auto)"},
    {"--steps", "N", FLAG_COUNT, FIELD(steps), 1, 1e7, "steps, or thousands of queries (each task has its own)"},
    {"--rounds", "N", FLAG_COUNT, FIELD(rounds), 1, MAX_ROUNDS, "turns for each engine (3)"},
    {"--peaks", NULL, FLAG_ON, FIELD(peaks), 0, 0, "report the largest drift of any step, not the last"},
    {"--format", "text|markdown|csv|summary", FLAG_CHOICE, FIELD(format), 0, 0, "of the table (text)"},
    {"--substeps", "N", FLAG_COUNT, FIELD(settings.min_substeps), 1, 65536, "Cairn's fewest substeps"},
    {"--max-substeps", "N", FLAG_COUNT, FIELD(settings.max_substeps), 1, 65536, "Cairn's most substeps"},
    {"--accuracy", "A", FLAG_REAL, FIELD(settings.accuracy), 0, 1, "Cairn's accuracy"},
    {"--broadphase", "tree|sweep", FLAG_CHOICE, FIELD(settings.broadphase), 0, 0, "how Cairn finds pairs"},
    {0}};

static bool compare_on(const char *spec, const Options *options, const Lineup *lineup)
{
    Task task;
    Result results[MAX_ENTRANTS];
    uint32_t count;
    bool ok = task_prepare(spec, options->steps, &task);
    task.peaks = options->peaks;
    ok = ok && run_rounds(&task, lineup, options->rounds, results, &count);
    if (ok)
        report_results(options->format, &task, results, count);
    task_free(&task);
    return ok;
}

int main(int argc, char **argv)
{
    Options options = {.threads = "1,2", .rounds = 3, .settings = cairn_world_defaults().settings};
    Arguments arguments;
    if (argc < 1 || !flags_read(flags, argv + 1, &options, &arguments))
        return EXIT_USAGE;
    if (arguments.help) {
        puts("usage: cairn-bench [TASK,TASK,...] [options]\n");
        tasks_print_help();
        flags_print_help(flags);
        return EXIT_SUCCESS;
    }
    static Lineup lineup;
    Words specs;
    if (!tasks_choose(arguments.operand ? arguments.operand : "all", &specs) ||
        !lineup_choose(options.engines, options.threads, options.widths, options.settings, &lineup))
        return EXIT_USAGE;

    report_heading(options.format, &lineup, options.rounds);
    bool ok = true;
    for (uint32_t i = 0; i < specs.count; i++)
        ok &= compare_on(specs.words[i], &options, &lineup);
    return ok ? EXIT_SUCCESS : EXIT_UNUSABLE;
}
