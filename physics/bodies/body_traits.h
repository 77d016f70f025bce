// Keeps one body's columns consistent with each other. Nothing here tells its pairs, joints or island.
#pragma once

#include "physics/bodies/bodies.h"

// Everything that follows from the geometry and the centre of mass.
void body_derive_extents(Bodies *bodies, uint32_t body);

// Everything that follows from the type, the mass, the material and the caller's flags.
void body_derive_dynamics(Bodies *bodies, uint32_t body);

// Both of the above are due after this.
void body_store_mass(Bodies *bodies, uint32_t body, const MassData *mass);

// Leaves out what its type or its locks forbid.
void body_store_velocity(Bodies *bodies, uint32_t body, Vec3 velocity, Vec3 spin);

// `position` is that of the body's origin, not of its centre of mass.
void body_place(BodyPose *pose, Position position, Quat rotation);
