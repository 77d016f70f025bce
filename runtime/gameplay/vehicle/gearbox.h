// The gear that is engaged, and the automatic choice of it.
#pragma once

#include <cairn/vehicle.h>

// Turns of the engine for one of the first differential: negative in reverse, and 0 in neutral.
float gearbox_ratio(const cairn_gearbox *gearbox);

// `road_rpm` is the speed at which the gearbox's output would turn if no tyre slipped.
void gearbox_shift(cairn_gearbox *gearbox, float road_rpm, float dt);
