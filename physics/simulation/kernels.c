// Picks a table by what the CPU reports, among those that the build names: see CAIRN_SIMD. A universal macOS build
// names the tables of both of its CPUs.
#include "physics/simulation/kernels.h"

#include "physics/base/cpu.h"

extern const Kernels kernels_scalar, kernels_sse2, kernels_avx2, kernels_avx512, kernels_neon, kernels_wasm128;

const Kernels *kernels_for(InstructionSet isa)
{
    switch (isa) {
    case ISA_SCALAR:
        return &kernels_scalar;
#if defined(__x86_64__) && defined(WITH_SSE2)
    case ISA_SSE2:
        return &kernels_sse2;
#endif
#if defined(__x86_64__) && defined(WITH_AVX2)
    case ISA_AVX2:
        return cpu_has_avx2() ? &kernels_avx2 : NULL;
#endif
#if defined(__x86_64__) && defined(WITH_AVX512)
    case ISA_AVX512:
#ifdef AVX512_ON_AVX2
        return cpu_has_avx2() ? &kernels_avx512 : NULL;
#else
        return cpu_has_avx512() ? &kernels_avx512 : NULL;
#endif
#endif
#if defined(__aarch64__) && defined(WITH_NEON)
    case ISA_NEON:
        return &kernels_neon;
#endif
#ifdef WITH_WASM128
    case ISA_WASM128:
        return &kernels_wasm128;
#endif
    default:
        return NULL;
    }
}

const Kernels *kernels_fastest(void)
{
    const Kernels *kernels = NULL;
    for (int isa = ISA_WASM128; !kernels; isa--)
        kernels = kernels_for((InstructionSet)isa);
    return kernels;
}
