// Changes to the parts of one body's compound. The arguments have been checked. A `plan` function is false if memory
// runs out; after it the change that it names cannot fail.
#pragma once

#include "runtime/edits/copies.h"

PartState body_part_state(const cairn_world *world, uint32_t body, uint32_t id); // of any id

// The slot of the shape of a part: of a compound in a slot, or of a body that has not lost it.
uint32_t shape_of_leaf(const cairn_world *world, uint32_t compound, uint32_t id);
uint32_t body_part_shape(const cairn_world *world, uint32_t body, uint32_t id);

bool plan_part_state(cairn_world *world, uint32_t body);
void body_set_part_state(cairn_world *world, uint32_t body, uint32_t id, PartState state);

bool plan_part_move(cairn_world *world, uint32_t body);
void body_move_part(cairn_world *world, uint32_t body, uint32_t id, Transform pose);

// A part that is a compound adds each of its own, with ids in a row. Returns the first id.
bool plan_part_addition(cairn_world *world, uint32_t body, uint32_t count);
uint32_t body_add_part(cairn_world *world, uint32_t body, const Part *part, uint32_t shape);

// Sets a state in a head's records and its copy, and tells the body nothing.
void copy_set_state(cairn_world *world, uint32_t head, uint32_t id, PartState state);
