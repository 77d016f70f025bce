// Rigid nodes joined by springs: chunks and bonds, or clumps of chunks and the bonds between those. The ground is one
// node more, past the last, which never moves.
#pragma once

#include "physics/structures/arena.h"
#include "physics/structures/screws.h"

// Spring i is listed with the later of its two nodes, or with the one that it holds to the ground.
typedef struct Network {
    uint32_t nodes, springs;
    uint32_t *first_spring; // by node, and one more for the end
    uint32_t *other;        // by spring: the earlier node, or the ground
    float *weights;         // by spring: how firmly it holds, for choosing clumps; 0 if it is cut
    Block *stiffness;       // by spring
    Vec3 *centers;          // by node
    bool is_free;           // nothing holds it to the ground, so its loads must balance
} Network;

static inline uint64_t network_bytes(uint64_t nodes, uint64_t springs)
{
    return nodes * (sizeof(uint32_t) + sizeof(Vec3)) + springs * (2 * sizeof(uint32_t) + sizeof(Block)) +
           6 * ARENA_ALIGNMENT;
}

static inline Network network_take(Arena *arena, uint32_t nodes, uint32_t springs)
{
    Network network = {.nodes = nodes, .springs = springs};
    network.first_spring = TAKE(arena, uint32_t, nodes + 1);
    network.other = TAKE(arena, uint32_t, springs);
    network.weights = TAKE(arena, float, springs);
    network.stiffness = TAKE(arena, Block, springs);
    network.centers = TAKE(arena, Vec3, nodes);
    return network;
}
