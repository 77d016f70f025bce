// The process has one terminal line to draw on, so its state is the process's too.
#include "runtime/tools/cli/progress.h"

#include <stdbool.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, LINE_WIDTH = 60 };

static double next_draw;
static bool visible;

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void progress_show(uint32_t done, uint32_t total)
{
    const double now = seconds_now();
    if (now < next_draw)
        return;
    next_draw = now + 0.1;
    if (!isatty(STDERR_FILENO))
        return;
    char bar[BAR_WIDTH + 1] = "";
    for (uint32_t i = 0; i < BAR_WIDTH; i++)
        bar[i] = (uint64_t)i * total < (uint64_t)done * BAR_WIDTH ? '#' : '-';
    fprintf(stderr, "\r[%s] %u/%u", bar, (unsigned)done, (unsigned)total);
    visible = true;
}

void progress_erase(void)
{
    if (visible)
        fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
    visible = false;
}
