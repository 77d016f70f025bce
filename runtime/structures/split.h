// Turns the fragments of pieces into bodies, and raises the events of breaking. For one thread.
#pragma once

#include "physics/structures/fragments.h"
#include "runtime/world/world.h"

// A plan names pieces, each once, and then takes the memory for all of them. False if that runs out, which changes
// nothing that can be seen.
void splits_begin_plan(cairn_world *world);
bool splits_plan_piece(cairn_world *world, uint32_t body);
bool splits_reserve(cairn_world *world);

// Each fragment moves on as its chunks did, so momentum is kept. The largest keeps the body.
void splits_apply(cairn_world *world);

// For a bond whose health has just gone. There must be room for its event.
void report_broken_bond(cairn_world *world, uint32_t structure, uint32_t bond);

// Within the ranges of a body's mass.
MassData bounded_mass(MassData mass);

static inline cairn_structure structure_handle(const cairn_world *world, uint32_t id)
{
    return (cairn_structure){id, world->structures.slots.items[id].generation + world->tag};
}
