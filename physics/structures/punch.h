// Clears a projectile's whole path through a piece in one step. Left to contacts, it would stand still for a step at
// each chunk that it meets, and so cross a wall in a time, and at a toll, that depend on the step rate.
#pragma once

#include "physics/structures/arena.h"
#include "physics/structures/loads.h"

// After a blow under which the piece gave way, and once the rest of it has been given back. The striker pays for what
// it breaks, and shares what it has left with that. It takes site_bytes() of scratch, and returns its work.
uint64_t punch_through(Simulation *simulation, const Bearer *bearer, Arena arena, Striker striker);
