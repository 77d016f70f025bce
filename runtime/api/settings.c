// The world's settings: their defaults, and what changing them does.
#include "runtime/api/command.h"
#include "runtime/world/convert.h"

cairn_world_def cairn_world_defaults(void)
{
    const cairn_settings settings = {
        .gravity = {0, -9.81f, 0},
        .min_substeps = 1,
        .max_substeps = 256,
        .substep_budget = 2000000,
        .push_out_speed = 3,
        .bounce_speed = 0.5f,
        .hit_event_speed = 1,
        .continuous = true,
        .sleep = true,
        .sleep_speed = 0.04f,
        .sleep_time = 0.5f,
        .serial_below = 150,
        .serial_below_moved = 100,
        .serial_below_pairs = 300,
        .serial_below_constraints = 1000,
        .stress_budget = 300000,
    };
    return (cairn_world_def){.settings = settings, .threads = 1};
}

cairn_status cairn_world_get_settings(const cairn_world *world, cairn_settings *settings)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "settings", settings));
    *settings = world->settings;
    return CAIRN_OK;
}

typedef struct SettingsEdit {
    const cairn_settings *settings;
} SettingsEdit;

static cairn_status check_settings(Call *call, const void *arguments)
{
    const SettingsEdit *edit = arguments;
    TRY(check_pointer(call, "settings", edit->settings));
    cairn_status status;
    const char *error = settings_error(edit->settings, &status);
    return error ? call_fail(call, status, "%s", error) : CAIRN_OK;
}

static cairn_status prepare_settings(const Call *call, cairn_world *world, void *arguments)
{
    const SettingsEdit *edit = arguments;
    return world_choose_broadphase(world, edit->settings) ? CAIRN_OK : call_out_of_memory(call);
}

static void apply_settings(cairn_world *world, void *arguments)
{
    const SettingsEdit *edit = arguments;
    Simulation *simulation = &world->simulation;
    const Rules old = simulation->rules;
    world_adopt_settings(world, edit->settings);
    if (vec_is_zero(vec_sub(old.gravity, simulation->rules.gravity)) && (!old.sleep || edit->settings->sleep))
        return;
    const Islands *islands = &simulation->graph.islands;
    for (uint32_t island = 0; island < islands->slots.count; island++)
        if (islands->slots.items[island].bodies)
            island_wake(&simulation->graph, &simulation->bodies, island);
}

cairn_status cairn_world_set_settings(cairn_world *world, const cairn_settings *settings)
{
    static const Command command = {.check = check_settings, .prepare = prepare_settings, .apply = apply_settings};
    return submit_call(world, CALL_WITH(settings), &command, &(SettingsEdit){settings});
}
