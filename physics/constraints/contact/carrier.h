// How a contact sees a kinematic body that spins under it.
#pragma once

#include "physics/solver/batch.h"

// As ConstraintKernel.carrier_velocity.
Vec3 velocity_under_load(const Batch *batch, uint32_t id, Vec3 *change);
