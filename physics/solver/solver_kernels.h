// The solver's passes over a batch's bodies and constraints, as each instruction set has them.
#pragma once

#include "physics/base/vec.h"
#include "physics/constraint_table.h"
#include "physics/solver/ties.h"

typedef struct Batch Batch;
typedef struct Bucket Bucket;
typedef struct TreeWork TreeWork;

typedef enum ConstraintPass {
    PASS_START,          // build the bundles, and apply last step's forces
    PASS_WARM,           // apply the present impulses again
    PASS_ITERATE,        // one iteration
    PASS_CORRECT,        // position correction: undo overlap by moving bodies, without giving them speed
    PASS_GAUGE,          // tell the trees how far their joints are open; like PASS_FINISH, it needs no order
    PASS_CORRECT_BURIED, // the same again where a body is buried in something immovable, which has the last word
    PASS_BOUNCE,         // restitution
    PASS_FINISH,         // write back; only reads the solver bodies, so its colours need no order
    CONSTRAINT_PASSES
} ConstraintPass;

typedef struct BundleRange {
    const Batch *batch;
    const Bucket *bucket;
    uint32_t begin, end, color, worker;
    ConstraintPass pass;
} BundleRange;

typedef struct ContactBurden {
    float force;    // N along the normal, in the last step
    float approach; // m/s at which the bodies close now
} ContactBurden;

typedef struct ConstraintKernel {
    size_t bundle_bytes;
    void (*passes[CONSTRAINT_PASSES])(const BundleRange *range); // null where it has nothing to do

    // Optional: the velocity to give to a spinning kinematic body in this constraint alone, and in `change` what each
    // substep adds to that.
    Vec3 (*carrier_velocity)(const Batch *batch, uint32_t id, Vec3 *change);

    ContactBurden (*burden)(const Batch *batch, uint32_t id); // of a contact between dynamic bodies, for fans.h

    // Of a finished contact with a static body: how much of its move a thin body must take back, or its centre would
    // sink through.
    Vec3 (*undo_sinking)(const Batch *batch, uint32_t id, Vec3 move, Vec3 turn);

    Hold (*hold)(const Batch *batch, uint32_t id); // of a joint whose kernel writes ties
} ConstraintKernel;

// How a substep ends, once the bodies have moved.
typedef enum Advance {
    ADVANCE_EXTRAPOLATE, // give each body the same change of velocity again: gravity and warm start in one
    ADVANCE_RESTART,     // give it gravity alone; PASS_WARM follows
    ADVANCE_LAST
} Advance;

typedef enum TreePass {
    TREE_HOLD,        // after an iteration: solve the locks exactly
    TREE_HOLD_AFRESH, // the same where PASS_START or PASS_WARM has made the velocities
    TREE_MEND         // after PASS_GAUGE: close the gaps by moving bodies
} TreePass;

typedef void TreeKernel(const TreeWork *work);
typedef void BodyPass(const Batch *batch, uint32_t begin, uint32_t end, uint32_t worker);

typedef struct SolverKernels {
    uint32_t lanes;
    BodyPass *begin_bodies, *finish_bodies;                                                    // over Batch.body_ids
    void (*advance_bodies)(const Batch *batch, uint32_t begin, uint32_t end, Advance advance); // over its solver bodies
    TreeKernel *solve_trees;
    const ConstraintKernel *const *of_type[CONSTRAINT_TYPES];
    const struct SolverKernels *scalar; // for the overflow colour
} SolverKernels;

// The trees are solved in double, of which a wide register holds half as many.
static inline uint32_t tree_lanes(const SolverKernels *kernels)
{
    return kernels->lanes > 4 ? kernels->lanes / 2 : kernels->lanes;
}

static inline const ConstraintKernel *constraint_kernel(const SolverKernels *kernels, uint32_t kernel)
{
#define FIRST_KERNEL(id, type, first_kernel, kernels, count) first_kernel,
    static const uint8_t firsts[CONSTRAINT_TYPES] = {CONSTRAINT_TABLE(FIRST_KERNEL)};
#undef FIRST_KERNEL
    uint32_t type = CONSTRAINT_TYPES - 1;
    while (kernel < firsts[type])
        type--;
    return kernels->of_type[type][kernel - firsts[type]];
}
