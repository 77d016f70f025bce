#include "runtime/tools/cli/diff.h"

#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/flags.h"
#include "runtime/tools/cli/names.h"
#include "runtime/tools/scenes/open.h"

#include <errno.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

typedef struct Diff {
    bool json;
    const char *paths[2];
    OpenScene scenes[2];
    cairn_replay_info infos[2];
    cairn_difference difference;
    char name[CAIRN_MAX_RECORDED_TEXT + 1]; // of the body
    cairn_body body;
} Diff;

static const Flag flags[] = {{"--json", NULL, FLAG_ON, offsetof(Diff, json), 0, 0, "print one JSON object"}, {0}};

static bool compare(Diff *diff)
{
    OpenOptions options = {.world = cairn_world_defaults(), .recording = true};
    options.world.threads = cairn_core_count();
    for (int i = 0; i < 2; i++) {
        char error[OPEN_ERROR_SIZE];
        if (!open_scene(diff->paths[i], &options, &diff->scenes[i], error))
            return complain("%s: %s", diff->paths[i], error);
        cairn_replay_get_info(diff->scenes[i].replay, &diff->infos[i]);
    }
    cairn_difference *difference = &diff->difference;
    const cairn_status status = cairn_replay_compare(diff->scenes[0].replay, diff->scenes[1].replay, difference);
    if (status != CAIRN_OK)
        return complain("%s and %s: %s: %s", diff->paths[0], diff->paths[1], cairn_status_name(status),
                        cairn_world_error(diff->scenes[0].world));
    diff->body = difference->body_a.stamp ? difference->body_a : difference->body_b;
    const char *name = cairn_replay_get_body_name(diff->scenes[0].replay, difference->body_a);
    copy_name(*name ? name : cairn_replay_get_body_name(diff->scenes[1].replay, difference->body_b), diff->name,
              sizeof diff->name);
    return true;
}

static void print_json(const Diff *diff)
{
    static const char *const kinds[] = {"none", "call", "state", "unreproduced", "length"};
    const cairn_difference *found = &diff->difference;
    json_t *json = json_pack("{ss sI sI sI so ss ss ss ss ss sb sb}", "difference", kinds[found->kind], "step",
                             (json_int_t)found->step_a, "step_b", (json_int_t)found->step_b, "steps_later",
                             (json_int_t)found->steps_later, "body",
                             diff->body.stamp ? json_integer(diff->body.index) : json_null(), "name", diff->name,
                             "call", found->call, "field", found->field, "a", found->value_a, "b", found->value_b,
                             "a_cut_short", diff->infos[0].cut_short, "b_cut_short", diff->infos[1].cut_short);
    json_dumpf(json, stdout, JSON_ENSURE_ASCII);
    putchar('\n');
    json_decref(json);
}

static void print_verdict(const Diff *diff)
{
    const cairn_difference *found = &diff->difference;
    printf("%s step %" PRIu32, found->kind ? "The recordings part at" : "The recordings agree, up to their last,",
           found->step_a);
    if (found->step_b != found->step_a)
        printf(" (step %" PRIu32 " of the second)", found->step_b);
    if (found->kind == CAIRN_DIFFERENCE_CALL)
        printf(": the games made different calls");
    else if (found->kind == CAIRN_DIFFERENCE_STATE)
        printf(": their states differ");
    else if (found->kind == CAIRN_DIFFERENCE_LENGTH)
        printf(": the %s has ended", found->step_a > diff->infos[0].steps ? "first" : "second");
    else if (found->kind == CAIRN_DIFFERENCE_UNREPRODUCED)
        printf(": the calls agree, and a replay does not reproduce the difference.\nThe bodies are compared after "
               "step %" PRIu32,
               found->step_a + found->steps_later);
    puts(".");
}

static void print_text(const Diff *diff)
{
    const cairn_difference *found = &diff->difference;
    print_verdict(diff);
    if (*found->call)
        printf("  call    %s\n", found->call);
    if (diff->body.stamp)
        printf("  body    %" PRIu32 "%s%s\n", diff->body.index, *diff->name ? ", " : "", diff->name);
    if (*found->field)
        printf("  in      %s\n  first   %s\n  second  %s\n", found->field, found->value_a, found->value_b);
    for (int i = 0; i < 2; i++) {
        const char *which = i ? "second" : "first";
        if (diff->infos[i].cut_short)
            printf("  note    the %s is cut short after step %" PRIu32 "\n", which, diff->infos[i].steps);
        if (diff->infos[i].other_simulation)
            printf("  note    the %s is of a release that simulates differently from this one\n", which);
    }
}

int diff_command(char **argv)
{
    Diff diff = {0};
    Arguments arguments;
    if (!flags_read_two(flags, argv, &diff, &arguments))
        return EXIT_USAGE;
    if (arguments.help) {
        puts("usage: cairn diff RECORDING RECORDING [options]\n\n"
             "Names the first step at which two recordings part, and the call or body that differs.\n\nOptions:");
        flags_print_help(flags);
        puts("\nExit status: 0 if they agree; 1 for a file that cannot be used; 2 for a wrong command line; else 3.");
        return EXIT_SUCCESS;
    }
    if (!arguments.second) {
        complain("diff needs two recordings");
        return EXIT_USAGE;
    }
    diff.paths[0] = arguments.operand;
    diff.paths[1] = arguments.second;
    bool ok = compare(&diff);
    if (ok)
        (diff.json ? print_json : print_text)(&diff);
    ok = ok &&
         ((fflush(stdout) == 0 && !ferror(stdout)) || complain("standard output: cannot write: %s", strerror(errno)));
    close_scene(&diff.scenes[0]);
    close_scene(&diff.scenes[1]);
    return !ok ? EXIT_UNUSABLE : diff.difference.kind ? EXIT_DIFFERENT : EXIT_SUCCESS;
}
