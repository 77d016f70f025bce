// Skids. The solver takes a piece for unbreakable, so a fast body that strikes it at a slant slides along it for the
// rest of the step, maybe for metres. Such a body is put back where it struck while the piece is judged, and stays
// there if the piece gives way.
#pragma once

#include "physics/simulation/simulation.h"
#include "physics/structures/worklists.h"

// Before a solve of `dt` s, which may be a short step: notes where one of the pair is about to strike the other. Pairs
// of different islands may be done at once.
void foresee_skid(const Simulation *simulation, Approaches *approaches, const Pair *pair, float dt);

// After the solve: puts back those of the bodies that have skidded. Returns the first, or NONE.
uint32_t rewind_skids(Simulation *simulation, const Structures *structures, Approaches *approaches,
                      const IndexArray *bodies);

// Those that have got nothing back go to the ends of their skids again.
void conclude_skids(Simulation *simulation, Approaches *approaches, uint32_t first);
