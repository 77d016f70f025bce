// A run from its command line to its published outputs.
#include "runtime/tools/cli/run.h"
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/output.h"
#include "runtime/tools/cli/progress.h"
#include "runtime/tools/scenes/scene.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const Reporter *const reporters[] = {
    &summary_reporter, &structures_reporter, &quality_reporter, &caveats_reporter, &state_reporter,  &save_reporter,
    &bake_reporter,    &trace_reporter,      &profile_reporter, &record_reporter,  &replay_reporter,
};

typedef struct Watchers {
    const Reporter *reporters[sizeof reporters / sizeof *reporters];
    void *states[sizeof reporters / sizeof *reporters];
    size_t count;
} Watchers;

bool run_check(const Run *run, cairn_status status)
{
    return status == CAIRN_OK ||
           complain("%s: %s: %s", run->options->scene, cairn_status_name(status), cairn_world_error(run->scene.world));
}

static bool adopt_body(Run *run, cairn_body body)
{
    cairn_world *world = run->scene.world;
    cairn_body_info info;
    uint64_t node;
    if (!run_check(run, cairn_body_get_info(world, body, &info)) || !run_check(run, scene_node_of(world, body, &node)))
        return false;
    if (info.type != CAIRN_BODY_STATIC)
        run->bodies[run->body_count++] = (MovingBody){body, node};
    // An anchored piece is static, and hands its flags on to what breaks off it.
    const bool may_move = info.type == CAIRN_BODY_DYNAMIC || is_piece(world, body);
    if (!run->options->bullets || !may_move || info.flags & CAIRN_BODY_BULLET)
        return true;
    return run_check(run, cairn_body_set_flags(world, body, CAIRN_BODY_BULLET, true));
}

bool run_list_bodies(Run *run)
{
    cairn_stats stats;
    if (!run_check(run, cairn_world_get_stats(run->scene.world, &stats)))
        return false;
    uint32_t count = stats.bodies;
    cairn_body *all = calloc(count + 1, sizeof *all);
    free(run->bodies);
    run->body_count = 0;
    run->bodies = calloc(count + 1, sizeof *run->bodies);
    bool ok = (all && run->bodies) || complain("out of memory");
    ok = ok && run_check(run, cairn_world_get_bodies(run->scene.world, all, count, &count));
    for (uint32_t i = 0; ok && i < count; i++)
        ok = adopt_body(run, all[i]);
    free(all);
    return ok;
}

// Goes to just before the first step that is wanted, and cuts `steps` to what the recording has.
static bool cue_replay(Run *run, RunOptions *options)
{
    cairn_replay *replay = run->scene.replay;
    cairn_replay_info info;
    if (!run_check(run, cairn_replay_get_info(replay, &info)))
        return false;
    if (options->from > 1 && options->from > info.steps)
        return complain("%s: --from is after the last step, %u", options->scene, (unsigned)info.steps);
    if (options->trace_from > 1 && options->trace_from > info.steps)
        return complain("%s: --trace-from is after the last step, %u", options->scene, (unsigned)info.steps);
    run->steps_before = options->from - 1;
    if (options->steps > info.steps - run->steps_before)
        options->steps = info.steps - run->steps_before;
    return (!run->steps_before || run_check(run, cairn_replay_seek(replay, run->steps_before))) &&
           run_check(run, cairn_replay_make_calls(replay));
}

static bool open_run(Run *run, RunOptions *options)
{
    char error[OPEN_ERROR_SIZE];
    if (!open_scene(run->options->scene, &run->options->open, &run->scene, error))
        return complain("%s: %s", run->options->scene, error);
    if (run->scene.replay)
        return cue_replay(run, options) && run_list_bodies(run);
    cairn_settings settings;
    if (!run_check(run, cairn_world_get_settings(run->scene.world, &settings)))
        return false;
    run_options_override(run->options, &settings);
    return run_check(run, cairn_world_set_settings(run->scene.world, &settings)) && run_list_bodies(run);
}

