// Makes the caller's forces act as under semi-implicit Euler.
//
// A force is worked out from the pose before a step. Spread over the substeps it would lag that pose by half a step,
// and a spring that the caller applies would swing ever wider. Given all at once it would be a blow, which friction and
// motors could not bear. So it is spread, and the body is then moved on by what it would have gained.
#pragma once

#include "physics/solver/batch.h"

// After the last substep.
void lead_applied_force(const Batch *batch, uint32_t solver_body);
