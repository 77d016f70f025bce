// The step that does not block: its middle part is an errand for whichever thread comes first.
#include "runtime/api/checks.h"

static void execute(void *world)
{
    step_execute(world);
}

cairn_status cairn_world_begin_step(cairn_world *world, float dt)
{
    TRY(step_open(world, __func__, dt));
    crew_begin_errand(world->crew, execute, world);
    return CAIRN_OK;
}

cairn_status cairn_world_help_step(cairn_world *world)
{
    if (!world)
        return CAIRN_ERROR_NULL;
    crew_help(world->crew);
    return CAIRN_OK;
}

cairn_status cairn_world_is_step_done(const cairn_world *world, bool *done)
{
    if (!world)
        return CAIRN_ERROR_NULL;
    TRY(check_pointer(&(Call){.world = world, .name = __func__, .item = NONE}, "done", done));
    *done = crew_errand_is_done(world->crew);
    return CAIRN_OK;
}

cairn_status cairn_world_finish_step(cairn_world *world)
{
    if (!world)
        return CAIRN_ERROR_NULL;
    if (!crew_finish_errand(world->crew))
        return world_fail(world, CAIRN_ERROR_INVALID, "%s: no step was begun", __func__);
    return step_close(world, __func__);
}
