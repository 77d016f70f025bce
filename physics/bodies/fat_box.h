// A body's fat box holds it, its contact margin, and where its next step may take it, with room to spare.
// The solver renews the boxes of awake bodies by the same rules, in physics/solver/wide/fat_lanes.h.
#pragma once

#include "physics/simulation/simulation.h"

bool body_fits_fat_box(const Space *space, uint32_t body);

// Gives the body a new fat box; the broadphase is not told.
void body_refatten(Space *space, uint32_t body);

// Makes the fat box also hold the path of the last step, so that bullets can find the body anywhere along it.
void body_fatten_over_path(Space *space, uint32_t body);

// Where the body is, relative to its centre of mass.
Bounds body_local_bounds(const Space *space, uint32_t body);
