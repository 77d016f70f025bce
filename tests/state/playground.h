// A small world with every kind of shape, and random play in it. What a call does depends only on its seed and on the
// world's state, so two worlds in one state stay in one state.
#pragma once

#include "tests/check.h"

#include <cairn/cairn.h>

#define DT (1.0f / 60)
#define SHAPE_KINDS (CAIRN_SHAPE_COMPOUND + 1)
#define MAX_PLAYERS 1024 // bodies, and likewise joints

void check_ok(cairn_status status, const cairn_world *world, const char *call, const char *file, int line);
#define assert_ok(world, call) check_ok((call), (world), #call, __FILE__, __LINE__)

// A call that runs out of memory must leave the hash alone, and succeed when it is made again.
#define PERSIST(world, call)                                                                                           \
    do {                                                                                                               \
        const uint64_t hash_before = hash_of(world);                                                                   \
        const cairn_status first_try = (call);                                                                         \
        if (first_try == CAIRN_ERROR_OUT_OF_MEMORY) {                                                                  \
            assert_int_equal(hash_of(world), hash_before);                                                             \
            assert_ok(world, call);                                                                                    \
        } else {                                                                                                       \
            check_ok(first_try, world, #call, __FILE__, __LINE__);                                                     \
        }                                                                                                              \
    } while (0)

typedef struct Playground {
    cairn_world *world;
    cairn_shape shapes[SHAPE_KINDS]; // by kind
    uint32_t population;             // of bodies, which play keeps to
    float reach;                     // m from the origin, within which they appear
} Playground;

cairn_world_def tagged_defaults(void);
cairn_world *new_world(cairn_world_def def);

Playground playground_create(cairn_world *world, uint32_t population);

// Makes `edits` random calls, then a step.
void playground_edit(const Playground *ground, uint64_t seed, int edits);
void playground_play(const Playground *ground, uint64_t seed, int edits);

uint64_t hash_of(const cairn_world *world);

// A hash of all that a caller can see: state, handles, events, hits, moves and counts.
uint64_t digest_of(const cairn_world *world);

typedef struct Bytes {
    unsigned char *data; // from malloc
    size_t size;
} Bytes;

Bytes save_world(cairn_world *world);

// Grows the buffer, which starts as {0}, as needed.
void update_checkpoint(cairn_world *world, Bytes *checkpoint);
