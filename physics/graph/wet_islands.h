// The world does not keep water, so it cannot see it go. It notes instead which islands water was applied to, and wakes
// those that then go a step without: they may have been afloat. The same serves for the weight of a character or a
// vehicle, which may have held something down.
#pragma once

#include "physics/graph/graph.h"

// For a body that has an island.
void note_wet_body(Islands *islands, Bodies *bodies, uint32_t body);

// Once in each step.
void wake_drained_islands(Graph *graph, Bodies *bodies);

// Sets Bodies.wet_blocks for a world that has been loaded.
void find_wet_islands(const Islands *islands, Bodies *bodies);
