// Jolt's side of building shapes and loading cooked ones. The definitions' arrays outlast the turns.
#pragma once

#include "bench/streaming/cases.h"

#include <cairn/cairn.h>

struct PeerTurns {
    Turn build, load;
};

PeerTurns jolt_mesh_turns(const cairn_mesh_def &def);
PeerTurns jolt_height_field_turns(const cairn_height_field_def &def);
