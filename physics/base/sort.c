// A radix sort that skips the bytes in which all keys agree.
#include "physics/base/sort.h"

#include <string.h>

static void insertion_sort(uint64_t *keys, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        const uint64_t key = keys[i];
        uint32_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void sort_by_byte(const uint64_t *from, uint64_t *to, uint32_t count, int shift)
{
    uint32_t starts[256] = {0};
    for (uint32_t i = 0; i < count; i++)
        starts[from[i] >> shift & 255]++;
    for (uint32_t digit = 0, total = 0; digit < 256; digit++) {
        const uint32_t size = starts[digit];
        starts[digit] = total;
        total += size;
    }
    for (uint32_t i = 0; i < count; i++)
        to[starts[from[i] >> shift & 255]++] = from[i];
}

static void sort_from_bit(uint64_t *keys, uint64_t *scratch, uint32_t count, int lowest)
{
    if (count <= 48) {
        insertion_sort(keys, count);
        return;
    }
    uint64_t differing = 0;
    for (uint32_t i = 1; i < count; i++)
        differing |= keys[i] ^ keys[0];

    uint64_t *from = keys, *to = scratch;
    for (int shift = lowest; shift < 64; shift += 8) {
        if (!(differing >> shift & 255))
            continue;
        sort_by_byte(from, to, count, shift);
        uint64_t *const sorted = to;
        to = from;
        from = sorted;
    }
    if (from != keys)
        memcpy(keys, from, count * sizeof *keys);
}

void sort_keys(uint64_t *keys, uint64_t *scratch, uint32_t count)
{
    sort_from_bit(keys, scratch, count, 0);
}

void sort_keys_by_high_half(uint64_t *keys, uint64_t *scratch, uint32_t count)
{
    sort_from_bit(keys, scratch, count, 32);
}
