// Picks a table by what the CPU reports.
#include "physics/kernels/kernels.h"

extern const Kernels kernels_scalar, kernels_sse2, kernels_avx2, kernels_avx512, kernels_neon;

const Kernels *kernels_for(InstructionSet isa)
{
    switch (isa) {
    case ISA_SCALAR:
        return &kernels_scalar;
#if defined(__x86_64__)
    case ISA_SSE2:
        return &kernels_sse2;
    case ISA_AVX2:
        __builtin_cpu_init();
        return __builtin_cpu_supports("avx2") ? &kernels_avx2 : NULL;
    case ISA_AVX512:
        __builtin_cpu_init();
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                       __builtin_cpu_supports("avx512vl")
                   ? &kernels_avx512
                   : NULL;
#elif defined(__aarch64__)
    case ISA_NEON:
        return &kernels_neon;
#endif
    default:
        return NULL;
    }
}

const Kernels *kernels_fastest(void)
{
    int isa = ISA_NEON;
    while (!kernels_for((InstructionSet)isa))
        isa--;
    return kernels_for((InstructionSet)isa);
}
