// The reporter behind --trace.
#include "runtime/tools/cli/output.h"
#include "runtime/tools/cli/run.h"

#include <inttypes.h>

typedef struct Tracing {
    Output *output;
    cairn_trace_info info;
} Tracing;

static bool wanted(const RunOptions *options)
{
    return options->trace_path != NULL;
}

static bool start(Run *run, void *state)
{
    const RunOptions *options = run->options;
    Tracing *tracing = state;
    tracing->output = output_open(options->trace_path);
    cairn_stats stats;
    if (!tracing->output || !run_check(run, cairn_world_get_stats(run->scene.world, &stats)))
        return false;
    // A replay's steps have their numbers in the recording. Others count from the start of this run on the command
    // line, and a saved world has taken steps before.
    const uint64_t before = run->scene.replay ? 0 : stats.steps;
    cairn_trace_def def = options->trace;
    def.first_step = before + options->trace_from;
    def.last_step = before + options->trace_to;
    return run_check(run, cairn_trace_start(run->scene.world, &def));
}

static bool finish(Run *run, void *state)
{
    Tracing *tracing = state;
    const cairn_world *world = run->scene.world;
    const cairn_trace_info *info = &tracing->info;
    const cairn_status status =
        cairn_trace_write_json(world, run->options->trace_detail, output_write, tracing->output);
    if (!output_check(tracing->output) || !run_check(run, status) ||
        !run_check(run, cairn_trace_get_info(world, &tracing->info)))
        return false;
    json_t *json = json_pack("{sI sI sI sI sI}", "first_step", (json_int_t)info->first_step, "last_step",
                             (json_int_t)info->last_step, "events", (json_int_t)info->events, "dropped_events",
                             (json_int_t)info->dropped_events, "slow_step", (json_int_t)info->slow_step);
    json_object_set_new(run->summary, "trace", json);
    return true;
}

static void print(const Run *run, const void *state)
{
    const cairn_trace_info *info = &((const Tracing *)state)->info;
    printf("  trace     %" PRIu32 " events of steps %" PRIu64 " to %" PRIu64 "\n", info->events, info->first_step,
           info->last_step);
    if (info->slow_step)
        printf("            step %" PRIu64 " took %.3f ms, over the budget\n", info->slow_step, info->slow_step_ms);
    else if (run->options->trace.budget_ms > 0)
        puts("            no step went over the budget");
    if (info->dropped_events)
        printf("            %" PRIu64 " more did not fit; see --trace-from, --trace-to and --trace-events\n",
               info->dropped_events);
}

const Reporter trace_reporter = {
    .wanted = wanted, .state_size = sizeof(Tracing), .start = start, .finish = finish, .print = print};
