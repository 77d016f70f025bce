// How much of a shape lies under the plane y = 0, and how that changes as it sinks and tilts.
#pragma once

#include "physics/shapes/geometry.h"

typedef struct Displacement {
    float volume; // m^3
    Vec3 moment;  // the volume times its centre
    // Of the cut that the surface makes, the integrals of 1, x, z, x^2, x z and z^2.
    float area, x, z, xx, xz, zz;
} Displacement;

Displacement displacement_of(const Geometry *geometry, Transform pose);
