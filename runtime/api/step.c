// Stepping, at once or in the background.
#include "runtime/step/step.h"
#include "jobs/atomic.h"
#include "jobs/system.h"
#include "runtime/api/command.h"
#include "runtime/api/indices.h"

static cairn_status check_step(Call *call, const void *dt)
{
    return check_step_length(call, *(const float *)dt);
}

static cairn_status claim_world(const Call *call, cairn_world *world, void *dt)
{
    (void)dt;
    return atomic_replace_ordered(&world->stepping, 0, 1) ? CAIRN_OK : call_busy(call);
}

static void open_step(cairn_world *world, void *dt)
{
    step_open(world, *(const float *)dt);
}

static const Command step_command = {
    .check = check_step, .prepare = claim_world, .apply = open_step, .keeps_progress = true};

static cairn_status close_step(cairn_world *world, const char *caller)
{
    const Call call = {.world = world, .name = caller, .item = NONE};
    cairn_status status = world->step.status;
    if (status == CAIRN_ERROR_OUT_OF_MEMORY)
        status = fail_for_lack_of_room(&call, world->structures.queue.count ? world->breakage.fragments.list.count : 0);
    else if (status != CAIRN_OK)
        call_fail(&call, status, "the contact editor gave a contact of body %u a value that no material could have",
                  world->step.bad_edit - 1);
    if (world->listener)
        world->listener->after_step(world->listener, status);
    atomic_store_release(&world->stepping, 0);
    return status;
}

static void execute(void *context)
{
    cairn_world *world = context;
    const uint64_t start = world->listener ? system_now() : 0;
    step_execute(world);
    if (world->listener)
        world->listener->step_ns = system_now() - start;
}

cairn_status cairn_world_step(cairn_world *world, float dt)
{
    TRY(submit_call(world, CALL_WITH(&dt), &step_command, &dt));
    execute(world);
    return close_step(world, __func__);
}

// The step is a task for whichever thread comes first.
cairn_status cairn_world_begin_step(cairn_world *world, float dt)
{
    TRY(submit_call(world, CALL_WITH(&dt), &step_command, &dt));
    workers_begin_task(world->workers, execute, world);
    return CAIRN_OK;
}

cairn_status cairn_world_help_step(cairn_world *world)
{
    if (!world)
        return CAIRN_ERROR_NULL;
    workers_help(world->workers);
    return CAIRN_OK;
}

cairn_status cairn_world_is_step_done(const cairn_world *world, bool *done)
{
    if (!world)
        return CAIRN_ERROR_NULL;
    TRY(check_pointer(&(Call){.world = world, .name = __func__, .item = NONE}, "done", done));
    *done = workers_task_is_done(world->workers);
    return CAIRN_OK;
}

cairn_status cairn_world_finish_step(cairn_world *world)
{
    if (!world)
        return CAIRN_ERROR_NULL;
    if (!workers_finish_task(world->workers))
        return world_fail(world, CAIRN_ERROR_INVALID, "%s: no step was begun", __func__);
    return close_step(world, __func__);
}
