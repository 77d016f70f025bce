// Splits a compound among bodies. A piece has the shape that it came from, in the same axes, but only some of its
// parts, which keep their ids. None of the bodies may have had a part added or moved.
//
// These are for one thread, but may be used within a step.
#pragma once

#include "runtime/edits/parts.h"

// A plan names each body that will lose parts, and after it each piece. False if memory runs out, which changes nothing
// that can be seen. All that was planned can then be done without failing.
void pieces_begin_plan(cairn_world *world);
bool pieces_plan_source(cairn_world *world, uint32_t body);
bool pieces_plan_piece(cairn_world *world, uint32_t part_count);

// Takes parts from one body, and gives them to another that has no shape yet, or to none if that is NONE. Neither's
// mass changes.
void piece_split_off(cairn_world *world, uint32_t from, uint32_t to, const uint32_t *ids, uint32_t count);

bool body_has_part(const cairn_world *world, uint32_t body, uint32_t id);
