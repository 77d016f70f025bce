// Sorting of integer keys, which gives one order on every platform.
#pragma once

#include <stdint.h>

// Ascending. `scratch` has room for `count` keys.
void sort_keys(uint64_t *keys, uint64_t *scratch, uint32_t count);

// The same, for keys whose upper 32 bits all differ, or whose lower 32 bits ascend already.
void sort_keys_by_high_half(uint64_t *keys, uint64_t *scratch, uint32_t count);

// An integer that sorts as the float does.
static inline uint32_t sortable_float(float x)
{
    const union {
        float real;
        uint32_t bits;
    } value = {x};
    return value.bits >> 31 ? ~value.bits : value.bits | 0x80000000U;
}
