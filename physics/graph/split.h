// Splits islands whose constraints have gone, and puts their bodies in an order that keeps neighbours together, so that
// each thread's share of a large island is one region of it.
#pragma once

#include "physics/graph/graph.h"

// Counts a step, and tells whether the island's turn has come. Large islands wait longer, which bounds the cost.
bool island_is_due_to_split(Island *island);

// Keeps the awake island's largest connected piece, and leaves the other bodies in `keys`, which has room for twice its
// bodies. `parents` is scratch, by body. Different islands may be split at once.
void island_split(Graph *graph, Bodies *bodies, uint32_t id, uint64_t *keys, uint32_t *parents);

// Makes islands of what island_split() left; `count` is how many bodies the island had before.
void island_adopt_pieces(Graph *graph, Bodies *bodies, uint32_t id, const uint64_t *keys, uint32_t count);
