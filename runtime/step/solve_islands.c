// The solve. Batches of small islands are jobs of their own; a large island goes through the same sequence with every
// part of it a stage for the whole team.
#include "jobs/atomic.h"
#include "physics/graph/split.h"
#include "physics/solver/substeps.h"
#include "runtime/world/world.h"

// Extrapolated velocities gather rounding errors, so a long step applies its impulses afresh this often.
#define RESTART_EVERY 32

#define LINKS_PER_SHARE 32 // the least that is worth handing to another thread in a stage
#define ROWS_PER_SHARE 256

typedef struct Solve {
    Batch batch;
    Step *step;
    LinkPass pass; // of the stage in progress
    uint32_t color;
    Advance advance;
} Solve;

static void stage(Solve *solve, const char *name, JobFunction *run, uint32_t count, uint32_t grain, uint32_t color)
{
    if (solve->batch.shared)
        team_stage(solve->step->team, &(Job){name, run, solve, count, grain, solve->batch.islands[0], color});
    else
        run(solve, 0, count, 0);
}

static void count_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    batch_count_links(&((Solve *)context)->batch, begin, end);
}

static void fill_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    batch_fill_buckets(&((Solve *)context)->batch, begin, end, worker);
}

static void color_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const Solve *solve = context;
    batch_run_pass(&solve->batch, solve->pass, solve->color, begin, end, solve->batch.color_bundles[solve->color],
                   worker);
}

static void advance_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const Solve *solve = context;
    solve->batch.kernels->solver->advance_rows(&solve->batch, FIRST_BODY_ROW + begin, FIRST_BODY_ROW + end,
                                               solve->advance);
}

// Joints read the bodies' old poses as they finish, so the links come first.
static void finish_links_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const Batch *batch = &((Solve *)context)->batch;
    for (uint32_t colors = batch->colors; colors; colors &= colors - 1)
        batch_run_pass(batch, PASS_FINISH, (uint32_t)__builtin_ctz(colors), begin, end, batch->chunks, worker);
}

static void finish_bodies_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const Batch *batch = &((Solve *)context)->batch;
    batch->kernels->solver->finish_bodies(batch, begin, end, worker);
}

static void sweep(Solve *solve, const char *name, LinkPass pass, uint32_t colors)
{
    solve->pass = pass;
    for (; colors; colors &= colors - 1) {
        solve->color = (uint32_t)__builtin_ctz(colors);
        const uint32_t grain = solve->color == OVERFLOW_COLOR ? 0 : LINKS_PER_SHARE / solve->batch.kernels->lanes;
        stage(solve, name, color_job, solve->batch.color_bundles[solve->color], grain, solve->color);
    }
}

static void run_substeps(Solve *solve)
{
    const Batch *batch = &solve->batch;
    sweep(solve, "prepare", PASS_START, batch->colors);
    for (uint32_t done = 1; done <= batch->substep.count; done++) {
        sweep(solve, "sweep", PASS_SOLVE, batch->colors);
        solve->advance = done == batch->substep.count ? ADVANCE_LAST
                         : done % RESTART_EVERY       ? ADVANCE_EXTRAPOLATE
                                                      : ADVANCE_RESTART;
        stage(solve, "advance", advance_job, batch->row_count - FIRST_BODY_ROW, ROWS_PER_SHARE, JOB_NO_ID);
        if (solve->advance == ADVANCE_RESTART)
            sweep(solve, "warm start", PASS_WARM, batch->colors);
    }
    uint32_t push_colors = 0, hold_colors = 0, bounce_colors = 0;
    for (uint32_t i = 0; i < batch->note_count; i++) {
        push_colors |= batch->notes[i].push_colors;
        hold_colors |= batch->notes[i].hold_colors;
        bounce_colors |= batch->notes[i].bounce_colors;
    }
    sweep(solve, "bounce", PASS_BOUNCE, bounce_colors);
    sweep(solve, "push out", PASS_PUSH, push_colors);
    sweep(solve, "hold out", PASS_HOLD, hold_colors);
}

