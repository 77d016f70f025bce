#include "runtime/api/command.h"

#include "physics/bodies/level.h"

static bool reserve_level_edits(cairn_world *world, const Command *command)
{
    Level *level = &world->simulation.bodies.level;
    return !level->live || command->keeps_progress || command->never_allocates ||
           level_reserve_edits(level, &world->heap, LEVEL_EDITS_AT_ONCE);
}

static cairn_status run_command(cairn_world *world, const Invocation *invocation, const Command *command,
                                void *arguments)
{
    BEGIN_CALL_AS(world, invocation->name);
    if (command->check)
        TRY(command->check(&call, arguments));
    call.item = NONE;
    if (!reserve_level_edits(world, command))
        return call_out_of_memory(&call);
    Listener *listener = command->is_unrecorded ? NULL : world->listener;
    if (listener)
        listener->before_prepare(listener, invocation);
    if (command->prepare)
        TRY(command->prepare(&call, world, arguments));
    if (listener)
        listener->before_apply(listener, invocation);
    if (!command->keeps_progress)
        world->step.resume_at = 0;
    if (command->apply)
        command->apply(world, arguments);
    if (listener)
        listener->after_apply(listener, invocation);
    return CAIRN_OK;
}

cairn_status submit_call(cairn_world *world, const Invocation *invocation, const Command *command, void *arguments)
{
    if (!world || !command->locks_staging)
        return run_command(world, invocation, command, arguments);
    staging_lock(&world->staging);
    const cairn_status status = run_command(world, invocation, command, arguments);
    staging_unlock(&world->staging);
    return status;
}

cairn_status submit(cairn_world *world, const char *caller, const Command *command, void *arguments)
{
    return submit_call(world, &(Invocation){.name = caller}, command, arguments);
}
