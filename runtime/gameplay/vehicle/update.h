// One update of a checked vehicle, in two parts, so that a batch can run the first on many threads.
#pragma once

#include "runtime/api/checks.h"

// Reads the world, and writes only the vehicle. `dt` is above 0.
void solve_vehicle(const cairn_world *world, cairn_vehicle *vehicle, float dt);

// Hands the forces that solve_vehicle() found to the world.
void apply_vehicle(cairn_world *world, const cairn_vehicle *vehicle);
