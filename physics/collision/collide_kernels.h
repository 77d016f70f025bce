// Narrowphase tests that run one pair, or one triangle, per lane.
#pragma once

#include "physics/collision/collide.h"

#define MAX_POLYTOPE_VERTICES 32

// Pairs of one class are tested together. The class depends on the geometries alone.
typedef enum PairClass {
    PAIR_SPHERES,
    PAIR_CAPSULES,   // two of spheres and untapered capsules
    PAIR_BOX_SPHERE, // in either order
    PAIR_BOXES,
    PAIR_POLYTOPES, // any other two of spheres, untapered capsules and small hulls, if they are of like size
    PAIR_CYLINDERS, // a cylinder or a cone, and another, a sphere or an untapered capsule
    PAIR_WIDE_CLASSES,
    PAIR_GENERAL = PAIR_WIDE_CLASSES // goes through collide()
} PairClass;

PairClass pair_class(const Geometry *a, const Geometry *b);

// The others have closed forms. What these keep in PairTest.cache is for their kernel alone.
static inline bool class_has_cache(PairClass test_class)
{
    return test_class >= PAIR_POLYTOPES;
}

// Like collide(), for any number of tests. Test i gives patches[i], whose count is 0 if there is no contact.
typedef void CollideKernel(PairTest *tests, Patch *patches, uint32_t count);

typedef struct PartPair PartPair;
typedef void PartPairVisitor(void *context, const PartPair *pair);

// Visits the solid parts that the filters allow, in a fixed order. Returns a distance (m) that all other pairs keep.
typedef float PartPairKernel(const PairTest *test, PartPairVisitor *visit, void *context);

struct CollideKernels {
    CollideKernel *collide[PAIR_WIDE_CLASSES];
    PartPairKernel *visit_part_pairs;
    const struct TriangleKernels *triangles;
};

extern const CollideKernels collide_kernels_scalar;
