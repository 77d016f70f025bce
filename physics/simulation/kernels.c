// Picks a table by what the CPU reports, among those that the build names: see CAIRN_SIMD.
#include "physics/simulation/kernels.h"

#include "physics/base/cpu.h"

extern const Kernels kernels_scalar, kernels_sse2, kernels_avx2, kernels_avx512, kernels_neon;

const Kernels *kernels_for(InstructionSet isa)
{
    switch (isa) {
    case ISA_SCALAR:
        return &kernels_scalar;
#ifdef WITH_SSE2
    case ISA_SSE2:
        return &kernels_sse2;
#endif
#ifdef WITH_AVX2
    case ISA_AVX2:
        return cpu_has_avx2() ? &kernels_avx2 : NULL;
#endif
#ifdef WITH_AVX512
    case ISA_AVX512:
#ifdef AVX512_ON_AVX2
        return cpu_has_avx2() ? &kernels_avx512 : NULL;
#else
        return cpu_has_avx512() ? &kernels_avx512 : NULL;
#endif
#endif
#ifdef WITH_NEON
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
