// How much of a shape lies under a level surface.
#pragma once

#include "physics/base/rotation.h"

#include <cairn/shape.h>

typedef struct Displacement {
    float volume; // m^3
    Vec3 moment;  // the volume times its centre
} Displacement;

// In a frame in which the surface lies at `level` along the unit vector `up`.
Displacement displacement_of(const cairn_world *world, cairn_shape shape, Transform pose, Vec3 up, float level);
