// The reporter behind --bake.
#include "runtime/tools/cli/complain.h"
#include "runtime/tools/cli/output.h"
#include "runtime/tools/cli/run.h"

#include <cairn/gltf.h>

enum { BYTES_PER_KEY = 28 };

typedef struct BakeFile {
    Output *output;
    cairn_gltf_bake *bake;
    cairn_gltf_error error;
    float time; // s, of the last frame
} BakeFile;

static bool wanted(const RunOptions *options)
{
    return options->bake_path;
}

static bool check(const Run *run, const BakeFile *file, cairn_status status)
{
    return output_check(file->output) &&
           (status == CAIRN_OK || complain("%s: cannot bake: %s", run->options->scene, file->error.message));
}

static bool after_step(Run *run, void *state)
{
    BakeFile *file = state;
    if (run->steps_done % run->options->bake_every != 0 && run->steps_done != run->options->steps)
        return true;
    const float time = (float)run->seconds;
    if (run->steps_done && time == file->time) // a recording may have steps of no length
        return true;
    file->time = time;
    return check(run, file, cairn_gltf_bake_add_frame(file->bake, time, &file->error));
}

// A bake without a source follows every body of the world already.
static bool follow_props(const Run *run, BakeFile *file)
{
    const OpenScene *scene = &run->scene;
    return !scene->gltf ||
           check(run, file, cairn_gltf_bake_add_bodies(file->bake, scene->props, scene->prop_count, &file->error));
}

static bool start(Run *run, void *state)
{
    BakeFile *file = state;
    const RunOptions *options = run->options;
    const uint32_t frames = options->steps / options->bake_every + 1;
    if ((double)frames * run->body_count * BYTES_PER_KEY > UINT32_MAX)
        return complain("%s: %u frames of %u bodies are past the 4 GiB that GLB allows; use --bake-every",
                        options->bake_path, frames, run->body_count);
    file->output = output_open(options->bake_path);
    return file->output &&
           check(run, file, cairn_gltf_bake_create(run->scene.world, run->scene.gltf, &file->bake, &file->error)) &&
           follow_props(run, file) && after_step(run, state);
}

static bool finish(Run *run, void *state)
{
    BakeFile *file = state;
    return check(run, file, cairn_gltf_bake_write(file->bake, output_write, file->output, &file->error));
}

static void release(void *state)
{
    cairn_gltf_bake_destroy(((BakeFile *)state)->bake);
}

const Reporter bake_reporter = {.wanted = wanted,
                                .state_size = sizeof(BakeFile),
                                .start = start,
                                .after_step = after_step,
                                .finish = finish,
                                .release = release};
