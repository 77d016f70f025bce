// The reporter behind --state.
#include "runtime/tools/cli/output.h"
#include "runtime/tools/cli/run.h"

#include <inttypes.h>

typedef struct StateFile {
    Output *output;
} StateFile;

static bool wanted(const RunOptions *options)
{
    return options->state_path;
}

static bool start(Run *run, void *state)
{
    StateFile *file = state;
    file->output = output_open(run->options->state_path);
    if (file->output)
        fputs("step,node,px,py,pz,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep\n", output_stream(file->output));
    return file->output;
}

// Seventeen digits tell any two doubles apart, and nine any two floats.
static bool write_rows(Run *run, const StateFile *file)
{
    if (!run_list_bodies(run))
        return false;
    for (uint32_t i = 0; i < run->body_count; i++) {
        cairn_body_state body;
        if (!run_check(run, cairn_body_get_state(run->scene.world, run->bodies[i].handle, &body)))
            return false;
        const cairn_position p = body.position;
        const cairn_quat q = body.rotation;
        const cairn_vec3 v = body.velocity, w = body.angular_velocity;
        fprintf(output_stream(file->output),
                "%" PRIu32 ",%" PRIu64 ",%.17g,%.17g,%.17g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%.9g,%d\n",
                run->steps_before + run->steps_done, run->bodies[i].node, p.x, p.y, p.z, q.x, q.y, q.z, q.w, v.x, v.y,
                v.z, w.x, w.y, w.z, body.asleep);
    }
    return output_check(file->output);
}

static bool after_step(Run *run, void *state)
{
    const uint32_t every = run->options->state_every;
    const bool due =
        every && (run->steps_before + run->steps_done) % every == 0 && run->steps_done < run->options->steps;
    return !due || write_rows(run, state);
}

static bool finish(Run *run, void *state)
{
    return write_rows(run, state);
}

const Reporter state_reporter = {
    .wanted = wanted, .state_size = sizeof(StateFile), .start = start, .after_step = after_step, .finish = finish};
