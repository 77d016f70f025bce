// Closed forms for lowering a wheel onto triangles. A cast along a suspension is at right angles to the axle, which
// makes it a problem in the wheel's plane.
#pragma once

#include "physics/base/quad.h"
#include "physics/shapes/triangles.h"

#define LEAST_COSINE 0.3f // between the suspension and a normal; anything steeper is a wall, and left to the chassis
#define MAX_FACETS 128

// Four triangles, one to a lane. Each vector is three quads, for X, Y and Z.
typedef struct FacetQuad {
    Quad corners[3][3], normal[3];
    QuadMask one_sided;
    uint32_t lanes; // a bit for each that is no copy
} FacetQuad;

typedef struct Facets {
    uint32_t count; // a multiple of four: copies of a triangle fill up its quad
    FacetQuad quads[MAX_FACETS / 4];
} Facets;

// Adds the triangles of a surface that has these axes and this position. There is room for them.
void facets_add(Facets *facets, const PackedTriangle *triangles, uint32_t count, const Mat3 *axes, Vec3 position,
                bool one_sided);

// About the widest angle, in radians, between the first normal and another.
float facets_spread(const Facets *facets);

// A cylinder, or a sphere if it has no width.
typedef struct WheelProfile {
    float radius, half_width;
} WheelProfile;

typedef struct Drop {
    uint32_t facet; // NONE if it meets none
    float height;   // m of the wheel's centre above `mount`
    Vec3 normal;
} Drop;

// The columns of `axes` are the axle, the suspension's up, and forward. It looks between two heights of the centre, and
// passes over walls.
Drop drop_wheel(WheelProfile wheel, const Mat3 *axes, Vec3 mount, float lowest, float highest, const Facets *facets);
