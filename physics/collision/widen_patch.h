// What a kernel hands back to the code that takes one pair at a time.
#pragma once

#include "physics/collision/collide.h"

// Takes a patch that has the best axis of two convex geometries and their nearest point, and finds its other points.
void widen_patch(const PairTest *test, Patch *patch);
