// The pairs of parts that may touch, between a compound and another compound or a convex geometry.
#pragma once

#include "physics/collision/collide_kernels.h"
#include "physics/collision/reach.h"
#include "physics/shapes/plane.h"

#define FEW_PARTS 16 // a compound with no more is not worth a walk through its tree

// A Member without its axes, which a kernel finds for itself.
typedef struct PosedPart {
    const Geometry *geometry;
    Transform pose;
    uint32_t index; // NONE outside a compound
} PosedPart;

struct PartPair {
    PosedPart a, b;
    Reach reach; // of `b`
};

// Whether a PartPairKernel takes the geometry. A surface's own tree serves better than its box, and a plane's box is
// too large to be turned.
static inline bool has_useful_box(const Geometry *geometry)
{
    return !geometry_has_triangles(geometry) &&
           !(geometry->only_static && vec_length(bounds_half(geometry->core)) > PLANE_REACH / 4);
}

ALWAYS_INLINE float part_pair_margin(const PartPair *pair)
{
    return pair->reach.margin + vec_length(pair->reach.move);
}

// Sets what a CollideKernel without a cache reads.
ALWAYS_INLINE void set_up_part_test(const PartPair *pair, PairTest *test)
{
    test->a = (Collider){pair->a.geometry, NULL, pair->a.pose};
    test->b = (Collider){pair->b.geometry, NULL, pair->b.pose};
    test->margin = part_pair_margin(pair);
}
