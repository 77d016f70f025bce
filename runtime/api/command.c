#include "runtime/api/command.h"

cairn_status submit_call(cairn_world *world, const Invocation *invocation, const Command *command, void *arguments)
{
    BEGIN_CALL_AS(world, invocation->name);
    if (command->check)
        TRY(command->check(&call, arguments));
    call.item = NONE;
    Listener *listener = command->only_memory ? NULL : world->listener;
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

cairn_status submit(cairn_world *world, const char *caller, const Command *command, void *arguments)
{
    return submit_call(world, &(Invocation){.name = caller}, command, arguments);
}
