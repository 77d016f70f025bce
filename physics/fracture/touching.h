// Where a convex chunk touches another, or what supports it. Only `geometry` and `pose` are read of a Part.
//
// Two flat faces touch where they look at each other across no more than `gap`. A curved surface touches with all of
// itself that is within `gap` of the other, as if bedded in mortar. An edge or a corner does not touch.
#pragma once

#include "physics/fracture/polygon.h"
#include "physics/shapes/compound.h"

// The normal points from a to b. The area is 0 if they do not touch.
Section find_touch(const Part *a, const Part *b, float gap);

// The same from a chunk to supports of any kind. A chunk that is sunk into one touches where it enters.
Section find_footing(const Part *chunk, const Part *supports, uint32_t support_count, float gap);
