// What recording adds to a step. Two runs differ by more than that, so it is measured within one: as the time of each
// step call, less what the recording says that the step itself took.
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/flags.h"
#include "runtime/tools/cli/progress.h"
#include "runtime/tools/scenes/open.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_BYTES (256U << 20)

typedef struct Options {
    uint32_t steps, threads;
} Options;

static const Flag flags[] = {
    {"--steps", "N", FLAG_COUNT, offsetof(Options, steps), 1, 1e6, "steps to take (600, with one keyframe)"},
    {"--threads", "N", FLAG_COUNT, offsetof(Options, threads), 1, CAIRN_MAX_THREADS, "threads (1)"},
    {0}};

typedef struct Tape {
    char *bytes;
    size_t size;
} Tape;

static bool write_to_tape(void *context, const void *bytes, size_t size)
{
    Tape *tape = context;
    if (size > MAX_BYTES - tape->size)
        return false;
    memcpy(tape->bytes + tape->size, bytes, size);
    tape->size += size;
    return true;
}

static cairn_status measure(cairn_world *world, uint32_t steps, Tape *tape)
{
    cairn_record_def def = cairn_record_defaults();
    def.write = write_to_tape;
    def.context = tape;
    cairn_status status = cairn_record_start(world, &def);
    double call_ms = 0, step_ms = 0, last_ms = 0;
    for (uint32_t step = 0; step < steps && status == CAIRN_OK; step++) {
        const double start = seconds_now();
        status = cairn_world_step(world, 1.0f / 60);
        call_ms += last_ms = 1e3 * (seconds_now() - start);
    }
    cairn_replay *replay = NULL;
    if (status == CAIRN_OK)
        status = cairn_record_stop(world);
    if (status == CAIRN_OK)
        status = cairn_replay_open(world, tape->bytes, tape->size, &replay);
    cairn_recorded_step recorded = {0};
    for (uint32_t step = 1; step <= steps && status == CAIRN_OK; step++) {
        status = cairn_replay_get_step(replay, step, &recorded);
        step_ms += recorded.ms;
    }
    cairn_replay_destroy(replay);
    if (status == CAIRN_OK)
        printf("step %.3f ms; recording adds %.2f%%, and %.2f ms to the last step; %.2f MB\n", step_ms / steps,
               100 * (call_ms / step_ms - 1), last_ms - recorded.ms, (double)tape->size / 1e6);
    return status;
}

int main(int argc, char **argv)
{
    Options options = {.steps = 600, .threads = 1};
    Arguments arguments;
    if (argc < 1 || !flags_read(flags, argv + 1, &options, &arguments))
        return EXIT_USAGE;
    if (arguments.help) {
        puts("usage: cairn-recordbench [SCENE] [options]");
        flags_print_help(flags);
        return EXIT_SUCCESS;
    }
    OpenOptions open = {.world = cairn_world_defaults()};
    open.world.threads = options.threads;
    OpenScene scene;
    char error[OPEN_ERROR_SIZE];
    if (!open_scene(arguments.operand ? arguments.operand : "level", &open, &scene, error)) {
        complain("%s", error);
        return EXIT_UNUSABLE;
    }
    Tape tape = {malloc(MAX_BYTES), 0};
    const bool ok = tape.bytes && (measure(scene.world, options.steps, &tape) == CAIRN_OK ||
                                   complain("%s", cairn_world_error(scene.world)));
    free(tape.bytes);
    close_scene(&scene);
    return ok ? EXIT_SUCCESS : EXIT_UNUSABLE;
}
