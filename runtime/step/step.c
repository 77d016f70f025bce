#include "jobs/atomic.h"
#include "physics/base/sort.h"
#include "physics/graph/forced_sleep.h"
#include "physics/graph/islands.h"
#include "physics/simulation/targets.h"
#include "physics/solver/substeps.h"
#include "runtime/api/checks.h"

static bool prepare_step(Step *step)
{
    step->changes.parted.count = 0;
    if (step->progress < PROGRESS_COLLIDED && !(find_pairs(step) && collide_pairs_and_update_graph(step)))
        return false;
    return plan_solve(step) && reserve_events(step);
}

static void run_step(Step *step)
{
    Space *space = &step->world->space;
    targets_begin(space);
    wake_carried_sleepers(space);
    const bool prepared = prepare_step(step);
    const uint32_t dropping = start_dropping_pairs(step);
    if (!prepared) {
        team_wait(step->team, dropping);
        targets_end(space, false);
        space->interrupted = true;
        return;
    }
    solve_islands(step);
    team_wait(step->team, dropping);
    sweep_fast_bodies(step);
    targets_end(space, true);
    collect_contact_events(step);
    settle_islands(step);
    publish_events(step);

    step->progress = PROGRESS_NONE;
    step->moves_spent = space->interrupted = false;
    step->world->steps++;
}

static void lead(void *context, Team *team)
{
    cairn_world *world = context;
    Space *space = &world->space;
    world->step.team = team;
    world->step.workers = team_workers(team);
    space->stepping = true;
    run_step(&world->step);
    space->stepping = false;
    crew_count(world->crew, "awake bodies", space->awake_bodies);
    crew_count(world->crew, "pairs", space->live_pairs);
    crew_count(world->crew, "contacts", space->links[LINK_CONTACT].live);
    crew_count(world->crew, "islands", space->live_islands);
    crew_count(world->crew, "memory bytes", world->heap.used);
}

cairn_status step_open(cairn_world *world, const char *caller, float dt)
{
    BEGIN_CALL_AS(world, caller);
    TRY(check_step_length(&call, dt));
    if (!atomic_replace_ordered(&world->stepping, 0, 1))
        return check_idle(&call);
    Step *step = &world->step;
    step->world = world;
    if (step->status == CAIRN_OK || !world->space.interrupted) // a second try keeps the first one's
        step->trust = 1;
    step->status = CAIRN_OK;
    step->idle = dt == 0;
    step->plan.bodies.count = world->events.count = world->hits.count = 0;

    if (!step->idle && dt != world->space.dt) {
        step->trust = world->steps ? shorten_step(&world->space, dt) : 1;
        world->space.dt = dt;
        step->progress = PROGRESS_NONE;
    }
    return CAIRN_OK;
}

void step_execute(cairn_world *world)
{
    if (world->step.idle)
        return;
    const cairn_settings *settings = &world->settings;
    const bool serial = world->space.awake_bodies < settings->serial_below;
    crew_describe_step(world->crew, world->steps + 1, serial);
    crew_run(world->crew, serial ? 1 : world_workers(world), lead, world);
}

cairn_status step_close(cairn_world *world, const char *caller)
{
    const Call call = {.world = world, .name = caller, .item = NONE};
    const cairn_status status = world->step.status;
    if (status == CAIRN_ERROR_OUT_OF_MEMORY)
        call_out_of_memory(&call);
    else if (status != CAIRN_OK)
        call_fail(&call, status, "the contact editor gave a contact of body %u a value that no material could have",
                  world->step.bad_edit - 1);
    atomic_store_release(&world->stepping, 0);
    return status;
}

cairn_status cairn_world_step(cairn_world *world, float dt)
{
    TRY(step_open(world, __func__, dt));
    step_execute(world);
    return step_close(world, __func__);
}

void sort_indices(Step *step, IndexArray *indices)
{
    if (indices->count < 2)
        return;
    uint64_t *keys = step->keys.items;
    for (uint32_t i = 0; i < indices->count; i++)
        keys[i] = indices->items[i];
    sort_keys(keys, keys + indices->count, indices->count);
    for (uint32_t i = 0; i < indices->count; i++)
        indices->items[i] = (uint32_t)keys[i];
}
