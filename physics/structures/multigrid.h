// Finds how a network gives under its loads, in time about linear in its size. Conjugate gradients are preconditioned
// by a Gauss-Seidel sweep each way, around two such iterations on the coarsened network (the K-cycle of Notay and
// Vassilevski, 2008). The first network that is small or slender enough is solved exactly.
#pragma once

#include "physics/structures/network.h"

// Both energies are twice the elastic one, in J.
typedef struct Convergence {
    double energy; // of the solution
    double error;  // of what it may still be off by; an estimate on the safe side
    uint64_t work; // nodes and springs, times iterations; the setup counts as some
} Convergence;

static inline bool is_within(Convergence convergence, double tolerance)
{
    return convergence.error <= tolerance * tolerance * convergence.energy;
}

// Scratch for the solve of any network of up to this size.
uint64_t multigrid_bytes(uint64_t nodes, uint64_t springs);

// `twists` holds a guess, and a zero for the ground. It stops within `tolerance`, or after `iterations`.
Convergence network_solve(const Network *network, Arena arena, const Screw *loads, Screw *twists, double tolerance,
                          uint32_t iterations);
