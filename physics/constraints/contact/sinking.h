// Keeps a thin body's centre on its own side of a static surface. Contacts are springs, and their give goes by a body's
// length, so a load or a joint can press a needle in by more than it is thick. Once its centre had passed a triangle,
// the next contact would push it out on the far side.
#pragma once

#include "physics/solver/batch.h"

// As ConstraintKernel.undo_sinking.
Vec3 contact_undo_sinking(const Batch *batch, uint32_t id, Vec3 move, Vec3 turn);
