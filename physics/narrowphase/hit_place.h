// Where a hit is reported. A patch may span many parts or triangles, and its centre may lie on none of them.
#pragma once

#include "physics/constraints/contact/manifold.h"
#include "physics/graph/pairs.h"

typedef struct HitPlace {
    Vec3 point; // from B's centre of mass
    Feature feature_a, feature_b;
} HitPlace;

// The point that is nearest to the patch's centre on the pieces that touch, with the bodies where they are now.
HitPlace place_hit(const Bodies *bodies, const Pair *pair, const Manifold *manifold);
