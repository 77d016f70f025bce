// A game that makes every recorded call at random, and a recording in memory.
#pragma once

#include "tests/state/playground.h"

#define WALKERS 3
#define CARS 2
#define BONES 3

typedef struct Game {
    Playground ground;
    cairn_character walkers[WALKERS];
    cairn_vehicle cars[CARS];
    cairn_limb limbs[BONES];
    cairn_shape standing, crouching, wheel, pool, chunks;
    uint64_t seed;
    uint32_t mood; // its callbacks depend on this, and a recording does not know it
} Game;

// The game stays where it is, since its callbacks point at it.
void game_create(Game *game, cairn_world_def def, uint32_t population, uint64_t seed);

// The calls of one frame; and those, then a step.
void game_make_calls(Game *game);
void game_play(Game *game);

// Starts as zeros. A write that would take it past `limit` bytes fails, unless that is 0.
typedef struct Tape {
    unsigned char *bytes;
    size_t size, capacity, limit;
} Tape;

bool tape_write(void *context, const void *bytes, size_t size);
cairn_record_def record_to(Tape *tape, uint32_t keyframe_steps);

// A whole recording of a new game.
Tape record_game(uint32_t population, uint64_t seed, uint32_t steps, uint32_t keyframe_steps);

typedef struct Player {
    cairn_world *world;
    cairn_replay *replay;
} Player;

Player player_open(const Tape *tape, cairn_world_def def);
cairn_replay_info player_info(Player player);
void player_close(Player player);

// Plays the rest, and fails if a step differs.
void player_finish(Player player);

// Makes the checksums of all whole blocks right again.
void reseal(unsigned char *bytes, size_t size);
