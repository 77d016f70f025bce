// Vectors of two numbers, and rotations.
#pragma once

#include "physics/pebble/number.h"

// clang-format off
#if FOR_SIZE
// WebAssembly and Thumb pass and return a structure through memory, but a 64-bit integer in registers.
typedef uint64_t vec __attribute__((aligned(4)));
typedef union Halves {
    vec whole;
    pebble_vec parts;
} Halves;

static inline vec pack(num x, num y) { return (Halves){.parts = {x, y}}.whole; }
static inline num x_of(vec a) { return (Halves){a}.parts.x; }
SHARED num y_of(vec a) { return (Halves){a}.parts.y; }
static inline vec zero_vec(void) { return 0; }
typedef vec __attribute__((may_alias)) AnyVec;
static inline vec from_public(const pebble_vec *a) { return *(const AnyVec *)a; }
static inline void to_public(pebble_vec *to, vec a) { *(AnyVec *)to = a; }
#else
typedef pebble_vec vec;

static inline vec pack(num x, num y) { return (vec){x, y}; }
static inline num x_of(vec a) { return a.x; }
static inline num y_of(vec a) { return a.y; }
static inline vec zero_vec(void) { return (vec){0, 0}; }
static inline vec from_public(const pebble_vec *a) { return *a; }
static inline void to_public(pebble_vec *to, vec a) { *to = a; }
#endif

SHARED vec vec2(num x, num y) { return pack(x, y); }
SHARED vec plus(vec a, vec b) { return vec2(add(x_of(a), x_of(b)), add(y_of(a), y_of(b))); }
SHARED vec scaled(vec a, num b, int shift) { return vec2(product(x_of(a), b, shift), product(y_of(a), b, shift)); }
SCALAR vec times(vec a, num b) { return scaled(a, b, 16); }
SHARED vec left_of(vec a) { return vec2(-y_of(a), x_of(a)); }
SCALAR vec opposite(vec a) { return left_of(left_of(a)); }
SHARED vec minus(vec a, vec b) { return plus(a, opposite(b)); }
SHARED vec plus_times(vec a, vec b, num c) { return plus(a, times(b, c)); }
static inline vec absolute(vec a) { return vec2(magnitude(x_of(a)), magnitude(y_of(a))); }
SHARED num dot(vec a, vec b) { return add_mul(mul(x_of(a), x_of(b)), y_of(a), y_of(b)); }
SHARED num cross(vec a, vec b) { return dot(left_of(a), b); }
SHARED num height(vec a, vec over, vec along) { return dot(minus(a, over), along); }
// `turn` holds a cosine and a sine.
SHARED vec rotate(vec a, vec turn) { return plus_times(times(a, x_of(turn)), left_of(a), y_of(turn)); }

#ifdef PEBBLE_FIXED
SHARED num length(vec a) { return root(x_of(a), y_of(a), y_of(a)); }
#else
SHARED num length(vec a) { return __builtin_sqrtf(dot(a, a)); }
#endif
// clang-format on

// The unit vector along `a`; along x if it has no length.
SHARED vec direction(vec a)
{
    const num size = length(a);
    return positive(size) ? vec2(divide(x_of(a), size), divide(y_of(a), size)) : pack(ONE, 0);
}

// The cosine and sine of an angle: Taylor series for half of it, in powers of a quarter of it, which is a fraction.
SHARED vec turn_of(num angle)
{
    static const pebble_vec terms[] = {{FINE(-1024 / 3628800.0), FINE(-2048 / 39916800.0)},
                                       {FINE(256 / 40320.0), FINE(512 / 362880.0)},
                                       {FINE(-64 / 720.0), FINE(-128 / 5040.0)},
                                       {FINE(16 / 24.0), FINE(32 / 120.0)},
                                       {FINE(-2), FINE(-8 / 6.0)},
                                       {FINE(1), FINE(2)}};
    const fraction quarter = product(wrap(angle), NUM(0.25), 1);
    vec sums = zero_vec();
    UNROLLED
    for (int i = 0; i < 6; i++)
        sums = plus(scaled(sums, part(quarter, quarter), 31), from_public(&terms[i]));
    const fine sine = part(y_of(sums), quarter);
    return vec2(sub(ONE, from_fine(product(2 * sine, sine, 24))), from_fine(product(2 * sine, x_of(sums), 24)));
}
