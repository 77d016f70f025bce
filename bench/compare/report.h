// The table of results, printed scene by scene.
#pragma once

#include "bench/compare/trial.h"

typedef enum Format { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV } Format;

void report_heading(Format format, const Lineup *lineup, uint32_t rounds, bool rays);
void report_results(Format format, const Task *task, const Result *results, uint32_t count);
