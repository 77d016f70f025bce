// A sharp rim or blade in the seam between two flush solids. For each alone the shortest way out is sideways, so the
// two would grip it, and the harder the deeper it went. Together they are one face, and push it straight out.
#pragma once

#include "physics/solver/batch.h"

// For two contacts of one body with what is not dynamic. If they are such a grip, the first is turned to the common
// face and the second is muted.
void release_wedge(const Batch *batch, uint32_t first, uint32_t second);
