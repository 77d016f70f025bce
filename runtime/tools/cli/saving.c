// The reporter behind --save.
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/output.h"
#include "runtime/tools/cli/run.h"

#include <stdlib.h>

typedef struct Saving {
    Output *output;
    void *bytes;
} Saving;

static bool wanted(const RunOptions *options)
{
    return options->save_path;
}

static bool start(Run *run, void *state)
{
    Saving *saving = state;
    saving->output = output_open(run->options->save_path);
    return saving->output;
}

static bool finish(Run *run, void *state)
{
    Saving *saving = state;
    size_t size = 0;
    cairn_world_save(run->scene.world, NULL, 0, &size);
    saving->bytes = malloc(size);
    if (!saving->bytes)
        return complain("out of memory");
    if (!run_check(run, cairn_world_save(run->scene.world, saving->bytes, size, &size)))
        return false;
    output_write(saving->output, saving->bytes, size);
    return output_check(saving->output);
}

static void release(void *state)
{
    free(((Saving *)state)->bytes);
}

const Reporter save_reporter = {
    .wanted = wanted, .state_size = sizeof(Saving), .start = start, .finish = finish, .release = release};
