// Kinematic bodies that run into anchored pieces. Those are static, so the two have no contact. Nothing can stop a
// kinematic body, so all that it has entered in a step breaks out as the step ends.
#pragma once

#include "physics/structures/arena.h"
#include "physics/structures/loads.h"

// The least anchored piece from `from` on that the body may have run into, or NONE.
uint32_t next_rammed_piece(const Structures *structures, const Simulation *simulation, uint32_t ram, uint32_t from);

// Returns whether it has cracked the piece. It takes site_bytes() of scratch.
bool ram_through(Simulation *simulation, const Bearer *bearer, Arena arena, uint32_t ram);
