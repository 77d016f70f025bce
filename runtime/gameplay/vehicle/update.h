// One update of a checked vehicle, in two parts, so that a batch can run the first on many threads.
#pragma once

#include "runtime/api/checks.h"

// Reads the world, and writes only the vehicle. `dt` is above 0.
void solve_vehicle(const cairn_world *world, cairn_vehicle *vehicle, float dt);

// Hands the forces that solve_vehicle() found to the world.
void apply_vehicle(cairn_world *world, const cairn_vehicle *vehicle);

#define VEHICLE_TURNS 2U

// A batch updates the vehicles that stand on dynamic bodies after the others. Such a body may be a lorry's chassis, and
// two sets of tyres that did not see each other's forces would shake it for ever.
uint32_t choose_vehicle_turn(const cairn_world *world, cairn_vehicle *vehicle);
uint32_t vehicle_turn(const cairn_vehicle *vehicle);
