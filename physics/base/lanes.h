// One number per lane, for a file compiled with LANES set to 1, 4, 8 or 16. Every operation works lane by lane and
// rounds as its scalar form does, so a result never depends on the width or on the other lanes.
#pragma once

#include "physics/base/quad.h"
#include "physics/base/scalar.h"

#include <string.h>

#ifndef LANES
#define LANES 1 // outside the folders named wide, so that a rule for lanes can serve one body too
#endif

#if LANES == 1
typedef float Wide;
typedef int32_t WideInt;
#else
typedef float Wide __attribute__((vector_size(4 * LANES)));
typedef int32_t WideInt __attribute__((vector_size(4 * LANES)));
#endif
typedef WideInt Mask; // all ones or all zeros per lane; combine with &, | and ~

#if LANES == 4 && defined(__SSE2__)
#define LANES_SSE2
#include <emmintrin.h>
#elif LANES == 8 && defined(__AVX2__)
#define LANES_AVX2
#include <immintrin.h>
#elif LANES == 16 && defined(__AVX512F__)
#define LANES_AVX512
#include <immintrin.h>
#elif LANES == 4 && defined(__aarch64__)
#define LANES_NEON
#include <arm_neon.h>
#elif LANES == 4 && defined(__wasm_simd128__)
#define LANES_WASM128
#include <wasm_simd128.h>
#endif

#if LANES == 1
#define LANE(wide, lane) (*((void)(lane), &(wide)))
#define AS_MASK(comparison) (-(Mask)(comparison))
#else
#define LANE(wide, lane) ((wide)[lane])
#define AS_MASK(comparison) (comparison)
#endif

ALWAYS_INLINE Wide wide_splat(float x)
{
    return x - (Wide){0};
}

ALWAYS_INLINE WideInt wide_splat_int(int32_t x)
{
    return x + (WideInt){0};
}

ALWAYS_INLINE WideInt wide_bits(Wide x)
{
    WideInt bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

ALWAYS_INLINE Wide wide_from_bits(WideInt bits)
{
    Wide x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

ALWAYS_INLINE Wide wide_from_ints(WideInt numbers)
{
#if LANES == 1
    return (float)numbers;
#else
    return __builtin_convertvector(numbers, Wide);
#endif
}

ALWAYS_INLINE Mask wide_less(Wide a, Wide b)
{
    return AS_MASK(a < b);
}

ALWAYS_INLINE Mask wide_positive(Wide a)
{
    return AS_MASK(a > 0.0f);
}

ALWAYS_INLINE Mask wide_equal(Wide a, Wide b)
{
    return AS_MASK(a == b);
}

ALWAYS_INLINE Mask wide_has_bits(WideInt flags, int32_t bits)
{
    return AS_MASK((flags & bits) != 0);
}

ALWAYS_INLINE Wide wide_select(Mask mask, Wide yes, Wide no)
{
#if LANES == 1
    return mask ? yes : no;
#elif defined(LANES_AVX2) && defined(__clang__)
    return _mm256_blendv_ps(no, yes, (Wide)mask);
#elif defined(LANES_AVX2)
    // GCC 12 expands the intrinsic with a needless integer compare in front.
    Wide result;
    __asm__("vblendvps %3, %2, %1, %0" : "=x"(result) : "x"(no), "xm"(yes), "x"(mask));
    return result;
#else
    return (Wide)((mask & (Mask)yes) | (~mask & (Mask)no));
#endif
}

// x where the mask is set, and +0 elsewhere.
ALWAYS_INLINE Wide wide_keep(Mask mask, Wide x)
{
    return wide_from_bits(mask & wide_bits(x));
}

// Bit i is lane i of the mask.
ALWAYS_INLINE uint32_t mask_lanes(Mask mask)
{
#if defined(LANES_SSE2)
    return (uint32_t)_mm_movemask_ps((Wide)mask);
#elif defined(LANES_AVX2)
    return (uint32_t)_mm256_movemask_ps((Wide)mask);
#elif defined(LANES_AVX512)
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask);
#elif defined(LANES_WASM128)
    return (uint32_t)wasm_i32x4_bitmask((v128_t)mask);
#else
    uint32_t bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= (uint32_t)(LANE(mask, lane) & 1) << lane;
    return bits;
#endif
}

ALWAYS_INLINE Wide wide_min(Wide a, Wide b)
{
#if defined(LANES_SSE2)
    return _mm_min_ps(a, b);
#elif defined(LANES_AVX2)
    return _mm256_min_ps(a, b);
#elif defined(LANES_AVX512)
    return _mm512_min_ps(a, b);
#elif defined(LANES_WASM128)
    return (Wide)wasm_f32x4_pmin((v128_t)b, (v128_t)a); // gives its first operand on a tie or a NaN
#elif LANES == 1
    return min_float(a, b);
#else
    return wide_select(wide_less(a, b), a, b);
#endif
}

ALWAYS_INLINE Wide wide_max(Wide a, Wide b)
{
#if defined(LANES_SSE2)
    return _mm_max_ps(a, b);
#elif defined(LANES_AVX2)
    return _mm256_max_ps(a, b);
#elif defined(LANES_AVX512)
    return _mm512_max_ps(a, b);
#elif defined(LANES_WASM128)
    return (Wide)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
#elif LANES == 1
    return max_float(a, b);
#else
    return wide_select(wide_less(b, a), a, b);
#endif
}

ALWAYS_INLINE Wide wide_sqrt(Wide a)
{
#if defined(LANES_SSE2)
    return _mm_sqrt_ps(a);
#elif defined(LANES_AVX2)
    return _mm256_sqrt_ps(a);
#elif defined(LANES_AVX512)
    return _mm512_sqrt_ps(a);
#elif defined(LANES_NEON)
    return (Wide)vsqrtq_f32((float32x4_t)a);
#elif defined(LANES_WASM128)
    return (Wide)wasm_f32x4_sqrt((v128_t)a);
#else
    for (int lane = 0; lane < LANES; lane++)
        LANE(a, lane) = sqrtf(LANE(a, lane));
    return a;
#endif
}

ALWAYS_INLINE Wide wide_abs(Wide a)
{
    return wide_from_bits(wide_bits(a) & INT32_MAX);
}

ALWAYS_INLINE Wide wide_clamp(Wide x, Wide low, Wide high)
{
    return wide_min(wide_max(x, low), high);
}

ALWAYS_INLINE Wide wide_inverse_or_zero(Wide x)
{
    return wide_keep(wide_less(wide_splat(1e-36f), x), 1.0f / x);
}
