// The fixed-timestep accumulator.
#include "physics/base/float_mode.h"
#include "physics/base/scalar.h"

#include <cairn/frame.h>

#define MAX_ELAPSED 1e9 // s
// A frame this share short of a whole step still takes it. 1/60 is longer as a float than as a double, and without
// this a host that runs at just the rate of the steps would get none in its first frame, and always draw a step late.
#define EARLY_SHARE 1e-6

cairn_clock cairn_clock_defaults(void)
{
    return (cairn_clock){.dt = 1.0f / 60, .max_steps = 4};
}

static uint32_t take_steps(cairn_clock *clock, double elapsed)
{
    const double dt = clock->dt, total = clock->pending + elapsed;
    const double due = floor(total / dt + EARLY_SHARE), rest = total - due * dt;
    const uint32_t steps = due < clock->max_steps ? (uint32_t)due : clock->max_steps;
    clock->dropped += (due - steps) * dt;
    clock->pending = rest > 0 ? rest : 0;
    clock->blend = min_float((float)(clock->pending / dt), 1);
    return steps;
}

cairn_status cairn_clock_advance(cairn_clock *clock, double elapsed, uint32_t *steps)
{
    if (!clock || !steps)
        return CAIRN_ERROR_NULL;
    if (!isfinite(elapsed) || !isfinite(clock->dt) || !isfinite(clock->pending))
        return CAIRN_ERROR_NOT_FINITE;
    if (elapsed < 0 || elapsed > MAX_ELAPSED || clock->pending < 0 || clock->pending > MAX_ELAPSED ||
        clock->dt < 1e-6f || clock->dt > 1 || !clock->max_steps)
        return CAIRN_ERROR_OUT_OF_RANGE;
    const FloatMode mode = float_mode_enter();
    *steps = take_steps(clock, elapsed);
    float_mode_leave(mode);
    return CAIRN_OK;
}
