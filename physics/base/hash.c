#include "physics/base/hash.h"

#include <string.h>

#define PRIME_1 UINT64_C(0x9E3779B185EBCA87)
#define PRIME_2 UINT64_C(0xC2B2AE3D27D4EB4F)
#define PRIME_3 UINT64_C(0x165667B19E3779F9)
#define PRIME_4 UINT64_C(0x85EBCA77C2B2AE63)
#define PRIME_5 UINT64_C(0x27D4EB2F165667C5)
#define STRIPE 32 // bytes: a word for each of four sums, whose multiplications overlap

ALWAYS_INLINE uint64_t rotate(uint64_t word, int bits)
{
    return word << bits | word >> (64 - bits);
}

ALWAYS_INLINE uint64_t word_at(const unsigned char *bytes, size_t width)
{
    uint64_t word = 0;
    memcpy(&word, bytes, width);
    return word;
}

ALWAYS_INLINE uint64_t absorb(uint64_t sum, uint64_t word)
{
    return rotate(sum + word * PRIME_2, 31) * PRIME_1;
}

ALWAYS_INLINE uint64_t merge(uint64_t hash, uint64_t sum)
{
    return (hash ^ absorb(0, sum)) * PRIME_1 + PRIME_4;
}

static uint64_t hash_stripes(const unsigned char *bytes, size_t stripes, uint64_t seed)
{
    uint64_t a = seed + PRIME_1 + PRIME_2, b = seed + PRIME_2, c = seed, d = seed - PRIME_1;
    for (; stripes; stripes--, bytes += STRIPE) {
        a = absorb(a, word_at(bytes, 8));
        b = absorb(b, word_at(bytes + 8, 8));
        c = absorb(c, word_at(bytes + 16, 8));
        d = absorb(d, word_at(bytes + 24, 8));
    }
    return merge(merge(merge(merge(rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18), a), b), c), d);
}

uint64_t xxh64(const void *bytes, size_t size, uint64_t seed)
{
    const unsigned char *data = bytes;
    uint64_t hash = (size >= STRIPE ? hash_stripes(data, size / STRIPE, seed) : seed + PRIME_5) + size;
    size_t at = size - size % STRIPE;
    for (; at + 8 <= size; at += 8)
        hash = rotate(hash ^ absorb(0, word_at(data + at, 8)), 27) * PRIME_1 + PRIME_4;
    for (; at + 4 <= size; at += 4)
        hash = rotate(hash ^ word_at(data + at, 4) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    for (; at < size; at++)
        hash = rotate(hash ^ data[at] * PRIME_5, 11) * PRIME_1;
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}
