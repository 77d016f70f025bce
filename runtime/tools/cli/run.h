// `cairn run` and `cairn replay`: the loop that steps a scene, and the reporters that watch it. Each output is a
// reporter in a file of its own, listed in run.c.
#pragma once

#include "runtime/tools/cli/options.h"

#include <jansson.h>

typedef struct MovingBody {
    cairn_body handle;
    uint64_t node; // as scene_node_of() has it
} MovingBody;

typedef struct Run {
    const RunOptions *options;
    OpenScene scene;
    MovingBody *bodies; // the dynamic and kinematic ones, in order of creation
    uint32_t body_count;
    uint32_t steps_before; // of a recording, that were passed over
    uint32_t steps_done;
    double seconds;  // that they simulated
    bool differs;    // from its recording
    double step_ms;  // of the last step
    json_t *summary; // what --json prints; a reporter adds its keys when it finishes
} Run;

// Every function is optional. One that returns false has complained, and the run fails.
typedef struct Reporter {
    bool (*wanted)(const RunOptions *options);
    size_t state_size;                    // `state` starts as this many zero bytes
    bool (*start)(Run *run, void *state); // before the first step: the place to open an output
    bool (*before_step)(Run *run, void *state);
    bool (*after_step)(Run *run, void *state);
    bool (*finish)(Run *run, void *state);
    void (*print)(const Run *run, const void *state); // lines for people, unless there is --json
    void (*release)(void *state);                     // whether or not it started
} Reporter;

extern const Reporter trace_reporter, profile_reporter, record_reporter, replay_reporter, structures_reporter;
extern const Reporter summary_reporter, quality_reporter, caveats_reporter, state_reporter, save_reporter,
    bake_reporter;

// Whether a call on the run's world succeeded. If not, it complains with the world's message.
bool run_check(const Run *run, cairn_status status);

// Brings `bodies` up to date. A recording or a structure may create and destroy them at any step.
bool run_list_bodies(Run *run);

// `argv` holds what follows the command's name. They return the exit status.
int run_command(char **argv);
int replay_command(char **argv);
