// The fixed-point operations against long doubles.
#define PEBBLE_FIXED
#include <math.h>

#include "physics/pebble/vec.h"
#include "tests/check.h"

static num any_number(uint64_t *seed)
{
    const int shift = (int)(random_bits(seed) % 31);
    const num size = (num)(random_bits(seed) % 8 ? random_bits(seed) >> 33 : INT32_MAX) >> shift;
    return random_bits(seed) & 1 ? size : -size;
}

static double held(long double exact)
{
    return fmax(-INT32_MAX, fmin(INT32_MAX, (double)exact));
}

TEST(every_operation_is_within_a_bit_or_saturates)
{
    uint64_t seed = 1;
    for (int i = 0; i < 200000; i++) {
        const num a = any_number(&seed), b = any_number(&seed);
        const long double x = a, y = b;
        assert_near(add(a, b), held(x + y), 0);
        assert_near(sub(a, b), held(x - y), 0);
        assert_near(mul(a, b), held(x * y / 0x1p16), 0.5);
        assert_near(part(a, b), held(x * y / 0x1p31), 0.5);
        assert_near(divide(a, b), b ? held(truncl(x * 0x1p16 / y)) : 0, 0);
        assert_near(ratio(a, b), b ? held(truncl(x * 0x1p31 / y)) : 0, 0);
        assert_near(length(vec2(a, b)), held(sqrtl(x * x + y * y)), 1);
    }
}

TEST(sines_and_cosines_are_within_a_bit)
{
    for (num angle = -PI; angle <= PI; angle++) {
        assert_near(x_of(turn_of(angle)), 65536 * cos(angle / 65536.0), 1);
        assert_near(y_of(turn_of(angle)), 65536 * sin(angle / 65536.0), 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_is_within_a_bit_or_saturates),
        cmocka_unit_test(sines_and_cosines_are_within_a_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
