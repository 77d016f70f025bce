// The solver's passes over a batch's bodies and links.
#pragma once

#include "physics/simulation/simulation.h"

typedef struct Batch Batch;
typedef struct Bucket Bucket;

typedef enum LinkPass {
    PASS_START,  // build the bundles, and apply last step's forces
    PASS_WARM,   // apply the present impulses again
    PASS_SOLVE,  // one sweep
    PASS_PUSH,   // undo overlap by moving bodies, without giving them speed
    PASS_HOLD,   // the same again where a body is buried in something immovable, which has the last word
    PASS_BOUNCE, // restitution
    PASS_FINISH, // write back; reads rows only, so its colours need no order
    LINK_PASSES
} LinkPass;

typedef struct BundleRange {
    const Batch *batch;
    const Bucket *bucket;
    uint32_t begin, end, color, worker;
    LinkPass pass;
} BundleRange;

typedef struct LinkKernel {
    size_t bundle_bytes;
    void (*passes[LINK_PASSES])(const BundleRange *range); // null where a kind has nothing to do
} LinkKernel;

// How a substep ends, once the rows have moved.
typedef enum Advance {
    ADVANCE_EXTRAPOLATE, // give each body the same change of velocity again: gravity and warm start in one
    ADVANCE_RESTART,     // give it gravity alone; PASS_WARM follows
    ADVANCE_LAST
} Advance;

typedef void BodyPass(const Batch *batch, uint32_t begin, uint32_t end, uint32_t worker);

typedef struct SolverKernels {
    BodyPass *begin_bodies, *finish_bodies; // over Batch.bodies
    void (*advance_rows)(const Batch *batch, uint32_t begin, uint32_t end, Advance advance);
    const LinkKernel *links[LINK_KINDS];
} SolverKernels;
