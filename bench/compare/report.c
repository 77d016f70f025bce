// Works out the ratios, and lays out the table.
#include "bench/compare/report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { COLUMNS = 10, CELL_SIZE = 64 };

static void print_row(Format format, char cells[COLUMNS][CELL_SIZE])
{
    static const int widths[COLUMNS] = {-14, 5, 7, -12, 9, 9, 6, 7, 7, 0};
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

void report_heading(Format format, const Lineup *lineup, uint32_t rounds, bool rays)
{
    if (format == FORMAT_CSV) {
        puts("scene,bodies,steps,rays,threads,engine,ratio,scaling,ms,slowest_ms,megabytes,drift,gap,height,lost,hits,"
             "distance");
        return;
    }
    print_engines(lineup);
    printf("\nMedians of %u interleaved round%s. Ratio: times as fast as the fastest peer (with none, the scalar path)."
           "\n\n",
           rounds, rounds == 1 ? "" : "s");
    char cells[COLUMNS][CELL_SIZE] = {"scene",   "steps", "threads", "engine", "ms/step",
                                      "slowest", "ratio", "scaling", "MB",     "metres"};
    if (rays) {
        strcpy(cells[1], "rays");
        strcpy(cells[4], "ms");
    }
    print_row(format, cells);
    if (format == FORMAT_MARKDOWN)
        puts("|---|--:|--:|---|--:|--:|--:|--:|--:|---|");
}

// NaN if there is nothing to compare with on as many threads.
static double speed_ratio(const Result *result, const Result *results, uint32_t count)
{
    double peer = NAN, scalar = NAN;
    for (uint32_t i = 0; i < count; i++) {
        const Entrant *other = results[i].entrant;
        if (other->setup.threads != result->entrant->setup.threads)
            continue;
        if (other->engine != &cairn_engine)
            peer = fmin(peer, results[i].figures[FIGURE_MS]);
        else if (other->setup.settings.simd == CAIRN_SIMD_SCALAR)
            scalar = results[i].figures[FIGURE_MS];
    }
    return (isnan(peer) ? scalar : peer) / result->figures[FIGURE_MS];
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
    if (task->ray_count)
        snprintf(cell, CELL_SIZE, "distance %.4g, %.0f hits", figures[FIGURE_DISTANCE], figures[FIGURE_HITS]);
    else if (task->scene.joint_count)
        snprintf(cell, CELL_SIZE, "gap %.3g", figures[FIGURE_GAP]);
    else if (task->rests)
        snprintf(cell, CELL_SIZE, "drift %.3g", figures[FIGURE_DRIFT]);
    else if (figures[FIGURE_LOST] > 0)
        snprintf(cell, CELL_SIZE, "height %.3g, %.0f lost", figures[FIGURE_HEIGHT], figures[FIGURE_LOST]);
    else
        snprintf(cell, CELL_SIZE, "height %.3g", figures[FIGURE_HEIGHT]);
}

static void print_table_row(Format format, const Task *task, const Result *result, double ratio, double speed_up)
{
    const double *figures = result->figures;
    const int decimals = figures[FIGURE_MS] < 1 ? 4 : 2;
    char cells[COLUMNS][CELL_SIZE] = {""};
    snprintf(cells[0], CELL_SIZE, "%s", task->spec);
    write_number(cells[1], task->ray_count ? task->ray_count : task->steps, 0, "");
    write_number(cells[2], result->entrant->setup.threads, 0, "");
    snprintf(cells[3], CELL_SIZE, "%s", result->entrant->name);
    write_number(cells[4], figures[FIGURE_MS], decimals, "");
    write_number(cells[5], task->ray_count ? NAN : figures[FIGURE_SLOWEST_MS], decimals, "");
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
    printf("%s,%u,%u,%u,%u,%s", task->spec, task->scene.body_count, task->steps, task->ray_count,
           result->entrant->setup.threads, result->entrant->name);
    print_csv_field(ratio);
    print_csv_field(speed_up);
    for (int figure = 0; figure < FIGURE_COUNT; figure++)
        print_csv_field(result->figures[figure]);
    putchar('\n');
}

void report_results(Format format, const Task *task, const Result *results, uint32_t count)
{
    for (const Result *result = results; result < results + count; result++) {
        const double ratio = speed_ratio(result, results, count), speed_up = scaling(result, results, count);
        if (format == FORMAT_CSV)
            print_csv_row(task, result, ratio, speed_up);
        else
            print_table_row(format, task, result, ratio, speed_up);
    }
    if (format == FORMAT_TEXT)
        putchar('\n');
    fflush(stdout);
}
