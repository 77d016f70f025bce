// Solves a network exactly, by a Cholesky factor that keeps each row from its first entry on. Nodes are numbered
// outward from one of them, so that is cheap for a network that is small or slender.
#pragma once

#include "physics/structures/network.h"

typedef struct Skyline {
    uint32_t nodes;
    uint32_t *first; // by node: the earliest that a spring joins it to, or itself
    double **rows;   // by node: its six rows, each up to the end of its own block; the diagonal is inverted
} Skyline;

// In 6 x 6 blocks.
typedef struct SkylineCost {
    uint64_t blocks;   // that it holds, and that a solve reads twice
    uint64_t products; // to make it
} SkylineCost;

SkylineCost skyline_cost(const Network *network);

static inline uint64_t skyline_bytes(uint64_t nodes, uint64_t blocks)
{
    return nodes * (sizeof(uint32_t) + sizeof(uint64_t)) + blocks * sizeof(Block) + 2 * ARENA_ALIGNMENT;
}

Skyline skyline_factor(const Network *network, Arena *arena);
void skyline_solve(const Skyline *skyline, const Screw *loads, Screw *twists);
