// One step, top to bottom. docs/architecture.md has the same table, with what each phase does in parallel.
#include "physics/solver/substeps.h"
#include "runtime/step/phases.h"
#include "runtime/trace/watch.h"

const Phase step_phases[] = {
    {.run = split_structures},
    {.run = find_pairs},
    {.run = test_pairs},
    {.run = update_graph, .is_kept = true},
    {.run = choose_effort, .is_kept = true},
    {.run = plan_solve}, // the last that can fail
    {.run = take_short_steps},
    {.run = solve_islands},
    {.run = sweep_fast_bodies},
    {.run = load_structures},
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
    const bool is_predicted = workers_watch(world->workers)->observer.samples_costs;
    world->step.planned_workers = max_u32(world->step.workers, is_predicted ? PREDICTED_WORKERS : 1);
    attempt_step(&world->step);
    count_for_traces(world);
}

void step_open(cairn_world *world, float dt)
{
    Step *step = &world->step;
    Simulation *simulation = &world->simulation;
    step->world = world;
    step->status = CAIRN_OK;
    step->idle = dt == 0;
    step->plan.bodies.count = world->events.count = world->hits.count = 0;
    BreakEvents *broken = &world->breakage.published;
    broken->bonds.count = broken->pieces.count = broken->chunks.count = 0;
    if (step->idle || (step->is_second_try && dt == simulation->rules.dt))
        return;
    if (dt != simulation->rules.dt)
        step->resume_at = 0;
    if (!world->steps)
        simulation->rules.dt = dt;
    step->trust = set_step_length(&simulation->graph.islands, &simulation->rules, dt);
}

// Parts and triangles count as the last steps met them. A compound that was just made or woken has not been met yet.
static bool is_too_small_to_share(const cairn_world *world)
{
    const Bodies *bodies = &world->simulation.bodies;
    const uint32_t awake = world->simulation.graph.islands.awake_bodies, threshold = world->settings.serial_below;
    uint64_t load = awake ? awake + world->step.piece_load : 0;
    for (uint32_t i = 0; i < bodies->noted.count && load < threshold; i++)
        if (bodies->marks[bodies->noted.items[i]] & MARK_AWAKE)
            load += (uint64_t)parts_of(bodies->poses[bodies->noted.items[i]].geometry) * PART_COST / BODY_COST;
    return load < threshold;
}

static void name_pair(const void *context, uint32_t a, uint32_t b, cairn_profile_pair *pair)
{
    const cairn_world *world = context;
    for (int side = 0; side < 2; side++) {
        const uint32_t body = side ? b : a;
        pair->bodies[side] = body_handle(world, body);
        pair->user_data[side] = world->simulation.bodies.infos[body].user_data;
        pair->shapes[side] = (cairn_shape_kind)world->simulation.bodies.poses[body].geometry->kind;
    }
}

void step_execute(cairn_world *world)
{
    if (world->step.idle)
        return;
    const bool serial = is_too_small_to_share(world);
    workers_watch(world->workers)->pair_namer = (PairNamer){name_pair, world};
    workers_describe_step(world->workers, world->steps + 1, serial);
    workers_run(world->workers, serial ? 1 : world_workers(world), lead, world);
}
