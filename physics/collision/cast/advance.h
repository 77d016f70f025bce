// When two convex pieces that move and turn come to overlap.
#pragma once

#include "physics/collision/contact/gjk.h"
#include "physics/collision/impact.h"

// A piece, which is no plane, as it stands at time 0, and the sweep that carries it.
typedef struct Mover {
    const Convex *start;
    const Sweep *sweep;
} Mover;

// As time_of_impact(). `a` should be the larger.
float convex_impact(Mover a, Mover b, float depth, float limit);
