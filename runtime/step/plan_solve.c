// Decides each island's substeps and the batches, and sets aside all the memory that the rest of the step can need.
#include "physics/constraints/contact/seed.h"
#include "physics/solver/substeps.h"
#include "runtime/step/phases.h"

void choose_effort(Step *step)
{
    Simulation *simulation = &step->world->simulation;
    team_phase(step->team, "plan");
    const Seeder seeder = {&simulation->graph, &simulation->bodies, &simulation->manifolds, simulation->rules.gravity,
                           simulation->body_scratch.items};
    if (step_has_room(step, seed_fresh_stacks(&seeder, &step->world->heap, &step->keys)))
        choose_substeps(&simulation->graph.islands, &simulation->rules);
}

void plan_solve(Step *step)
{
    cairn_world *world = step->world;
    const Simulation *simulation = &world->simulation;
    const PlanLimits limits = {step->workers, least_substeps(&simulation->rules),
                               world->settings.serial_below_constraints};
    step_has_room(step, plan_batches(&step->plan, &world->heap, &simulation->graph, &simulation->bodies,
                                     world->kernels->solver, limits) &&
                            reserve_rest_of_step(step));
}
