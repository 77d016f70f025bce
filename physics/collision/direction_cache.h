// A unit vector in a PairTest's cache, to about a tenth of a degree.
#pragma once

#include "physics/base/wide.h"

#define CACHED_DIRECTION 0x80000000U

// Adding 2^23 rounds a small number to a whole one, in the lowest bits.
ALWAYS_INLINE WideInt pack_coordinate(Wide coordinate)
{
    return wide_bits(511.0f * coordinate + (511.0f + 8388608.0f)) & 1023;
}

ALWAYS_INLINE WideInt pack_direction(Wide3 unit)
{
    return INT32_MIN | pack_coordinate(unit.x) << 20 | pack_coordinate(unit.y) << 10 | pack_coordinate(unit.z);
}

// Zero if the cache holds no direction.
ALWAYS_INLINE Wide3 unpack_direction(WideInt cache)
{
    const Wide3 code = {wide_from_ints((cache >> 20 & 1023) - 511), wide_from_ints((cache >> 10 & 1023) - 511),
                        wide_from_ints((cache & 1023) - 511)};
    return wide3_keep(AS_MASK(cache < 0), wide3_normalize_or(code, wide3_splat(vec_splat(0))));
}
