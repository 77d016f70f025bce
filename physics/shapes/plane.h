// The half-space below y = 0. It is a bare Geometry, whose core is a box that stays finite however it is turned.
#pragma once

#include "physics/shapes/geometry.h"

#define PLANE_REACH 1e8f // m: the core runs this far along +-X, +-Z and -Y

// Null if the heap refuses.
Geometry *plane_create(Heap *heap);
