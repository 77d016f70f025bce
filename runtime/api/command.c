#include "runtime/api/command.h"

cairn_status submit(cairn_world *world, const char *caller, const Command *command, void *arguments)
{
    BEGIN_CALL_AS(world, caller);
    if (command->check)
        TRY(command->check(&call, arguments));
    call.item = NONE;
    if (command->prepare)
        TRY(command->prepare(&call, world, arguments));
    if (!command->keeps_progress)
        world->step.resume_at = 0;
    if (command->apply)
        command->apply(world, arguments);
    return CAIRN_OK;
}
