// Refuses compiler settings that change what a floating-point operation gives. The project's own build turns them off;
// this stops another build of the same sources from losing determinism, and the checks for NaN, without a word.
#pragma once

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(_M_FP_FAST)
#error                                                                                                                 \
    "Cairn cannot be compiled with -ffast-math, -Ofast, -ffinite-math-only or /fp:fast. Put -fno-fast-math after them."
#elif defined(__GCC_IEC_559) && __GCC_IEC_559 == 0
#error "Cairn needs IEEE 754 arithmetic. Put -fno-fast-math -ffp-contract=off -fno-single-precision-constant last."
#elif __FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16 // 16 differs only for _Float16
#error "Cairn needs floats to be computed as floats. On x86-64, put -mfpmath=sse last."
#elif defined(__FP_FAST_FMAF) && !defined(__clang__) && !defined(__STRICT_ANSI__) && !defined(CAIRN_CONTRACTION_OFF)
#error "In its GNU dialects, GCC fuses multiplications and additions. Compile Cairn with -std=c17."
#endif

// Clang has no macro for these two, and fuses by default.
#ifdef __clang__
#pragma clang fp contract(off) reassociate(off)
#endif
