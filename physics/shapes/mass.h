// Mass properties: sums of moments over pieces, and their principal axes.
#pragma once

#include "physics/base/precise.h"
#include "physics/shapes/geometry.h"

// Integrals over the mass, with r measured from `origin`, which should lie near it. The rest starts as zeros.
typedef struct Moments {
    Vec3 origin;
    double mass;
    Precise first;       // of r
    double second[3][3]; // of r r^T
} Moments;

// The tetrahedron between the origin and a triangle, at unit density; negative if the triangle faces the origin.
void moments_add_cone(Moments *moments, Vec3 a, Vec3 b, Vec3 c);

// A triangular plate at unit density.
void moments_add_plate(Moments *moments, Vec3 a, Vec3 b, Vec3 c, double thickness);

void moments_add_body(Moments *moments, const MassData *body, Transform pose);

// Negative sums, as from a surface that is inside out, count as positive. Axes that are already principal are kept, and
// moments that differ by rounding alone are made equal.
MassData moments_resolve(const Moments *moments);

// The body under a linear map, which multiplies its volume by `growth`, at the same density.
MassData mass_mapped(const MassData *body, Mat3 map, double growth);
