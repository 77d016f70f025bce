// Splits islands whose links have gone, and puts their bodies in an order that keeps neighbours together, so that each
// thread's share of a large island is one region of it.
#pragma once

#include "physics/simulation/simulation.h"

// Counts a step, and tells whether the island's turn has come. Large islands wait longer, which bounds the cost.
bool island_is_due_for_tidying(Island *island);

// Keeps the island's largest connected piece, and leaves the other bodies in `keys`, which has room for twice its
// bodies. Different islands may be tidied at once.
void island_tidy(Space *space, uint32_t island_id, uint64_t *keys);

// Makes islands of what island_tidy() left; `count` is how many bodies the island had before.
void island_adopt_pieces(Space *space, uint32_t island_id, const uint64_t *keys, uint32_t count);
