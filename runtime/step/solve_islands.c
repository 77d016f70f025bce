// The solve. Batches of small islands are jobs of their own; a large island's stages are shared by the whole team.
#include "physics/constraints/contact/pushes.h"
#include "physics/constraints/contact/seams.h"
#include "physics/solver/stages.h"
#include "physics/solver/substeps.h"
#include "runtime/step/phases.h"

typedef struct SharedIsland {
    Team *team;
    uint32_t id;
} SharedIsland;

static void share_stage(void *context, const StageJob *job)
{
    const SharedIsland *island = context;
    team_stage(island->team, &(Job){job->name, job->run, job->context, job->count, job->grain, island->id, job->color});
}

static void solve_planned(Step *step, const BatchPlan *plan, const Rules *rules, uint32_t short_step, bool shared,
                          char *scratch)
{
    Simulation *simulation = &step->world->simulation;
    Batch batch; // large, and filled as far as it is used
    batch.bodies = &simulation->bodies;
    batch.graph = &simulation->graph;
    batch.manifolds = &simulation->manifolds;
    batch.rules = rules;
    batch.short_steps = plan->short_steps;
    batch.short_step = short_step;
    batch.kernels = step->world->kernels->solver;
    batch.review_ground = mute_seams;
    batch.push_meter = &contact_push_meter;
    batch.follow_ups = &step->follow_ups;
    batch.offsets = simulation->body_scratch.items;
    batch.substep = substep_constants(batch.rules, plan->substeps);
    batch.substep.trust = min_float(batch.substep.trust, step->trust);
    batch.islands = step->plan.islands.items + plan->first_island;
    batch.island_count = plan->size.islands;
    batch.body_ids = step->plan.bodies.items + plan->first_body;
    batch.shared = shared;
    batch.sharers = shared ? step->planned_workers : 1;
    batch.chunks = shared ? shared_chunks(step->workers) : 1;
    batch_open(&batch, plan->size, scratch, shared ? step->workers : 1);
    solve_batch(&batch, share_stage, &(SharedIsland){step->team, batch.islands[0]});
}

void solve_alone(Step *step, const BatchPlan *plan, const Rules *rules, uint32_t short_step, uint32_t worker)
{
    const Island *islands = step->world->simulation.graph.islands.slots.items;
    for (uint32_t i = 0; i < plan->size.islands; i++) {
        const uint32_t id = step->plan.islands.items[plan->first_island + i];
        const uint32_t constraints = island_constraints(&islands[id]);
        if (constraints && !team_note_island(step->team, worker, id, constraints))
            break;
    }
    char *scratch = (char *)step->scratch.items + step->plan.shared_bytes + worker * step->plan.whole_bytes;
    solve_planned(step, plan, rules, short_step, false, scratch);
}

typedef struct BatchList {
    Step *step;
    const BatchPlans *plans;
} BatchList;

static void batches_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    const BatchList *list = context;
    for (uint32_t i = begin; i < end; i++)
        solve_alone(list->step, &list->plans->items[i], &list->step->world->simulation.rules, 1, worker);
}

void solve_islands(Step *step)
{
    Plan *plan = &step->plan;
    Graph *graph = &step->world->simulation.graph;
    const uint32_t dropping = start_dropping_pairs(step);
    team_phase(step->team, "solve");
    BatchList whole = {step, &plan->whole}, kinematic = {step, &plan->kinematic};
    const Job small = step_job("solve islands", batches_job, &whole, plan->whole.count, 1, plan->shared.count ? 1 : 2);
    const uint32_t ticket = team_fork(step->team, &small);
    for (uint32_t i = 0; i < plan->shared.count; i++)
        solve_planned(step, &plan->shared.items[i], &step->world->simulation.rules, 1, true,
                      (char *)step->scratch.items);
    team_wait(step->team, ticket);

    const Job driven = step_job("move kinematic", batches_job, &kinematic, plan->kinematic.count, 1, 2);
    team_run(step->team, &driven);
    plan->bodies.count = graph->islands.awake_bodies;
    broadphase_commit_boxes(graph->broadphase, step->follow_ups.moved.items, step->follow_ups.moved.count);
    team_wait(step->team, dropping);
}
