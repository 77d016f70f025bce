// Impulses that reach a piece through no contact, such as an explosion's. Each waits on its chunk and is a blow in the
// next step. What the bonds could not bear of it stays there, and goes with the chunk when the piece splits.
// The motion of a free piece always includes that of its knocks, as if it were rigid.
#pragma once

#include "physics/simulation/simulation.h"
#include "physics/structures/fabric.h"

// In the structure's axes, on a piece that has bonds. It takes no memory, and moving the body is the caller's affair.
void knock_chunk(const Fabric *fabric, uint32_t chunk, Vec3 impulse, Vec3 point);

// The same in world axes, on the nearest chunk. It does nothing to a body that has no bonds.
void knock_piece(Structures *structures, const Bodies *bodies, uint32_t body, Vec3 impulse, Position point);

static inline bool chunk_is_knocked(const Chunk *chunk)
{
    return !vec_is_zero(chunk->knock) || !vec_is_zero(chunk->knock_torque);
}

// Of what a chunk, or each of a piece, has been taken to bear so far in this step, it has borne only this share.
void return_knock(const Fabric *fabric, uint32_t chunk, float borne);
void return_knocks(Structures *structures, uint32_t body, float borne);

// As a step ends, leaves of all knocks what was not borne.
void spend_knocks(Structures *structures);

// The part of a piece's motion that is due to its knocks.
typedef struct Recoil {
    Position center;
    Vec3 velocity, spin;
} Recoil;

Recoil recoil_of(const Structures *structures, const Bodies *bodies, uint32_t body);

// For each fragment, once the piece has split: its own recoil takes the place of the parent's.
void take_own_knocks(Structures *structures, Simulation *simulation, uint32_t body, Recoil parent);
