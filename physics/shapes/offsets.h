// Arrays inside a geometry's block are named by their offsets from its start, so the block may be moved or stored.
#pragma once

#include "physics/base/scalar.h"

#include <string.h>

typedef uint64_t BlockOffset; // bytes

ALWAYS_INLINE const void *block_array(const void *block, BlockOffset offset)
{
    return (const char *)block + offset;
}

// Unsigned numbers of 0 to 4 bytes each; those of no bytes are all 0. A read may touch 4 bytes from its place.
typedef struct NarrowArray {
    BlockOffset at;
    uint32_t width, mask;
} NarrowArray;

ALWAYS_INLINE uint32_t narrow_read(const void *block, NarrowArray array, size_t index)
{
    uint32_t word;
    memcpy(&word, block_array(block, array.at + index * array.width), sizeof word);
    return word & array.mask;
}

static inline void narrow_write(void *block, NarrowArray array, size_t index, uint32_t value)
{
    unsigned char *bytes = (unsigned char *)block + array.at + index * array.width;
    for (uint32_t i = 0; i < array.width; i++)
        bytes[i] = (unsigned char)(value >> 8 * i);
}

static inline NarrowArray narrow_array(BlockOffset at, uint32_t width)
{
    return (NarrowArray){at, width, (uint32_t)((UINT64_C(1) << 8 * width) - 1)};
}

static inline uint32_t narrow_width(uint32_t largest)
{
    return (largest > 0) + (largest > 0xFF) + (largest > 0xFFFF) + (largest > 0xFFFFFF);
}
