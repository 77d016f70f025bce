// How joints of any type come, change and go. Arguments have been checked, and room has been reserved.
#pragma once

#include "physics/simulation/simulation.h"

uint32_t joint_create(Simulation *simulation, uint32_t a, uint32_t b, const JointSpec *spec);
void joint_change(Simulation *simulation, uint32_t id, const JointSpec *spec);

// For a joint that a saved world has put in its slot, with the load that it bore. It wakes nothing.
void joint_resume(Simulation *simulation, uint32_t id, Vec3 force, Vec3 torque);

// Fixes one end, named by its entry, to this frame of a body, which is not that of the other end.
void joint_move_end(Simulation *simulation, uint32_t entry, uint32_t body, JointFrame frame);

// Wakes what it held.
void joint_destroy(Simulation *simulation, uint32_t id);

// Destroys it with an event.
void joint_break(Simulation *simulation, uint32_t id);

// As a body enters and leaves the simulation.
void body_attach_joints(Simulation *simulation, uint32_t body);
void body_detach_joints(Simulation *simulation, uint32_t body);

void body_destroy_joints(Simulation *simulation, uint32_t body);

// After a change of its pose or its centre of mass.
void body_refresh_joints(Simulation *simulation, uint32_t body);
