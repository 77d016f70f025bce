// An assembly is a few dynamic bodies that joints hold to each other and to nothing else, such as a ragdoll. Continuous
// collision stops it as a whole, since putting one of its bodies back would tear its joints open.
#pragma once

#include "physics/narrowphase/continuous.h"

// Gives every body of an assembly the first of its impacts, and returns the new count. There is room for all bodies.
// `places` is scratch, by body.
uint32_t share_impacts(const Graph *graph, const Bodies *bodies, const Manifolds *manifolds, Impact *impacts,
                       uint32_t count, uint32_t *places);