static bool start_watchers(Run *run, Watchers *watchers)
{
    for (size_t i = 0; i < sizeof reporters / sizeof *reporters; i++) {
        const Reporter *reporter = reporters[i];
        if (reporter->wanted && !reporter->wanted(run->options))
            continue;
        void *state = calloc(1, reporter->state_size + 1);
        if (!state)
            return complain("out of memory");
        watchers->reporters[watchers->count] = reporter;
        watchers->states[watchers->count++] = state;
        if (reporter->start && !reporter->start(run, state))
            return false;
    }
    return true;
}

static cairn_status step_scene(Run *run)
{
    cairn_status status = scene_before_step(run->scene.world);
    const double start = seconds_now();
    if (status == CAIRN_OK)
        status = cairn_world_step(run->scene.world, run->options->dt);
    run->step_ms = 1e3 * (seconds_now() - start);
    run->seconds = (double)(run->steps_done + 1) * run->options->dt;
    return status;
}

static cairn_status step_replay(Run *run)
{
    cairn_replay_info info = {0};
    cairn_recorded_step step = {0};
    cairn_status status = cairn_replay_step(run->scene.replay);
    if (status == CAIRN_OK)
        status = cairn_replay_get_info(run->scene.replay, &info);
    if (status == CAIRN_OK)
        status = cairn_replay_get_step(run->scene.replay, info.step, &step);
    run->step_ms = info.step_ms;
    run->seconds += step.dt;
    return status;
}

static bool take_step(Run *run, const Watchers *watchers)
{
    for (size_t i = 0; i < watchers->count; i++)
        if (watchers->reporters[i]->before_step && !watchers->reporters[i]->before_step(run, watchers->states[i]))
            return false;
    if (!run_check(run, run->scene.replay ? step_replay(run) : step_scene(run)))
        return false;
    run->steps_done++;
    for (size_t i = 0; i < watchers->count; i++)
        if (watchers->reporters[i]->after_step && !watchers->reporters[i]->after_step(run, watchers->states[i]))
            return false;
    progress_show(run->steps_done, run->options->steps);
    return true;
}

static bool print_summary(const Run *run, const Watchers *watchers)
{
    if (run->options->json) {
        json_dumpf(run->summary, stdout, JSON_REAL_PRECISION(7) | JSON_ENSURE_ASCII);
        putchar('\n');
    }
    for (size_t i = 0; i < watchers->count && !run->options->json; i++)
        if (watchers->reporters[i]->print)
            watchers->reporters[i]->print(run, watchers->states[i]);
    return (fflush(stdout) == 0 && !ferror(stdout)) || complain("standard output: cannot write: %s", strerror(errno));
}

static bool simulate(Run *run, RunOptions *options, Watchers *watchers)
{
    if (!open_run(run, options) || !start_watchers(run, watchers))
        return false;
    while (run->steps_done < run->options->steps)
        if (!take_step(run, watchers))
            return false;
    progress_erase();
    for (size_t i = 0; i < watchers->count; i++)
        if (watchers->reporters[i]->finish && !watchers->reporters[i]->finish(run, watchers->states[i]))
            return false;
    return outputs_close() && print_summary(run, watchers) && outputs_publish();
}

static int run_or_replay(char **argv, bool replaying)
{
    RunOptions options;
    if (!run_options_read(argv, replaying, &options))
        return EXIT_USAGE;
    if (options.arguments.help) {
        run_options_print_help(replaying);
        return EXIT_SUCCESS;
    }
    Run run = {.options = &options, .summary = json_object()};
    Watchers watchers = {0};
    const bool ok = simulate(&run, &options, &watchers);

    outputs_discard();
    for (size_t i = 0; i < watchers.count; i++) {
        if (watchers.reporters[i]->release)
            watchers.reporters[i]->release(watchers.states[i]);
        free(watchers.states[i]);
    }
    json_decref(run.summary);
    free(run.bodies);
    close_scene(&run.scene);
    return !ok ? EXIT_UNUSABLE : run.differs ? EXIT_DIFFERENT : EXIT_SUCCESS;
}

int run_command(char **argv)
{
    return run_or_replay(argv, false);
}

int replay_command(char **argv)
{
    return run_or_replay(argv, true);
}
