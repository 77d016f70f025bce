// The changes that a caller makes to bodies between steps. Arguments have been checked, and room has been reserved.
#pragma once

#include "physics/simulation/simulation.h"

void body_teleport(Simulation *simulation, uint32_t body, Position position, Quat rotation);
void body_set_velocity(Simulation *simulation, uint32_t body, Vec3 velocity, Vec3 spin);
void body_set_type(Simulation *simulation, uint32_t body, BodyType type);
void body_set_yielding(Simulation *simulation, uint32_t body, bool yields); // of one that is outwardly kinematic
void body_set_mass(Simulation *simulation, uint32_t body, const MassData *mass);
void body_set_gravity_factor(Simulation *simulation, uint32_t body, float factor);
void body_set_damping(Simulation *simulation, uint32_t body, float linear, float angular);
void body_set_material(Simulation *simulation, uint32_t body, const Material *material);
void body_set_filter(Simulation *simulation, uint32_t body, const Filter *filter);
void body_set_flags(Simulation *simulation, uint32_t body, uint32_t caller_flags);
void body_add_load(Simulation *simulation, uint32_t body, Vec3 force, Vec3 torque);

// body_add_load() without the waking. False if there was nothing to add.
bool body_store_load(Bodies *bodies, uint32_t body, Vec3 force, Vec3 torque);

// After it has been given a velocity: wakes it and what it drives, and makes room for its next move.
void body_expect_motion(Simulation *simulation, uint32_t body);

// Gives it a new fat box if it has outgrown the old.
void body_refit(Simulation *simulation, uint32_t body);

// For a change that the body's manifolds do not yet know of. After a new pose, its joints do not either.
void body_disturb(Simulation *simulation, uint32_t body);
void body_has_jumped(Simulation *simulation, uint32_t body);
