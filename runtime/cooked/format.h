// The layout of a cooked shape: see docs/cooking.md. After the header comes a record for each different shape in it,
// each after all that it is made of. The last is the shape itself. A cooked structure has one more, of its bonds.
#pragma once

#include "physics/base/hash.h"

#include <cairn/asset.h>

#define COOKED_MAGIC_BYTES 8
#define COOKED_SIZE_AT 16 // then comes the checksum
#define COOKED_HEADER_BYTES 32
#define RECORD_HEADER_BYTES 16
#define RECORD_ALIGNMENT 16
#define COOKED_BLOCK_ALIGNMENT 64 // from the start of the file, so that a node lies in as few cache lines as it can

typedef enum CookedEncoding {
    COOKED_DEFINITION, // as in a saved world, with records' numbers in place of slots
    COOKED_POLYHEDRON, // physics/shapes/hull/stored.h
    COOKED_BLOCK,      // the geometry, as it is in memory
    COOKED_BONDS       // bonds.h
} CookedEncoding;

// `size` is at least that of the header.
static inline uint64_t cooked_checksum(const unsigned char *file, size_t size)
{
    return xxh64(file + COOKED_HEADER_BYTES, size - COOKED_HEADER_BYTES,
                 xxh64(file, COOKED_SIZE_AT + sizeof(uint64_t), 0));
}

static inline size_t padding_after(uint64_t size, size_t alignment)
{
    return (size_t)((alignment - size % alignment) % alignment);
}
