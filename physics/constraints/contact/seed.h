// First forces for a stack that was created in place, so that it does not sink while the solver finds them.
#pragma once

#include "physics/simulation/simulation.h"

// From the top down, each new body shares its weight and its load among what holds it up. `keys` is scratch; false if
// it could not grow.
bool seed_fresh_stacks(Space *space, Heap *heap, KeyArray *keys);
