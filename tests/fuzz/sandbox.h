// A small open world in which a script makes calls: on tiles, assets, edits, structures, characters, vehicles and
// checkpoints, in any order and on any body. A call may be refused, and must then change nothing.
#pragma once

#include "tests/fuzz/script.h"
#include "tests/state/playground.h"

typedef enum SandboxAsset {
    ASSET_CUBE,
    ASSET_BALL,
    ASSET_CAPSULE,
    ASSET_CONE,
    ASSET_MESH,
    ASSET_FIELD,
    ASSET_BEAM, // three cubes in a row
    ASSET_MIRRORED_MESH,
    ASSET_NESTED,
    ASSET_COUNT
} SandboxAsset;

#define SANDBOX_LEVEL 32 // the first index of the level
#define SANDBOX_TILES 3
#define SANDBOX_CHECKPOINTS 2

typedef struct SandboxCheckpoint {
    Bytes bytes;
    uint64_t hash;
    uint32_t level_changes;
    bool is_valid, is_retained;
} SandboxCheckpoint;

typedef struct Sandbox {
    Script script;
    cairn_world *world;
    cairn_asset *assets[ASSET_COUNT];
    cairn_shape shapes[ASSET_COUNT]; // may be stale
    cairn_tile *tiles[SANDBOX_TILES];
    uint32_t level_changes; // calls so far that may have loaded or unloaded a level body
    SandboxCheckpoint checkpoints[SANDBOX_CHECKPOINTS];
    cairn_character character;
    cairn_vehicle vehicle;
} Sandbox;

cairn_world_def sandbox_world_def(void);
void sandbox_open(Sandbox *sandbox, Script script);
void sandbox_close(Sandbox *sandbox);

// Makes the script's next call, and validates the world.
void sandbox_play(Sandbox *sandbox);

// What sandbox_play() chooses from: calls that change the contents, and calls on the state as a whole.
cairn_status sandbox_change(Sandbox *sandbox);
cairn_status sandbox_use_state(Sandbox *sandbox);

// The beam as a structure, anchored at one end.
cairn_structure_def sandbox_beam(const Sandbox *sandbox);

Bytes save_without_level(cairn_world *world);
