// cmocka with the headers that it needs, and assertions on real numbers that print what they saw.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

static inline void check_between(double value, double low, double high, const char *what, const char *file, int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%s = %.9g, outside [%.9g, %.9g]\n", what, value, low, high);
    _fail(file, line);
}

#define assert_between(value, low, high) check_between((value), (low), (high), #value, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance)                                                                        \
    assert_between(value, (double)(expected) - (tolerance), (double)(expected) + (tolerance))
#define assert_below(value, limit) assert_between(value, -1e300, limit)
#define assert_above(value, limit) assert_between(value, limit, 1e300)

#define TEST(name) static void name(void **state __attribute__((unused)))

// SplitMix64, for seeded property tests.
static inline uint64_t random_bits(uint64_t *seed)
{
    uint64_t z = (*seed += 0x9E3779B97F4A7C15U);
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9U;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBU;
    return z ^ (z >> 31);
}

static inline float random_between(uint64_t *seed, float low, float high)
{
    return low + (high - low) * ((float)(random_bits(seed) >> 40) / 16777216.0f);
}
