// Checks that several of the body functions share.
#pragma once

#include "runtime/api/checks.h"

#define MAX_FACTOR 1e6f // of gravity factors and damping rates

cairn_status check_mass(const Call *call, const cairn_mass *mass);
cairn_status check_material(const Call *call, const cairn_material *material);
cairn_status check_flags(const Call *call, uint32_t flags);

// Finds the shape's geometry, which is null for the null handle, and checks that a body of this type may have it.
cairn_status check_shape_for(const Call *call, cairn_shape shape, cairn_body_type type, const Geometry **geometry);
cairn_status check_type_for(const Call *call, cairn_body_type type, const Geometry *geometry);
