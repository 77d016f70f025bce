// The world's settings: their defaults, their limits, and what changing them does.
#include "physics/graph/islands.h"
#include "runtime/api/checks.h"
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
    };
    return (cairn_world_def){.settings = settings, .threads = 1};
}

static const Kernels *kernels_of(cairn_simd simd)
{
    if ((unsigned)simd > CAIRN_SIMD_NEON)
        return NULL;
    return simd == CAIRN_SIMD_AUTO ? kernels_fastest() : kernels_for((InstructionSet)(simd - CAIRN_SIMD_SCALAR));
}

bool cairn_simd_available(cairn_simd simd)
{
    return kernels_of(simd) != NULL;
}

static const char *number_error(const cairn_settings *settings, cairn_status *status)
{
    const NumberRule rules[] = {
        {settings->gravity.x, -1e5f, 1e5f, "gravity must be finite, and within 1e5 on each axis"},
        {settings->gravity.y, -1e5f, 1e5f, "gravity must be finite, and within 1e5 on each axis"},
        {settings->gravity.z, -1e5f, 1e5f, "gravity must be finite, and within 1e5 on each axis"},
        {(float)settings->min_substeps, 1, 65536, "min_substeps must be from 1 to 65536"},
        {(float)settings->max_substeps, 1, 65536, "max_substeps must be from 1 to 65536"},
        {settings->accuracy, 0, 1, "accuracy must be from 0 to 1"},
        {settings->contact_slop, 0, 1e3f, "contact_slop must be from 0 to 1000"},
        {settings->push_out_speed, 0, CAIRN_MAX_SPEED, "push_out_speed must be from 0 to 1e5"},
        {settings->bounce_speed, 0, CAIRN_MAX_SPEED, "bounce_speed must be from 0 to 1e5"},
        {settings->hit_event_speed, 0, CAIRN_MAX_SPEED, "hit_event_speed must be from 0 to 1e5"},
        {settings->sleep_speed, 0, CAIRN_MAX_SPEED, "sleep_speed must be from 0 to 1e5"},
        {settings->sleep_time, 0, 1e4f, "sleep_time must be from 0 to 1e4"},
    };
    return broken_rule(rules, sizeof rules / sizeof *rules, status);
}

const char *settings_error(const cairn_settings *settings, cairn_status *status)
{
    const char *error = number_error(settings, status);
    if (error)
        return error;
    *status = CAIRN_ERROR_INVALID;
    if (settings->min_substeps > settings->max_substeps)
        return "min_substeps is above max_substeps";
    *status = CAIRN_ERROR_OUT_OF_RANGE;
    if ((unsigned)settings->broadphase > CAIRN_BROADPHASE_SWEEP)
        return "broadphase is no cairn_broadphase";
    if (!cairn_simd_name(settings->simd))
        return "simd is no cairn_simd";
    *status = CAIRN_ERROR_UNSUPPORTED;
    if (!cairn_simd_available(settings->simd))
        return "simd names an instruction set that this CPU or this build lacks";
    *status = CAIRN_OK;
    return NULL;
}

Rules rules_of(const cairn_settings *settings)
{
    return (Rules){
        .gravity = vec_from_api(settings->gravity),
        .min_substeps = settings->min_substeps,
        .max_substeps = settings->max_substeps,
        .substep_budget = settings->substep_budget,
        .accuracy = settings->accuracy,
        .contact_slop = settings->contact_slop,
        .push_out_speed = settings->push_out_speed,
        .bounce_speed = settings->bounce_speed,
        .hit_event_speed = settings->hit_event_speed,
        .sleep_speed = settings->sleep_speed,
        .sleep_time = settings->sleep_time,
        .continuous = settings->continuous,
        .sleep = settings->sleep,
    };
}

cairn_status world_apply_settings(cairn_world *world, const cairn_settings *settings, const char **why)
{
    cairn_status status;
    *why = settings_error(settings, &status);
    if (*why)
        return status;
    if (!broadphase_use_sweep(world->space.broadphase, &world->heap, settings->broadphase == CAIRN_BROADPHASE_SWEEP)) {
        *why = "there is no room for sweep-and-prune";
        return CAIRN_ERROR_OUT_OF_MEMORY;
    }
    world->settings = *settings;
    world->kernels = kernels_of(settings->simd);
    world->space.rules = rules_of(settings);
    return CAIRN_OK;
}

cairn_status cairn_world_get_settings(const cairn_world *world, cairn_settings *settings)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "settings", settings));
    *settings = world->settings;
    return CAIRN_OK;
}

cairn_status cairn_world_set_settings(cairn_world *world, const cairn_settings *settings)
{
    BEGIN_EDIT(world);
    TRY(check_pointer(&call, "settings", settings));
    Space *space = &world->space;
    const Rules old = space->rules;
    const char *why;
    const cairn_status status = world_apply_settings(world, settings, &why);
    if (status != CAIRN_OK)
        return status == CAIRN_ERROR_OUT_OF_MEMORY ? call_out_of_memory(&call) : call_fail(&call, status, "%s", why);
    if (!vec_is_zero(vec_sub(old.gravity, space->rules.gravity)) || (old.sleep && !settings->sleep))
        for (uint32_t island = 0; island < space->islands.count; island++)
            if (space->islands.items[island].bodies)
                island_wake(space, island);
    return CAIRN_OK;
}
