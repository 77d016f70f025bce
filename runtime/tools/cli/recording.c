// The reporter behind --record.
#include "runtime/tools/cli/names.h"
#include "runtime/tools/cli/output.h"
#include "runtime/tools/cli/run.h"

typedef struct RecordFile {
    Output *output;
} RecordFile;

static bool wanted(const RunOptions *options)
{
    return options->record_path;
}

static bool check(const Run *run, const RecordFile *file, cairn_status status)
{
    return output_check(file->output) && run_check(run, status);
}

static bool name_bodies(const Run *run)
{
    const cairn_gltf_contents contents = cairn_gltf_get_contents(run->scene.gltf);
    for (uint32_t i = 0; i < contents.body_count; i++) {
        char name[CAIRN_MAX_RECORDED_TEXT + 1];
        copy_name(cairn_gltf_get_node_name(run->scene.gltf, contents.bodies[i].node), name, sizeof name);
        if (*name && !run_check(run, cairn_record_name_body(run->scene.world, contents.bodies[i].body, name)))
            return false;
    }
    return true;
}

static bool start(Run *run, void *state)
{
    RecordFile *file = state;
    file->output = output_open(run->options->record_path);
    cairn_record_def def = cairn_record_defaults();
    def.write = output_write;
    def.context = file->output;
    def.keyframe_steps = run->options->keyframe_steps;
    return file->output && check(run, file, cairn_record_start(run->scene.world, &def)) && name_bodies(run);
}

static bool after_step(Run *run, void *state)
{
    return check(run, state, CAIRN_OK);
}

static bool finish(Run *run, void *state)
{
    return check(run, state, cairn_record_stop(run->scene.world));
}

const Reporter record_reporter = {
    .wanted = wanted, .state_size = sizeof(RecordFile), .start = start, .after_step = after_step, .finish = finish};
