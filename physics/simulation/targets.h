// Poses that kinematic bodies are to reach in the next step. A target lasts for that step alone.
#pragma once

#include "physics/simulation/simulation.h"

// Simulation.targets must have room for one more.
void body_set_target(Simulation *simulation, uint32_t body, Position position, Quat rotation);
void body_drop_target(Simulation *simulation, uint32_t body);

// Gives the bodies with targets the velocities that reach them in the step.
void targets_begin(Simulation *simulation);

// After the step, puts them exactly there and stops them; if it failed, gives them their old velocities back.
void targets_end(Simulation *simulation, bool stepped);
