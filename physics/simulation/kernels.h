// The wide code, as one table per instruction set. Every table gives the same bits.
#pragma once

#include "physics/collision/collide_kernels.h"
#include "physics/narrowphase/narrowphase.h"
#include "physics/solver/solver_kernels.h"

typedef enum InstructionSet { ISA_SCALAR, ISA_SSE2, ISA_AVX2, ISA_AVX512, ISA_NEON, ISA_WASM128 } InstructionSet;

typedef struct Kernels {
    InstructionSet isa;
    const SolverKernels *solver;
    const CollideKernels *collide;
    const PairKernels *pairs;
} Kernels;

// Null if this build or this CPU lacks the instruction set.
const Kernels *kernels_for(InstructionSet isa);
const Kernels *kernels_fastest(void);
