// The reporter of what a recording holds, and of whether its replay agreed with it.
#include "runtime/tools/cli/names.h"
#include "runtime/tools/cli/run.h"

#include <inttypes.h>

#define MAX_PRINTED_MARKERS 20

typedef struct Replaying {
    cairn_replay_info info;
    uint32_t slowest_step; // in the game
    float slowest_ms;
    uint64_t queries, lost_queries;
} Replaying;

static bool wanted(const RunOptions *options)
{
    return options->open.recording;
}

static json_t *step_or_null(uint32_t step)
{
    return step ? json_integer(step) : json_null();
}

static void add_keys(const Run *run, const Replaying *replaying)
{
    const cairn_replay_info *info = &replaying->info;
    json_t *markers = json_array();
    for (uint32_t i = 0; i < info->marker_count; i++) {
        char text[CAIRN_MAX_RECORDED_TEXT + 1];
        copy_name(info->markers[i].text, text, sizeof text);
        json_array_append_new(markers, json_pack("{sI ss}", "step", (json_int_t)info->markers[i].step, "text", text));
    }
    json_object_set_new(run->summary, "recording",
                        json_pack("{sI sI sb sb so so sf sI sI so}", "steps", (json_int_t)info->steps, "keyframes",
                                  (json_int_t)info->keyframes, "cut_short", info->cut_short, "other_simulation",
                                  info->other_simulation, "first_different_step",
                                  step_or_null(info->first_different_step), "slowest_step",
                                  step_or_null(replaying->slowest_step), "slowest_step_ms",
                                  (double)replaying->slowest_ms, "queries", (json_int_t)replaying->queries,
                                  "lost_queries", (json_int_t)replaying->lost_queries, "markers", markers));
}

static bool finish(Run *run, void *state)
{
    Replaying *replaying = state;
    if (!run_check(run, cairn_replay_get_info(run->scene.replay, &replaying->info)))
        return false;
    for (uint32_t step = 1; step <= replaying->info.steps; step++) {
        cairn_recorded_step recorded;
        if (!run_check(run, cairn_replay_get_step(run->scene.replay, step, &recorded)))
            return false;
        replaying->queries += recorded.queries;
        replaying->lost_queries += recorded.lost_queries;
        if (recorded.ms > replaying->slowest_ms) {
            replaying->slowest_step = step;
            replaying->slowest_ms = recorded.ms;
        }
    }
    run->differs = replaying->info.first_different_step && !replaying->info.other_simulation;
    add_keys(run, replaying);
    return true;
}

static void print_markers(const cairn_replay_info *info)
{
    for (uint32_t i = 0; i < info->marker_count && i < MAX_PRINTED_MARKERS; i++) {
        printf("  marker    before step %" PRIu32 ": ", info->markers[i].step);
        print_name(info->markers[i].text, stdout);
        putchar('\n');
    }
    if (info->marker_count > MAX_PRINTED_MARKERS)
        printf("            and %" PRIu32 " more, which --json lists\n", info->marker_count - MAX_PRINTED_MARKERS);
}

static void print(const Run *run, const void *state)
{
    (void)run;
    const Replaying *replaying = state;
    const cairn_replay_info *info = &replaying->info;
    printf("  recorded  %" PRIu32 " steps", info->steps);
    if (replaying->slowest_step)
        printf("; the slowest in the game was step %" PRIu32 ", at %.3f ms", replaying->slowest_step,
               (double)replaying->slowest_ms);
    putchar('\n');
    if (replaying->queries)
        printf("  queries   %" PRIu64 " kept, and %" PRIu64 " beyond max_queries\n", replaying->queries,
               replaying->lost_queries);
    print_markers(info);
    if (info->cut_short)
        printf("  note      the recording is cut short after step %" PRIu32 "\n", info->steps);
    if (info->other_simulation)
        puts("  note      its release simulates differently, so the replay follows its keyframes");
    if (info->first_different_step)
        printf("  replay    step %" PRIu32 " is the first that differs from the recording\n",
               info->first_different_step);
    else
        puts("  replay    every step played has its recorded hash");
}

const Reporter replay_reporter = {.wanted = wanted, .state_size = sizeof(Replaying), .finish = finish, .print = print};
