// The lengths that follow from a body's size. Outside a folder named wide, a Wide is a float.
#pragma once

#include "physics/base/lanes.h"
#include "physics/tuning.h"

// m within which points become contacts. Small bodies need a wider share, because gravity moves them as far as any.
ALWAYS_INLINE Wide contact_margin(Wide size)
{
    return wide_max(CONTACT_MARGIN * size, wide_min(wide_splat(SMALLEST_MARGIN), 0.5f * size));
}

// The width of a body, as far as its sag and its speed at rest are judged against it. Large bodies get no more than a
// metre's allowance, and small ones a little more than their share.
ALWAYS_INLINE Wide judged_width(Wide size)
{
    return wide_sqrt(wide_min(2.0f * size, wide_splat(1)));
}

// How far bodies may turn (rad) and shift (a share of their size) against each other before they are tested again.
ALWAYS_INLINE float recycle_angle(float accuracy)
{
    return RECYCLE_ANGLE + (ACCURATE_RECYCLE_ANGLE - RECYCLE_ANGLE) * accuracy;
}

ALWAYS_INLINE float recycle_drift(float accuracy)
{
    return RECYCLE_DRIFT * (1 + (ACCURATE_RECYCLE_SHARE - 1) * accuracy);
}
