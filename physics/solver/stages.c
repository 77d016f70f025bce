#include "physics/solver/stages.h"

#include "physics/graph/split.h"
#include "physics/graph/trembling.h"
#include "physics/solver/applied_forces.h"
#include "physics/solver/energy_guard.h"
#include "physics/solver/fans.h"
#include "physics/solver/substeps.h"
#include "physics/solver/trees.h"
#include "physics/tuning.h"

// What a stage's items are.
typedef enum StageItems {
    OVER_BATCH,         // one, which one worker does
    OVER_ISLANDS,       // likewise all for one worker, since a shared batch is one island
    OVER_CHUNKS,        // of the bodies, each with the constraints that it owns
    OVER_BODIES,        // Batch.body_ids
    OVER_SOLVER_BODIES, // from FIRST_SOLVER_BODY on
    OVER_COLORS,        // the bundles of each colour in turn, with the fans as a part of the last
    OVER_GROVES,        // of its trees of joints
    OVER_EXACT_GROVES,  // the same, unless all are loose
    OVER_TIES,          // as OVER_CHUNKS, if it has trees
    OVER_FANS           // the strands of each fan in turn
} StageItems;

typedef struct Solve {
    Batch *batch;
    StageSharer *share;
    void *share_context;
    Advance advance;     // how the substep in progress ends
    TreePass hold;       // and how its trees are solved
    ConstraintPass pass; // of the stage in progress
    uint32_t color;
    const Fan *fan;
} Solve;

typedef struct Stage {
    const char *name;
    StageItems items;
    void (*run)(void *solve, uint32_t begin, uint32_t end, uint32_t worker); // unless it is over colours or fans
    ConstraintPass pass;                                                     // if it is
} Stage;

static Batch *batch_of(void *solve)
{
    return ((Solve *)solve)->batch;
}

static void gather_bodies(void *solve, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    batch_count_constraints(batch_of(solve), begin, end);
}

static void place_buckets(void *solve, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)begin, (void)end, (void)worker;
    batch_place_buckets(batch_of(solve));
}

static void sort_constraints(void *solve, uint32_t begin, uint32_t end, uint32_t worker)
{
    batch_fill_buckets(batch_of(solve), begin, end, worker);
}

static void cut_bundles(void *solve, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)begin, (void)end, (void)worker;
    batch_cut_bundles(batch_of(solve));
}

static void plant_trees(void *solve, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)begin, (void)end, (void)worker;
    batch_plant_trees(batch_of(solve));
    ready_energy_guard(batch_of(solve));
}

static void hold_trees(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const Solve *solve = context;
    forest_run_pass(solve->batch, solve->hold, begin, end, worker);
}

static void note_travels(void *solve, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    forest_note_travels(batch_of(solve), begin, end);
}

static void mend_trees(void *solve, uint32_t begin, uint32_t end, uint32_t worker)
{
    forest_run_pass(batch_of(solve), TREE_MEND, begin, end, worker);
}

static void advance_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const Solve *solve = context;
    solve->batch->kernels->advance_bodies(solve->batch, FIRST_SOLVER_BODY + begin, FIRST_SOLVER_BODY + end,
                                          solve->advance);
    if (solve->advance == ADVANCE_LAST)
        lead_applied_forces(solve->batch, begin, min_u32(end, solve->batch->body_count), worker);
}

static void lead_joined_bodies(void *solve, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)begin, (void)end, (void)worker;
    lead_assemblies(batch_of(solve));
}

static void run_unordered(const Batch *batch, ConstraintPass pass, uint32_t begin, uint32_t end, uint32_t worker)
{
    for (uint32_t colors = batch->colors; colors; colors &= colors - 1)
        batch_run_pass(batch, pass, lowest_bit(colors), begin, end, batch->chunks, worker);
}

static void gauge_joints(void *solve, uint32_t begin, uint32_t end, uint32_t worker)
{
    run_unordered(batch_of(solve), PASS_GAUGE, begin, end, worker);
}

