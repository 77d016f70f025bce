// Scalar operations that give the same bits on every platform. Minimum and maximum are a compare and a select, as
// the wide forms are.
#pragma once

#include "physics/base/compiler.h"
#include "physics/base/exact_math.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NONE UINT32_MAX // no index
#define PI 3.14159265358979f
#define HUGE_FLOAT 3e38f

ALWAYS_INLINE float min_float(float a, float b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE float max_float(float a, float b)
{
    return a > b ? a : b;
}

ALWAYS_INLINE float clamp_float(float x, float low, float high)
{
    return min_float(max_float(x, low), high);
}

ALWAYS_INLINE float square(float x)
{
    return x * x;
}

// Zero stands for infinity in masses and their inverses.
ALWAYS_INLINE float inverse_or_zero(float x)
{
    return x > 0 ? 1 / x : 0;
}

ALWAYS_INLINE uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE uint32_t max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

ALWAYS_INLINE uint32_t divide_up(uint32_t count, uint32_t size)
{
    return (count + size - 1) / size;
}
