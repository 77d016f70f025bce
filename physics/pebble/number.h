// Arithmetic for both number types. With float, all four kinds of number are plain floats. In fixed point they are
//
//     num          Q16.16   positions, angles, directions, ratios
//     fine         Q8.24    what changes in one step: motions and impulses
//     fraction     Q31      the step's length, the weight of a constraint, the argument of the sine series
//     coefficient  Q15      friction and restitution
//
// and every operation rounds and saturates, symmetrically, so that negation is always safe.
#pragma once

#include <stdbool.h>

#include "physics/pebble/include/pebble.h"

// One source serves builds for size (-Os, -Oz) and for speed, with the same results. The second inlines SHARED and
// HOT functions and takes the short cuts marked !FOR_SIZE; the first keeps one copy of what is SHARED.
#ifdef __OPTIMIZE_SIZE__
#define FOR_SIZE 1
#define SHARED static __attribute__((noinline, unused))
#define HOT static
#define UNROLLED
#else
#define FOR_SIZE 0
#define SHARED static inline __attribute__((always_inline))
#define HOT SHARED
#define UNROLLED _Pragma("GCC unroll 8")
#endif

typedef pebble_num num;
typedef pebble_num fine;
typedef pebble_num fraction;
typedef pebble_num coefficient;

#define NUM PEBBLE_NUM
#define ONE NUM(1)
#define PI NUM(3.14159265358979)

// clang-format off
#ifdef PEBBLE_FIXED

#define FINE(real) ((fine)((real) * 16777216.0))
#define WHOLE INT32_MAX // the fraction 1
#define SCALAR SHARED

static inline num saturate(int64_t a) { return a > INT32_MAX ? INT32_MAX : a < -INT32_MAX ? -INT32_MAX : (num)a; }
static inline num from_int(int a) { return a * 65536; }
static inline int to_int(num a) { return a >> 16; }
SHARED num magnitude(num a) { return a < 0 ? -a : a; }
SHARED num add(num a, num b) { return saturate((int64_t)a + b); }
SHARED num sub(num a, num b) { return add(a, -b); }

// a * b / 2^shift
SHARED num product(num a, num b, int shift) { return saturate(((int64_t)a * b + ((1U << shift) >> 1)) >> shift); }
// clang-format on

// a * 2^shift / b, or 0 if b is 0. Long division is shorter than a small processor's routine for 64 bits.
static num quotient(num a, num b, int shift)
{
    if (b == 0)
        return 0;
    const uint32_t divisor = (uint32_t)magnitude(b);
    uint32_t rest = (uint32_t)magnitude(a) >> (31 - shift), bits = (uint32_t)magnitude(a) << shift << 1;
    if (rest >= divisor)
        bits = INT32_MAX;
    else
        for (int i = 0; i < 31; i++) {
            rest = rest << 1 | bits >> 31;
            bits = bits << 1 | (rest >= divisor);
            rest -= bits & 1 ? divisor : 0;
        }
    return (a < 0) == (b < 0) ? (num)bits : -(num)bits;
}

// sqrt(a * a + b * c), or 0 if there is none.
static num root(num a, num b, num c)
{
    const int64_t square = (int64_t)a * a + (int64_t)b * c;
    num result = 0;
    for (num bit = 1 << 30; bit; bit >>= 1)
        if ((int64_t)(result | bit) * (result | bit) <= square)
            result |= bit;
    return result;
}

// clang-format off
SHARED fine to_fine(num a) { return product(a, 256, 0); }
SHARED num from_fine(fine a) { return product(a, 1, 8); }

#else

#define FINE(real) ((fine)(real))
#define WHOLE 1.0f
#define SCALAR static inline

static inline num from_int(int a) { return (num)a; }
static inline int to_int(num a) { return (int)a; }
static inline num magnitude(num a) { return __builtin_fabsf(a); }
static inline num add(num a, num b) { return a + b; }
static inline num sub(num a, num b) { return a - b; }
static inline num product(num a, num b, int shift) { return (void)shift, a * b; }
static inline fine to_fine(num a) { return a; }
static inline num from_fine(fine a) { return a; }
SHARED num safe_quotient(num a, num b) { return b != 0 ? a / b : 0; }
static inline num quotient(num a, num b, int shift) { return (void)shift, safe_quotient(a, b); }
SHARED num root(num a, num b, num c) { return a * a + b * c < 0 ? 0 : __builtin_sqrtf(a * a + b * c); }

#endif

SCALAR num mul(num a, num b) { return product(a, b, 16); }         // of a's kind, if b is a num
SCALAR num divide(num a, num b) { return quotient(a, b, 16); }     // a num, if they are of one kind
SCALAR num part(num a, fraction b) { return product(a, b, 31); }   // of a's kind
SCALAR fraction ratio(num a, num b) { return quotient(a, b, 31); } // for a no greater than b
SCALAR num portion(num a, coefficient b) { return product(a, b, 15); }
SCALAR num add_mul(num a, num b, num c) { return add(a, mul(b, c)); }
SCALAR num sub_mul(num a, num b, num c) { return sub(a, mul(b, c)); }
static inline fraction to_fraction(num a) { return product(a, WHOLE, 16); }
static inline coefficient to_coefficient(num a) { return product(a, ONE, 17); }
SHARED bool positive(num a) { return a > 0; }
SHARED num lesser(num a, num b) { return a < b ? a : b; }
SHARED num greater(num a, num b) { return a > b ? a : b; }
SHARED num at_least_zero(num a) { return greater(a, 0); }
SHARED num within(num a, num limit) { return lesser(greater(a, -limit), limit); }
// clang-format on

// The same angle within half a turn of zero.
SHARED num wrap(num angle)
{
    while (magnitude(angle) > PI)
        angle = sub(angle, positive(angle) ? 2 * PI : -2 * PI);
    return angle;
}
