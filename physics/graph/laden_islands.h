// A laden island sleeps under a force whose source the world does not keep: water, or the weight of a character or a
// vehicle. The world cannot see that source go. So it notes which islands such a force was applied to, and wakes those
// that then go a step without.
#pragma once

#include "physics/graph/graph.h"

// For a body that has an island.
void note_laden_body(Islands *islands, Bodies *bodies, uint32_t body);

// Once in each step.
void wake_unladen_islands(Graph *graph, Bodies *bodies);

// Sets Bodies.laden_blocks for a world that has been loaded.
void find_laden_islands(const Islands *islands, Bodies *bodies);
