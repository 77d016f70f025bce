// Works out the ratios, and lays out the table.
#include "bench/compare/report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { COLUMNS = 10, CELL_SIZE = 64 };

static void print_row(Format format, char cells[COLUMNS][CELL_SIZE])
{
    static const int widths[COLUMNS] = {-16, 5, 7, -12, 9, 9, 6, 7, 7, 0};
    const bool markdown = format == FORMAT_MARKDOWN;
    for (int i = 0; i < COLUMNS; i++)
        printf("%s%*s", markdown ? (i ? " | " : "| ") : (i ? "  " : ""), widths[i], cells[i]);
    puts(markdown ? " |" : "");
}

static void print_engines(const Lineup *lineup)
{
    for (uint32_t i = 0; i < lineup->count; i++) {
        uint32_t first = 0;
        while (lineup->entrants[first].engine != lineup->entrants[i].engine)
            first++;
        char text[128];
        lineup->entrants[i].engine->describe(text, sizeof text);
        if (first == i)
            printf("%s. ", text);
    }
}

void report_heading(Format format, const Lineup *lineup, uint32_t rounds)
{
    if (format == FORMAT_CSV) {
        puts("scene,bodies,steps,threads,engine,ratio,scaling,ms,slowest_ms,megabytes,drift,gap,height,lost,hits,"
             "distance");
        return;
    }
    print_engines(lineup);
    printf("\nMedians of %u interleaved round%s. Ratio: times as fast as the fastest peer (with none, the scalar path)."
           "\n\n",
           rounds, rounds == 1 ? "" : "s");
    if (format == FORMAT_SUMMARY) {
        puts("| Scene | Bodies | Steps | Cairn | Fastest peer | Ratio | Slowest step, Cairn / peer | Cairn | Peer |\n"
             "|---|--:|--:|--:|--:|--:|--:|---|---|");
        return;
    }
    char cells[COLUMNS][CELL_SIZE] = {"scene",   "steps", "threads", "engine", "ms/step",
                                      "slowest", "ratio", "scaling", "MB",     "outcome"};
    print_row(format, cells);
    if (format == FORMAT_MARKDOWN)
        puts("|---|--:|--:|---|--:|--:|--:|--:|--:|---|");
}

// The fastest peer on as many threads; with no peer the scalar path; else null.
static const Result *rival_of(const Task *task, const Result *result, const Result *results, uint32_t count)
{
    const Result *peer = NULL, *scalar = NULL;
    for (const Result *other = results; other < results + count; other++) {
        if (other->entrant->setup.threads != result->entrant->setup.threads || !result_counts(task, other))
            continue;
        if (other->entrant->engine != &own_engine) {
            if (!peer || other->figures[FIGURE_MS] < peer->figures[FIGURE_MS])
                peer = other;
        } else if (other->entrant->setup.settings.simd == CAIRN_SIMD_SCALAR) {
            scalar = other;
        }
    }
    return peer ? peer : scalar;
}

// NaN if there is nothing to compare.
static double speed_ratio(const Task *task, const Result *result, const Result *rival)
{
    return rival && result_counts(task, result) ? rival->figures[FIGURE_MS] / result->figures[FIGURE_MS] : NAN;
}

// Against the same engine on one thread, or NaN.
static double scaling(const Result *result, const Result *results, uint32_t count)
{
    for (uint32_t i = 0; i < count && result->entrant->setup.threads > 1; i++)
        if (results[i].entrant->setup.threads == 1 && strcmp(results[i].entrant->name, result->entrant->name) == 0)
            return results[i].figures[FIGURE_MS] / result->figures[FIGURE_MS];
    return NAN;
}

static void write_number(char cell[CELL_SIZE], double value, int decimals, const char *unit)
{
    if (!isnan(value))
        snprintf(cell, CELL_SIZE, "%.*f%s", decimals, value, unit);
}

static void write_quality(char cell[CELL_SIZE], const Task *task, const double *figures)
{
    if (task->kind == TASK_RAYS)
        snprintf(cell, CELL_SIZE, "distance %.4g, %.1f%% hit", figures[FIGURE_DISTANCE], 100 * figures[FIGURE_HITS]);
    else if (task->kind == TASK_OVERLAPS)
        snprintf(cell, CELL_SIZE, "%.3g bodies each", figures[FIGURE_HITS]);
    else if (task->scene.joint_count)
        snprintf(cell, CELL_SIZE, "gap %.3g", figures[FIGURE_GAP]);
    else if (task->rests)
        snprintf(cell, CELL_SIZE, "drift %.3g", figures[FIGURE_DRIFT]);
    else
        snprintf(cell, CELL_SIZE, "height %.3g, %.0f lost", figures[FIGURE_HEIGHT], figures[FIGURE_LOST]);
}

