// A second look at manifolds that the solver has called stale.
#pragma once

#include "physics/narrowphase/narrowphase.h"

// Whether the pair is up for a test only because its manifolds have drifted, and may keep them after all.
bool pair_keeps_manifolds(const Narrowphase *narrowphase, const Pair *pair);
