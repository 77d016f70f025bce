// A body's definition, on its way into the store and out again.
#pragma once

#include "physics/simulation/body_life.h"
#include "runtime/api/checks.h"

cairn_status check_body_def(const Call *call, const cairn_body_def *def);
BodySetup body_setup_of(const cairn_world *world, const cairn_body_def *def);

// The same two apart from a world: they do not look at the shape's handle.
cairn_status check_body_numbers(const Call *call, const cairn_body_def *def);
BodySetup body_setup_with(const cairn_body_def *def, const Geometry *geometry);

// For the validator: whether a caller could have given the body the properties that it has.
cairn_status check_stored_properties(const Call *call, const Bodies *bodies, uint32_t body);

// The shape may be null. Checks that a body of this type may have it.
cairn_status check_shape_for(const Call *call, cairn_shape shape, cairn_body_type type);

cairn_status check_level_type(const Call *call, uint32_t flags, cairn_body_type type);
cairn_status check_mass(const Call *call, const cairn_mass *mass);
cairn_status check_geometry_for(const Call *call, const Geometry *geometry, cairn_body_type type); // which may be null
cairn_status check_density(const Call *call, float density);
cairn_status check_material(const Call *call, const cairn_material *material);
cairn_status check_flags(const Call *call, uint32_t flags);
cairn_status check_gravity_factor(const Call *call, const char *what, float factor);
cairn_status check_damping(const Call *call, const char *what, float rate);

// Parts with no density of their own have this one (kg/m^3). A `total` (kg) other than 0 scales the result to that.
// The geometry may be null.
MassData mass_of_geometry(const Geometry *geometry, float density, float total);
