// What a kernel hands back to the code that takes one pair of convex geometries at a time.
#pragma once

#include "physics/collision/collide.h"

// Takes a patch that has the pair's best axis and its nearest point, and finds its other points.
void widen_patch(const PairTest *test, Patch *patch);

// As collide(). The patch's count is 0 if there is no contact.
void collide_one_pair(PairTest *test, Patch *patch);