static void print_table_row(Format format, const Task *task, const Result *result, double ratio, double speed_up)
{
    const double *figures = result->figures;
    const int decimals = figures[FIGURE_MS] < 1 ? 4 : 2;
    char cells[COLUMNS][CELL_SIZE] = {""};
    snprintf(cells[0], CELL_SIZE, "%s", task->spec);
    write_number(cells[1], task->steps, 0, "");
    write_number(cells[2], result->entrant->setup.threads, 0, "");
    snprintf(cells[3], CELL_SIZE, "%s", result->entrant->name);
    write_number(cells[4], figures[FIGURE_MS], decimals, "");
    write_number(cells[5], figures[FIGURE_SLOWEST_MS], decimals, "");
    write_number(cells[6], ratio, 2, "x");
    write_number(cells[7], speed_up, 2, "x");
    write_number(cells[8], figures[FIGURE_MEGABYTES], 1, "");
    write_quality(cells[9], task, figures);
    print_row(format, cells);
}

static void print_csv_field(double value)
{
    putchar(',');
    if (!isnan(value))
        printf("%.6g", value);
}

static void print_csv_row(const Task *task, const Result *result, double ratio, double speed_up)
{
    printf("%s,%u,%u,%u,%s", task->spec, task->scene.body_count, task->steps, result->entrant->setup.threads,
           result->entrant->name);
    print_csv_field(ratio);
    print_csv_field(speed_up);
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        print_csv_field(result->figures[figure]);
    putchar('\n');
}

// Adds to a cell that lists one value for each thread count.
static void append_number(char cell[CELL_SIZE], const char *label, double value, const char *unit)
{
    const size_t used = strlen(cell);
    const int decimals = value < 0.1 ? 3 : value < 10 ? 2 : 1;
    snprintf(cell + used, CELL_SIZE - used, "%s%s%s%.*f%s", used ? " / " : "", label, *label ? " " : "", decimals,
             value, unit);
}

// The last three columns are those of the first thread count.
static void print_summary_row(const Task *task, const Result *results, uint32_t count)
{
    char own[CELL_SIZE] = "", rivals[CELL_SIZE] = "", ratios[CELL_SIZE] = "", slowest[CELL_SIZE] = "";
    char outcome[CELL_SIZE] = "", rival_outcome[CELL_SIZE] = "";
    for (const Result *result = results; result < results + count; result++) {
        const Result *rival = rival_of(task, result, results, count);
        if (result->entrant->engine != &own_engine || rival == result)
            continue;
        append_number(own, "", result->figures[FIGURE_MS], "");
        if (!rival)
            continue;
        append_number(rivals, rival->entrant->name, rival->figures[FIGURE_MS], "");
        append_number(ratios, "", speed_ratio(task, result, rival), "x");
        if (*slowest)
            continue;
        append_number(slowest, "", result->figures[FIGURE_SLOWEST_MS], "");
        append_number(slowest, "", rival->figures[FIGURE_SLOWEST_MS], "");
        write_quality(outcome, task, result->figures);
        write_quality(rival_outcome, task, rival->figures);
    }
    printf("| `%s` | %u | %u | %s | %s | **%s** | %s | %s | %s |\n", task->spec, task->scene.body_count, task->steps,
           own, rivals, ratios, slowest, outcome, rival_outcome);
}

void report_results(Format format, const Task *task, const Result *results, uint32_t count)
{
    if (format == FORMAT_SUMMARY)
        print_summary_row(task, results, count);
    for (const Result *result = results; format != FORMAT_SUMMARY && result < results + count; result++) {
        const double ratio = speed_ratio(task, result, rival_of(task, result, results, count));
        const double speed_up = scaling(result, results, count);
        if (format == FORMAT_CSV)
            print_csv_row(task, result, ratio, speed_up);
        else
            print_table_row(format, task, result, ratio, speed_up);
    }
    if (format == FORMAT_TEXT)
        putchar('\n');
    fflush(stdout);
}
