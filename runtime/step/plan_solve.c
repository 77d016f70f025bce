// Decides each island's short steps and substeps, and the batches, and sets aside all the memory that the rest of the
// step can need.
#include "physics/constraints/contact/blows.h"
#include "physics/constraints/contact/crushing.h"
#include "physics/constraints/contact/pinning.h"
#include "physics/constraints/contact/seed.h"
#include "physics/constraints/contact/touches.h"
#include "physics/narrowphase/pair_changes.h"
#include "physics/narrowphase/short_steps.h"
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
    team_stage(step->team, &job);
}

static void ask_job(void *context, uint32_t begin, uint32_t end, uint32_t worker)
{
    (void)worker;
    Simulation *simulation = context;
    relieve_crushed_contacts(&simulation->graph, &simulation->bodies, &simulation->manifolds, &simulation->rules, begin,
                             end);
    foresee_blows(&simulation->graph, &simulation->bodies, &simulation->manifolds, &simulation->rules, begin, end);
    ask_for_short_steps(&simulation->graph, &simulation->bodies, &simulation->manifolds, &simulation->rules, begin,
                        end);
}

static bool reserve_spare_contacts(Step *step)
{
    Simulation *simulation = &step->world->simulation;
    Graph *graph = &simulation->graph;
    foresee_pinning(graph, &simulation->bodies, &simulation->manifolds, &simulation->rules);
    // A review walks the bodies, so a share has fewer islands if they are large.
    const uint32_t islands = graph->islands.awake.count;
    const uint32_t grain =
        min_u32(islands / (1 + graph->islands.awake_bodies / BODIES_PER_REVIEW) + 1, ISLANDS_PER_SHARE);
    const Job ask = step_job("review islands", ask_job, simulation, islands, divide_up(grain, 4), 4 * grain);
    team_run(step->team, &ask);
    if (!ARRAY_RESERVE(&step->world->heap, step->hasty_bodies, simulation->bodies.movable))
        return false;
    const size_t spare = list_hasty_bodies(graph, &simulation->bodies, &simulation->rules, &step->hasty_bodies);
    return reserve_contacts(graph, &simulation->manifolds, &step->world->heap,
                            graph->constraints[FAMILY_CONTACT].live + spare);
}

void choose_effort(Step *step)
{
    Simulation *simulation = &step->world->simulation;
    Graph *graph = &simulation->graph;
    team_phase(step->team, "plan");
    const Seeder seeder = {graph, &simulation->bodies, &simulation->manifolds, simulation->rules.gravity,
                           simulation->body_scratch.items};
    if (!step_has_room(step,
                       reserve_spare_contacts(step) && seed_fresh_stacks(&seeder, &step->world->heap, &step->keys)))
        return;
    const uint64_t spent =
        grant_short_steps(graph, &simulation->bodies, &simulation->manifolds, &simulation->rules, &step->hasty_bodies);
    propose_in_parallel(step);
    choose_substeps(&graph->islands, &simulation->rules, spent);
    watch_contacts(graph, &simulation->bodies, &simulation->manifolds, &simulation->rules);
}

void plan_solve(Step *step)
{
    cairn_world *world = step->world;
    const Simulation *simulation = &world->simulation;
    const PlanLimits limits = {step->workers, step->planned_workers, world->settings.serial_below_constraints};
    step_has_room(step, plan_batches(&step->plan, &world->heap, &simulation->graph, &simulation->bodies,
                                     world->kernels->solver, limits) &&
                            reserve_rest_of_step(step) && expect_structure_loads(step));
}
