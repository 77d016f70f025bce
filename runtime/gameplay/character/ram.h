// Kinematic bodies that move far in one step.
#pragma once

#include "runtime/gameplay/character/walker.h"

// The kinematic body that went so far into or through the capsule in one step that an overlap cannot tell its side.
// `carried` is how far the capsule's ground has moved it. NO_TOUCH if there is none.
Touch find_ram(const Walker *walker, Vec3 carried);
