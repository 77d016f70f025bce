// A strip of land along X, in square tiles. Body 0 of a tile is its ground, whose top is at y = 0; the others are
// rubble of a few shapes. A tile depends only on its number and its count of bodies.
#pragma once

#include "tests/state/saved_files.h"

#define TILE_SIDE 20.0 // m
#define FIRST_INDEX 600
#define OK(call) assert_int_equal((call), CAIRN_OK)

static const cairn_quat no_turn = {0, 0, 0, 1};

cairn_body_def tile_body(uint32_t tile, uint32_t number);
cairn_tile *make_tile(uint32_t tile, uint32_t count);

static inline uint32_t index_in(uint32_t tile, uint32_t count, uint32_t number)
{
    return FIRST_INDEX + tile * count + number;
}

// Each puts it at index_in(). The second makes the same bodies one by one, last first, with or without the mark.
void load_tile(cairn_world *world, uint32_t tile, uint32_t count);
void load_bodies_of_tile(cairn_world *world, uint32_t tile, uint32_t count, uint32_t flags);
void unload_tile(cairn_world *world, uint32_t tile, uint32_t count);

cairn_shape crate_shape(cairn_world *world); // a cube of 1 m
cairn_body add_crate(cairn_world *world, cairn_shape shape, double x, double y, double z);

cairn_body body_at(const cairn_world *world, uint32_t index);
cairn_body_state state_of(const cairn_world *world, cairn_body body);
cairn_body_info info_of(const cairn_world *world, cairn_body body);
cairn_stats stats_of(const cairn_world *world);
uint32_t count_events(const cairn_world *world, cairn_event_kind kind);
void run(cairn_world *world, int steps);

Bytes save_without_level(cairn_world *world);

// The call fails so, says so, and leaves every saved byte as it was.
#define assert_fails(world, call, status, words)                                                                       \
    do {                                                                                                               \
        const Bytes untouched = save_world(world);                                                                     \
        assert_int_equal((call), (status));                                                                            \
        assert_unchanged((world), untouched, (words));                                                                 \
    } while (0)

void assert_unchanged(cairn_world *world, Bytes before, const char *words);