static void finish_constraints(void *solve, uint32_t begin, uint32_t end, uint32_t worker)
{
    run_unordered(batch_of(solve), PASS_FINISH, begin, end, worker);
}

static void finish_bodies(void *solve, uint32_t begin, uint32_t end, uint32_t worker)
{
    batch_of(solve)->kernels->finish_bodies(batch_of(solve), begin, end, worker);
}

// An island that may have come apart is split before it sleeps, so that its pieces can wake one by one.
static void judge_islands(void *solve, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    const Batch *batch = batch_of(solve);
    IndexBuffer sleepy, split;
    index_buffer_open(&sleepy, &batch->follow_ups->sleepy, batch->follow_ups->claim);
    index_buffer_open(&split, &batch->follow_ups->split, batch->follow_ups->claim);
    for (uint32_t i = begin; i < end; i++) {
        Island *island = island_in_play(&batch->graph->islands, batch->islands[i]);
        const Tally tally = batch_total(batch, i);
        guard_energy(batch, island, &tally);
        const bool rests = island_take_tally(batch->rules, island, &tally, batch->substep.trust);
        if (!batch_ends_step(batch))
            continue;
        const bool is_left_alone = tally.speed < HUGE_FLOAT && batch->short_steps == 1;
        const bool may_sleep = rests || island_only_trembles(batch->rules, batch->bodies, island, is_left_alone);
        if (island_is_due_to_split(island) || (may_sleep && island->unsplit_steps))
            index_buffer_add(&split, batch->islands[i]);
        else if (may_sleep)
            index_buffer_add(&sleepy, batch->islands[i]);
    }
    index_buffer_flush(&sleepy);
    index_buffer_flush(&split);
}

static const Stage before_substeps[] = {
    {"gather bodies", OVER_CHUNKS, .run = gather_bodies},
    {"place buckets", OVER_BATCH, .run = place_buckets},
    {"sort constraints", OVER_CHUNKS, .run = sort_constraints},
    {"cut bundles", OVER_BATCH, .run = cut_bundles},
    {"plant trees", OVER_BATCH, .run = plant_trees},
    {"prepare", OVER_COLORS, .pass = PASS_START},
    {0},
};

static const Stage each_substep[] = {
    {"iterate", OVER_COLORS, .pass = PASS_ITERATE},
    {"solve trees", OVER_EXACT_GROVES, .run = hold_trees},
    {"advance", OVER_SOLVER_BODIES, .run = advance_bodies},
    {0},
};

static const Stage at_restart[] = {
    {"warm start", OVER_COLORS, .pass = PASS_WARM},
    {0},
};

// Joints read the bodies' old poses as they finish, so the constraints come before the bodies.
static const Stage after_substeps[] = {
    {"lead assemblies", OVER_BATCH, .run = lead_joined_bodies},
    {"bounce", OVER_COLORS, .pass = PASS_BOUNCE},
    {"note travels", OVER_GROVES, .run = note_travels},
    {"correct positions", OVER_COLORS, .pass = PASS_CORRECT},
    {"correct buried", OVER_COLORS, .pass = PASS_CORRECT_BURIED},
    {"gauge joints", OVER_TIES, .run = gauge_joints},
    {"mend trees", OVER_GROVES, .run = mend_trees},
    {"finish constraints", OVER_CHUNKS, .run = finish_constraints},
    {"finish constraints", OVER_FANS, .pass = PASS_FINISH},
    {"finish bodies", OVER_BODIES, .run = finish_bodies},
    {"judge islands", OVER_ISLANDS, .run = judge_islands},
    {0},
};

static void run_color(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const Solve *solve = context;
    batch_run_pass(solve->batch, solve->pass, solve->color, begin, end, solve->batch->color_bundles[solve->color],
                   worker);
}

ALWAYS_INLINE void run_job(Solve *solve, StageJob job)
{
    if (solve->batch->shared)
        solve->share(solve->share_context, &job);
    else
        job.run(solve, 0, job.count, 0);
}

