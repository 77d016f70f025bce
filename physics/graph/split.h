// Splits islands whose constraints have gone. It also readies a large island for many threads: its bodies get an order
// that keeps neighbours together, so that each thread's share is one region of it; and its contacts move to the colours
// that have come free, since every colour is a stage at which the threads must meet.
#pragma once

#include "physics/graph/graph.h"

// Counts a step, and tells whether the island's turn has come. Large islands wait longer, which bounds the cost.
bool island_is_due_to_split(Island *island);

// A split has three parts, each of which may run for different islands at once. `parents` is scratch, by body.
//
// The first lists the bodies of an awake island in `keys`. The second finds what those are connected to, and may also
// run for different ranges of one list at once.
void island_list_bodies(const Graph *graph, const Bodies *bodies, uint32_t id, uint64_t *keys, uint32_t *parents);
void connect_bodies(const Graph *graph, const Bodies *bodies, uint64_t *keys, uint32_t count, uint32_t *parents);

// The third keeps the island's largest connected piece, and leaves the other bodies in `keys`. `scratch` is as long.
void island_split(Graph *graph, Bodies *bodies, uint32_t id, uint64_t *keys, uint64_t *scratch, uint32_t *parents);

// Makes islands of what island_split() left; `count` is how many bodies the island had before.
void island_adopt_pieces(Graph *graph, Bodies *bodies, uint32_t id, const uint64_t *keys, uint32_t count);
