// One instruction set's table.
#include "physics/simulation/kernels.h"
#include "physics/solver/wide/body_lanes.h"

#if LANES == 1
#define THIS_ISA ISA_SCALAR
#elif LANES == 4 && defined(__aarch64__)
#define THIS_ISA ISA_NEON
#elif LANES == 4 && defined(__wasm__)
#define THIS_ISA ISA_WASM128
#elif LANES == 4
#define THIS_ISA ISA_SSE2
#elif LANES == 8
#define THIS_ISA ISA_AVX2
#else
#define THIS_ISA ISA_AVX512
#endif

#define DECLARE_KERNELS(id, type, first_kernel, kernels, count)                                                        \
    extern const ConstraintKernel *const PER_ISA(kernels)[count];
#define LIST_KERNELS(id, type, first_kernel, kernels, count) [id] = PER_ISA(kernels),
CONSTRAINT_TABLE(DECLARE_KERNELS)

extern const SolverKernels solver_kernels_scalar;
extern const CollideKernels PER_ISA(collide_kernels);
TreeKernel PER_ISA(solve_trees);
extern const PairKernels PER_ISA(pair_kernels);

const SolverKernels PER_ISA(solver_kernels) = {
    .lanes = LANES,
    .begin_bodies = PER_ISA(begin_bodies),
    .finish_bodies = PER_ISA(finish_bodies),
    .advance_bodies = PER_ISA(advance_bodies),
    .solve_trees = PER_ISA(solve_trees),
    .of_type = {CONSTRAINT_TABLE(LIST_KERNELS)},
    .scalar = &solver_kernels_scalar,
};

const Kernels PER_ISA(kernels) = {THIS_ISA, &PER_ISA(solver_kernels), &PER_ISA(collide_kernels),
                                  &PER_ISA(pair_kernels)};
