// What a contact asks of its bodies, by which the solver tells whether a part of a hub's mass will do for it.
#pragma once

#include "physics/solver/batch.h"

// As ConstraintKernel.burden.
ContactBurden contact_burden(const Batch *batch, uint32_t id);
