// A body's fat box, which is what the broadphase knows of it. Nothing here tells the broadphase.
#pragma once

#include "physics/bodies/bodies.h"

bool body_fits_fat_box(const Bodies *bodies, uint32_t body, float dt);

// Gives the body a new fat box.
void body_refatten(Bodies *bodies, uint32_t body, float dt);

// Makes the fat box also hold the path of the last step, so that bullets can find the body anywhere along it.
void body_fatten_over_path(Bodies *bodies, uint32_t body);

// Where the body is, relative to its centre of mass.
Bounds body_local_bounds(const Bodies *bodies, uint32_t body);
