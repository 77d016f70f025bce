// The limits of the world's settings, and how they reach the simulation.
#include "runtime/world/convert.h"
#include "runtime/world/number_rules.h"
#include "runtime/world/world.h"

static const Kernels *kernels_of(cairn_simd simd)
{
    if ((unsigned)simd > CAIRN_SIMD_WASM128)
        return NULL;
    return simd == CAIRN_SIMD_AUTO ? kernels_fastest() : kernels_for((InstructionSet)(simd - CAIRN_SIMD_SCALAR));
}

bool cairn_simd_available(cairn_simd simd)
{
    return simd == CAIRN_SIMD_AUTO || kernels_of(simd) != NULL;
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

Rules rules_of(const cairn_settings *settings, const Rules *old)
{
    return (Rules){
        .dt = old->dt,
        .usual_dt = old->usual_dt,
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

bool world_choose_broadphase(cairn_world *world, const cairn_settings *settings)
{
    return broadphase_use_sweep(world->simulation.graph.broadphase, &world->heap,
                                settings->broadphase == CAIRN_BROADPHASE_SWEEP);
}

void world_adopt_settings(cairn_world *world, const cairn_settings *settings)
{
    if (!world->kernels || settings->simd != world->settings.simd) // asking the CPU is slow
        world->kernels = kernels_of(settings->simd);
    world->settings = *settings;
    world->simulation.rules = rules_of(settings, &world->simulation.rules);
}
