// One step, top to bottom. docs/architecture.md has the same table, with what each phase does in parallel.
#include "physics/solver/substeps.h"
#include "runtime/step/phases.h"

const Phase step_phases[] = {
    {.run = find_pairs},
    {.run = test_pairs},
    {.run = update_graph, .is_kept = true},
    {.run = choose_effort, .is_kept = true},
    {.run = plan_solve}, // the last that can fail
    {.run = solve_islands},
    {.run = sweep_fast_bodies},
    {.run = settle_islands},
    {.run = publish_events},
};

const uint32_t step_phase_count = sizeof step_phases / sizeof *step_phases;

static void count_for_traces(cairn_world *world)
{
    const Graph *graph = &world->simulation.graph;
    workers_count(world->workers, "awake bodies", graph->islands.awake_bodies);
    workers_count(world->workers, "pairs", graph->pairs.live);
    workers_count(world->workers, "contacts", graph->constraints[FAMILY_CONTACT].live);
    workers_count(world->workers, "islands", graph->islands.live);
    workers_count(world->workers, "memory bytes", world->heap.used);
}

static void lead(void *context, Team *team)
{
    cairn_world *world = context;
    world->step.team = team;
    world->step.workers = team_workers(team);
    attempt_step(&world->step);
    count_for_traces(world);
}

void step_open(cairn_world *world, float dt)
{
    Step *step = &world->step;
    Simulation *simulation = &world->simulation;
    step->world = world;
    if (step->status == CAIRN_OK || !simulation->graph.pairs.interrupted) // a second try keeps the first one's
        step->trust = 1;
    step->status = CAIRN_OK;
    step->idle = dt == 0;
    step->plan.bodies.count = world->events.count = world->hits.count = 0;

    if (!step->idle && dt != simulation->rules.dt) {
        step->trust = world->steps ? shorten_step(&simulation->graph.islands, &simulation->rules, dt) : 1;
        simulation->rules.dt = dt;
        step->resume_at = 0;
    }
}

void step_execute(cairn_world *world)
{
    if (world->step.idle)
        return;
    const bool serial = world->simulation.graph.islands.awake_bodies < world->settings.serial_below;
    workers_describe_step(world->workers, world->steps + 1, serial);
    workers_run(world->workers, serial ? 1 : world_workers(world), lead, world);
}
