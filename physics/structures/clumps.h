// Coarsens a network: neighbours that hold each other firmly become one rigid node, and the springs between two such
// clumps become their sum. So a coarse network can move in all the rigid ways that a fine one can.
#pragma once

#include "physics/structures/network.h"

// Sets each node's clump, which is the coarse ground for a node with no neighbour. There are at most half as many
// clumps as nodes. False if there are none, or no room for them and for `bytes_per_clump` more.
bool network_coarsen(const Network *fine, Arena *arena, size_t bytes_per_clump, uint32_t *clumps, Network *coarse);
