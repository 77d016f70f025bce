// Moves that no ground guides: a fall, a ride, a shove.
//
// A move is cut into strides that are shorter than the capsule's radius, so none passes through anything. Each stride
// ends at the free place that is nearest to its goal.
#pragma once

#include "runtime/gameplay/character/planes.h"

typedef struct Slide {
    Vec3 end;
    Planes planes; // that stopped it
} Slide;

// One stride from a free place. False, with `end` at `from`, if no place was found.
bool slide_stride(Walker *walker, Vec3 from, Vec3 step, Slide *slide);

// In these two the capsule does not slip on ground, and running into a steep slope does not lift it.

// Moves the walker by any distance.
void slide_by(Walker *walker, Vec3 shift);

// Moves the walker at `travel` (m/s) for `dt`, and returns what its obstacles leave of `velocity`.
Vec3 fly(Walker *walker, Vec3 travel, Vec3 velocity, float dt);
