// How far apart two convex pieces are, and how far one must travel to meet the other.
#pragma once

#include "physics/collision/contact/gjk.h"

// As convex_separation(), where `b` may be a plane.
Separation pair_separation(const Convex *a, const Convex *b, float limit);

// A piece on its way along a unit direction.
typedef struct Approach {
    Convex moved;
    Separation apart;
    float distance; // m so far
} Approach;

// Goes on from `approach->apart`, the separation at the start, to just short of touching, where the normal is still
// well defined. False if the piece misses the target within `reach`.
bool pair_approach(const Convex *piece, const Convex *target, Vec3 direction, float tolerance, float reach,
                   Approach *approach);

Convex convex_shifted(const Convex *convex, Vec3 shift);
