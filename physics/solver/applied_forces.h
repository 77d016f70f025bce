// Makes the caller's forces act as under semi-implicit Euler.
//
// A force is worked out from the pose before a step. Spread over the substeps it would lag that pose by half a step,
// and a spring that the caller applies would swing ever wider. Given all at once it would be a blow, which friction and
// motors could not bear. So it is spread, and the body is then moved on by what it would have gained.
//
// Bodies that joints connect are an assembly, and are moved on together. One alone would open its joints, and closing
// them would take most of its lead back.
#pragma once

#include "physics/solver/batch.h"

size_t assembly_scratch_bytes(BatchSize size);

// After the last substep, for a range of Batch.body_ids. The first leaves islands with joints to the second.
void lead_applied_forces(const Batch *batch, uint32_t begin, uint32_t end, uint32_t worker);
void lead_assemblies(Batch *batch);
