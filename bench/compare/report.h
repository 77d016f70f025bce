// The table of results.
#pragma once

#include "bench/compare/trial.h"

// The summary is a Markdown table with one row for each task: Cairn against the fastest peer.
typedef enum Format { FORMAT_TEXT, FORMAT_MARKDOWN, FORMAT_CSV, FORMAT_SUMMARY } Format;

void report_heading(Format format, const Lineup *lineup, uint32_t rounds);
void report_results(Format format, const Task *task, const Result *results, uint32_t count);
