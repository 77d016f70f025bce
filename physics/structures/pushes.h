// Forces that reach a piece through no contact or joint, such as a wheel's. They load its bonds for one step. Moving
// the body is the caller's affair.
#pragma once

#include "physics/structures/structures.h"

// Within a range whose products are finite.
Vec3 bounded_push(Vec3 v);

// In world axes. It does nothing to a body that has no bonds, and takes no memory.
void push_piece(Structures *structures, const Bodies *bodies, uint32_t body, Vec3 force, Position point);

// As a step ends. The pieces stay in the queue, so that the next step sees which pushes have stopped.
void clear_pushes(Structures *structures);

static inline bool chunk_is_pushed(const Chunk *chunk)
{
    return !vec_is_zero(chunk->push) || !vec_is_zero(chunk->push_torque);
}
