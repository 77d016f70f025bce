// Decides each island's substeps and the batches, and sets aside all the memory that the rest of the step can need.
#include "physics/constraints/contact/seed.h"
#include "physics/solver/substeps.h"
#include "runtime/step/phases.h"

static void propose_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    Simulation *simulation = context;
    propose_substeps(&simulation->graph.islands, &simulation->rules, begin, end);
}

static void propose_in_parallel(Step *step)
{
    Simulation *simulation = &step->world->simulation;
    const Job job = step_job("choose substeps", propose_job, simulation, simulation->graph.islands.awake.count,
                             ISLANDS_PER_SHARE, 4 * ISLANDS_PER_SHARE);
    team_run(step->team, &job);
}

void choose_effort(Step *step)
{
    Simulation *simulation = &step->world->simulation;
    team_phase(step->team, "plan");
    const Seeder seeder = {&simulation->graph, &simulation->bodies, &simulation->manifolds, simulation->rules.gravity,
                           simulation->body_scratch.items};
    if (!step_has_room(step, seed_fresh_stacks(&seeder, &step->world->heap, &step->keys)))
        return;
    propose_in_parallel(step);
    choose_substeps(&simulation->graph.islands, &simulation->rules);
}

void plan_solve(Step *step)
{
    cairn_world *world = step->world;
    const Simulation *simulation = &world->simulation;
    const PlanLimits limits = {step->workers, step->planned_workers, world->settings.serial_below_constraints};
    step_has_room(step, plan_batches(&step->plan, &world->heap, &simulation->graph, &simulation->bodies,
                                     world->kernels->solver, limits) &&
                            reserve_rest_of_step(step));
}
