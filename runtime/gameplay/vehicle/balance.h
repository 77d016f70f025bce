// Keeps a braking vehicle straight. Braking shifts weight onto the leading wheels. If every tyre's stiffness followed
// its load, and every brake pulled alike, the trailing wheels would let go first and the vehicle would spin.
#pragma once

#include "runtime/gameplay/vehicle/corner.h"

// For corners whose tyres have been set up: sets their `cornering`, and eases the pedal on those that trail.
void balance_corners(const cairn_vehicle *vehicle, Corner *corners, const Motion *chassis, float dt);
