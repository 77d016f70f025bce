// Springs, dampers, bump stops and anti-roll bars, all implicit.
#pragma once

#include "runtime/gameplay/vehicle/corner.h"
#include "runtime/gameplay/vehicle/track.h"

// Sums the spring's and the damper's forces along the track into one contact, and sets up its rows.
void set_up_suspension(Corner *corner, const Track *track, const cairn_world *world, const Motion *chassis,
                       const Hub *hub, float dt);

// For a bar of `stiffness` N/m between two corners that have been set up.
void join_by_bar(Corner *a, Corner *b, float stiffness, float dt);

// One iteration for a wheel on the ground. Returns the m/s that it changed.
float solve_suspension(Corner *corner);

// Sets the wheel's length, and remembers its lift.
void finish_suspension(Corner *corner, float dt);
