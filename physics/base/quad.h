// Four floats in one register: the unit in which records are loaded and transposed into lanes.
#pragma once

#include "physics/base/compiler.h"

typedef float Quad __attribute__((vector_size(16), may_alias));
typedef int32_t QuadMask __attribute__((vector_size(16))); // what comparing two gives

// Picks numbers from two vectors by index; those of the second count on from the first's.
#define SHUFFLE __builtin_shufflevector

// The same sixteen bytes as unsigned numbers.
typedef uint32_t QuadWords __attribute__((vector_size(16)));
typedef uint8_t QuadBytes __attribute__((vector_size(16)));

ALWAYS_INLINE Quad quad_from_ints(QuadMask numbers)
{
    return __builtin_convertvector(numbers, Quad);
}

// As max_float().
ALWAYS_INLINE Quad quad_max(Quad a, Quad b)
{
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    const QuadMask greater = a > b;
    return (Quad)((greater & (QuadMask)a) | (~greater & (QuadMask)b));
#endif
}

// Rounds toward zero.
ALWAYS_INLINE QuadMask quad_to_ints(Quad numbers)
{
    return __builtin_convertvector(numbers, QuadMask);
}