// An island that may have come apart is split before it sleeps, so that its pieces can wake one by one.
static void take_tallies(const Solve *solve)
{
    const Batch *batch = &solve->batch;
    IndexBuffer sleepy, untidy;
    index_buffer_open(&sleepy, &solve->step->sleepy, atomic_add_relaxed);
    index_buffer_open(&untidy, &solve->step->untidy, atomic_add_relaxed);
    for (uint32_t i = 0; i < batch->island_count; i++) {
        Island *island = &batch->space->islands.items[batch->islands[i]];
        const Tally tally = batch_total(batch, i);
        const bool may_sleep = island_take_tally(batch->space, island, &tally, batch->substep.trust);
        if (island_is_due_for_tidying(island) || (may_sleep && island->untidy))
            index_buffer_add(&untidy, batch->islands[i]);
        else if (may_sleep)
            index_buffer_add(&sleepy, batch->islands[i]);
    }
    index_buffer_flush(&sleepy);
    index_buffer_flush(&untidy);
}

static void solve_batch(Step *step, const BatchPlan *plan, bool shared, char *scratch)
{
    Solve solve;
    Batch *batch = &solve.batch;
    solve.step = step;
    batch->space = &step->world->space;
    batch->kernels = step->world->kernels;
    batch->aftermath = &step->aftermath;
    batch->substep = substep_constants(batch->space, plan->substeps, plan->struck);
    batch->substep.trust = min_float(batch->substep.trust, step->trust);
    batch->islands = step->plan.islands.items + plan->first_island;
    batch->island_count = plan->size.islands;
    batch->bodies = step->plan.bodies.items + plan->first_body;
    batch->shared = shared;
    batch->chunks = shared ? shared_chunks(step->workers) : 1;

    batch_open(batch, plan->size, scratch, shared ? step->workers : 1);
    stage(&solve, "gather bodies", count_job, batch->chunks, 1, JOB_NO_ID);
    batch_place_buckets(batch);
    stage(&solve, "sort links", fill_job, batch->chunks, 1, JOB_NO_ID);
    batch_pad_buckets(batch);
    run_substeps(&solve);
    stage(&solve, "finish links", finish_links_job, batch->chunks, 1, JOB_NO_ID);
    stage(&solve, "finish bodies", finish_bodies_job, batch->body_count, 64, JOB_NO_ID);
    take_tallies(&solve);
}

typedef struct BatchList {
    Step *step;
    const BatchPlans *plans;
} BatchList;

static void batches_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const BatchList *list = context;
    Step *step = list->step;
    char *scratch = (char *)step->scratch.items + step->plan.shared_bytes + worker * step->plan.whole_bytes;
    for (const BatchPlan *plan = list->plans->items + begin; plan < list->plans->items + end; plan++) {
        for (uint32_t i = 0; i < plan->size.islands; i++) {
            const uint32_t id = step->plan.islands.items[plan->first_island + i];
            const Island *island = &step->world->space.islands.items[id];
            if (island->links[LINK_CONTACT] + island->links[LINK_JOINT])
                team_note_island(step->team, worker, id, island->links[LINK_CONTACT] + island->links[LINK_JOINT]);
        }
        solve_batch(step, plan, false, scratch);
    }
}

void solve_islands(Step *step)
{
    Plan *plan = &step->plan;
    team_phase(step->team, "solve");
    BatchList whole = {step, &plan->whole}, kinematic = {step, &plan->kinematic};
    const Job small = step_job("solve islands", batches_job, &whole, plan->whole.count, 1, plan->shared.count ? 1 : 2);
    const uint32_t ticket = team_fork(step->team, &small, JOB_NO_ID);
    for (uint32_t i = 0; i < plan->shared.count; i++)
        solve_batch(step, &plan->shared.items[i], true, (char *)step->scratch.items);
    team_wait(step->team, ticket);

    const Job driven = step_job("move kinematic", batches_job, &kinematic, plan->kinematic.count, 1, 2);
    team_run(step->team, &driven);
    plan->bodies.count = step->world->space.awake_bodies;
    broadphase_commit_boxes(step->world->space.broadphase, step->aftermath.moved.items, step->aftermath.moved.count);
}
