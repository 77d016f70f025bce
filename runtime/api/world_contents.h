// What a world holds besides its threads, its traces and its snapshots.
#pragma once

#include "runtime/world/world.h"

// Frees what cairn_world_load() replaces.
void world_release_contents(cairn_world *world, Heap *heap);
