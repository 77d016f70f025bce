// Lower bounds on how far a probe goes before it meets each triangle of a batch, so that the dear test of one triangle
// is made for the nearest first, and for few others.
#pragma once

#include "physics/collision/cast/core_box.h"

// The box, with its rounding, moves along `direction`, in the surface's axes. With no direction it spreads instead.
// Writes a quad for each four triangles; those beyond `reach` may get any larger number.
void screen_triangles(const CoreBox *box, Vec3 direction, float reach, const PackedTriangle *triangles, uint32_t count,
                      Wide *entries);
