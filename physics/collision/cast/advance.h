// When two convex pieces that move and turn come to overlap.
#pragma once

#include "physics/collision/contact/gjk.h"
#include "physics/collision/impact.h"

// A piece, which is no plane, as it stands at time 0, and the sweep that carries it.
typedef struct Mover {
    const Convex *start;
    const Sweep *sweep;
} Mover;

// m: as much of the allowed depth as is safe for two pieces of which one is through the other at `deepest`.
ALWAYS_INLINE float allowed_depth(float depth, float deepest)
{
    return min_float(depth, 0.2f * deepest + 1e-3f * depth);
}

// As time_of_impact(). `a` should be the larger.
float convex_impact(Mover a, Mover b, float depth, float limit);
