// Contacts between geometries of which at least one has many pieces.
#pragma once

#include "physics/collision/collide.h"

uint32_t gather_patches(PairTest *test, Patch patches[MAX_PATCHES]);