// `least` items are worth a worker. Many workers get only a few times that each, and the whole stage would wait for
// those that got one more, so their shares are cut more finely.
static uint32_t grain_for(const Batch *batch, uint32_t count, uint32_t least)
{
    return batch->sharers > 4 && count >= least * batch->sharers ? divide_up(least, 4) : least;
}

static void run_strands(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const Solve *solve = context;
    fan_run_pass(solve->batch, solve->fan, solve->pass, begin, end, worker);
}

static void run_fans(Solve *solve, const Stage *stage)
{
    const Batch *batch = solve->batch;
    solve->pass = stage->pass;
    for (uint32_t i = 0; i < batch->fan_count; i++) {
        const Fan *fan = solve->fan = &batch->fans[i];
        if (!fan->bucket.kernel->passes[stage->pass])
            continue;
        run_job(solve, (StageJob){stage->name, run_strands, solve, fan->strands, 1, OVERFLOW_COLOR});
        fan_merge(batch, fan);
    }
}

static void run_colors(Solve *solve, const Stage *stage)
{
    const Batch *batch = solve->batch;
    solve->pass = stage->pass;
    for (uint32_t colors = batch_colors_for(batch, stage->pass); colors; colors &= colors - 1) {
        const uint32_t color = solve->color = lowest_bit(colors);
        if (color == OVERFLOW_COLOR)
            run_fans(solve, stage);
        const uint32_t least = color == OVERFLOW_COLOR ? 0 : CONSTRAINTS_PER_SHARE / batch->kernels->lanes;
        const uint32_t bundles = batch->color_bundles[color];
        run_job(solve, (StageJob){stage->name, run_color, solve, bundles, grain_for(batch, bundles, least), color});
    }
}

static void run_stages(Solve *solve, const Stage *stage)
{
    const Batch *batch = solve->batch;
    for (; stage->name; stage++) {
        switch (stage->items) {
        case OVER_BATCH:
            stage->run(solve, 0, 1, 0);
            break;
        case OVER_ISLANDS:
            stage->run(solve, 0, batch->island_count, 0);
            break;
        case OVER_CHUNKS:
            run_job(solve, (StageJob){stage->name, stage->run, solve, batch->chunks, 1, NONE});
            break;
        case OVER_BODIES:
            run_job(solve, (StageJob){stage->name, stage->run, solve, batch->body_count, BODIES_PER_FINISH, NONE});
            break;
        case OVER_SOLVER_BODIES:
            run_job(solve, (StageJob){stage->name, stage->run, solve, batch->solver_body_count - FIRST_SOLVER_BODY,
                                      grain_for(batch, batch->body_count, BODIES_PER_ADVANCE), NONE});
            break;
        case OVER_COLORS:
            run_colors(solve, stage);
            break;
        case OVER_EXACT_GROVES:
        case OVER_GROVES:
            if (batch->forest && (stage->items == OVER_GROVES || batch->forest->any_exact))
                run_job(solve, (StageJob){stage->name, stage->run, solve, batch->forest->grove_count, 1, NONE});
            break;
        case OVER_TIES:
            if (batch->forest)
                run_job(solve, (StageJob){stage->name, stage->run, solve, batch->chunks, 1, NONE});
            break;
        case OVER_FANS:
            run_fans(solve, stage);
            break;
        }
    }
}

void solve_batch(Batch *batch, StageSharer *share, void *share_context)
{
    Solve solve = {.batch = batch, .share = share, .share_context = share_context};
    run_stages(&solve, before_substeps);
    for (uint32_t done = 1; done <= batch->substep.count; done++) {
        solve.advance = done == batch->substep.count ? ADVANCE_LAST
                        : done % RESTART_EVERY       ? ADVANCE_EXTRAPOLATE
                                                     : ADVANCE_RESTART;
        solve.hold = done % RESTART_EVERY == 1 ? TREE_HOLD_AFRESH : TREE_HOLD;
        run_stages(&solve, each_substep);
        if (solve.advance == ADVANCE_RESTART)
            run_stages(&solve, at_restart);
    }
    run_stages(&solve, after_substeps);
}
