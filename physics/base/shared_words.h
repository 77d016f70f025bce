// Words that several jobs may change at once, in ways whose order cannot matter. These operations order nothing:
// whoever runs the jobs waits for them before the words are read again. So physics/ still needs to know no threads.
#pragma once

#include "physics/base/scalar.h"

// NOLINTBEGIN(readability-non-const-parameter): the builtins write through them.
ALWAYS_INLINE uint64_t shared_load(const uint64_t *word)
{
    return __atomic_load_n(word, __ATOMIC_RELAXED);
}

ALWAYS_INLINE void shared_store(uint64_t *word, uint64_t value)
{
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
}

// Stores `wanted` if the word still holds `*seen`. Otherwise, or now and then for no reason, it fails and reads it
// again.
ALWAYS_INLINE bool shared_replace(uint64_t *word, uint64_t *seen, uint64_t wanted)
{
    return __atomic_compare_exchange_n(word, seen, wanted, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

// The same three for an index.
ALWAYS_INLINE uint32_t shared_load_index(const uint32_t *index)
{
    return __atomic_load_n(index, __ATOMIC_RELAXED);
}

ALWAYS_INLINE void shared_store_index(uint32_t *index, uint32_t value)
{
    __atomic_store_n(index, value, __ATOMIC_RELAXED);
}

ALWAYS_INLINE bool shared_replace_index(uint32_t *index, uint32_t seen, uint32_t wanted)
{
    return __atomic_compare_exchange_n(index, &seen, wanted, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

// Moves a number out to `value`, where `outward` is 1 or -1. Returns whether it had to.
ALWAYS_INLINE bool shared_stretch(float *number, float value, float outward)
{
    float seen;
    __atomic_load(number, &seen, __ATOMIC_RELAXED);
    while (outward * seen < outward * value)
        if (__atomic_compare_exchange(number, &seen, &value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
            return true;
    return false;
}
// NOLINTEND(readability-non-const-parameter)
