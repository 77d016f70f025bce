// The options of `cairn run` and `cairn replay`.
#pragma once

#include "runtime/tools/cli/flags.h"
#include "runtime/tools/scenes/open.h"

typedef struct RunOptions {
    const char *scene;
    OpenOptions open;
    uint32_t steps;
    float dt; // s
    bool bullets;
    bool json;
    bool peaks;
    const char *state_path;
    uint32_t state_every;
    bool profile;
    const char *save_path;
    const char *record_path;
    uint32_t keyframe_steps;
    uint32_t from; // the first step of a recording to play
    const char *trace_path;
    uint32_t trace_from, trace_to; // steps of this run, from 1
    cairn_trace_def trace;
    cairn_trace_detail trace_detail;
    const char *bake_path;
    uint32_t bake_every;
    Arguments arguments;
} RunOptions;

// Complains and returns false on a wrong command line.
bool run_options_read(char **argv, bool replaying, RunOptions *options);
void run_options_print_help(bool replaying);

// Changes the settings that the command line names, and leaves the others as the scene has them.
void run_options_override(const RunOptions *options, cairn_settings *settings);
