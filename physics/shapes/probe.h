// What is sent through a geometry to find its surface.
#pragma once

#include "physics/base/vec.h"

typedef struct Ray {
    Vec3 origin, direction; // the direction is unit
} Ray;

// A box that travels to origin + reach * direction. With no direction it spreads instead, to all within `reach`.
typedef struct Probe {
    Vec3 origin, half, direction;
} Probe;

// Takes the triangles that a ray crosses within `*reach`, which `hit` may lower. The normal faces the ray.
typedef struct RayListener {
    const float *reach;
    void (*hit)(void *context, float distance, Vec3 normal, uint32_t triangle);
    void *context;
} RayListener;
