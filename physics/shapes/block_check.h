// Checks of a block that came from outside, and may hold any bytes. One that passes is safe for every function here:
// its offsets and indices lead nowhere outside it, its walks end, and its numbers are finite. Whether its boxes hold
// its triangles is the checksum's to tell.
#pragma once

#include "physics/base/fault.h"
#include "physics/shapes/offsets.h"
#include "physics/shapes/shape_type.h"

#define BLOCK_ALIGNMENT 16 // the least that a block needs
#define BLOCK_REACH 1e6f   // m: no point of a block is farther from its origin on any axis
#define MAX_BLOCK_ITEMS (1U << 28)
#define MAX_BLOCK_MATERIALS 65535U

struct BlockCheck {
    Fault fault;
    const Material *materials; // the block's, for the caller to check
    uint32_t material_count;
};

#define BLOCK_REQUIRE(condition, ...)                                                                                  \
    do {                                                                                                               \
        if (!(condition))                                                                                              \
            return fault_set(&check->fault, FAULT_INVALID, __VA_ARGS__);                                               \
    } while (0)

// The block is aligned, and has `size` bytes.
bool block_is_sound(const void *block, uint64_t size, BlockCheck *check);

// For the kinds' own checks, which block_is_sound() calls once the Geometry has passed.
bool block_holds(const Geometry *geometry, BlockOffset at, uint64_t count, size_t stride, size_t alignment);
bool block_holds_narrow(const Geometry *geometry, NarrowArray array, uint64_t count, uint32_t largest);
bool check_materials(const Geometry *geometry, BlockOffset at, uint32_t count, BlockCheck *check);

// Whether none of four or more floats is NaN or beyond `reach`.
bool floats_are_within(const void *floats, size_t count, float reach);

// Counts the numbers that equal `special`. False if any other is above `largest`.
bool narrow_is_within(const void *block, NarrowArray array, uint32_t count, uint32_t largest, uint32_t special,
                      uint32_t *specials);

bool check_mesh_block(const Geometry *geometry, BlockCheck *check);
bool check_height_field_block(const Geometry *geometry, BlockCheck *check);
