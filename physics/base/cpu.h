// Which instruction sets this CPU can run. Asking takes microseconds in a virtual machine, so a step never does.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)

#include <cpuid.h>

// Bits of XCR0: the registers that the operating system saves when it switches threads.
#define CPU_SAVES_YMM 0x06U
#define CPU_SAVES_ZMM 0xE6U

// `features` are bits of EBX in leaf 7 of CPUID. __builtin_cpu_supports() would need a part of the compiler's run-time
// library that Microsoft's linkers do not add.
static inline bool cpu_has(uint32_t features, uint32_t registers)
{
    uint32_t eax, ebx, ecx, edx;
    __cpuid(1, eax, ebx, ecx, edx);
    if (!(ecx & bit_OSXSAVE)) // without it, neither XCR0 nor leaf 7 may be there to read
        return false;
    __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    if ((eax & registers) != registers)
        return false;
    __cpuid_count(7, 0, eax, ebx, ecx, edx);
    return (ebx & features) == features;
}

static inline bool cpu_has_avx2(void)
{
    return cpu_has(bit_AVX2, CPU_SAVES_YMM);
}

static inline bool cpu_has_avx512(void)
{
    return cpu_has(bit_AVX512F | bit_AVX512DQ | bit_AVX512VL, CPU_SAVES_ZMM);
}

#endif
