// Immutable geometry, as the dynamics see it: every kind starts with this header.
#pragma once

#include "physics/base/bounds.h"
#include "physics/base/heap.h"
#include "physics/shapes/surface.h"

// In the order of cairn_shape_kind.
typedef enum GeometryKind {
    GEOMETRY_SPHERE,
    GEOMETRY_CAPSULE,
    GEOMETRY_BOX,
    GEOMETRY_CYLINDER,
    GEOMETRY_HULL,
    GEOMETRY_PLANE,
    GEOMETRY_MESH,
    GEOMETRY_HEIGHT_FIELD,
    GEOMETRY_COMPOUND
} GeometryKind;

typedef struct MassData {
    float mass;
    Vec3 center;
    Vec3 inertia; // principal moments about `center`
    Quat axes;    // principal axes to the geometry's
} MassData;

typedef struct Geometry {
    GeometryKind kind;
    Bounds core;        // the geometry lies within `rounding` of this box: a point for a sphere, a line for a capsule
    float rounding;     // m
    float outer_radius; // m from unit_mass.center to its farthest point
    float inner_radius; // m: half the thickness of its thinnest solid piece; 0 for triangles
    MassData unit_mass; // at 1 kg/m^3; the three moments are exactly equal where symmetry makes them so
    bool has_solid, has_sensor, has_part_filters;
    bool only_static; // holds a plane or a height field, so no dynamic body may have it
    size_t bytes;     // of the one block that holds the geometry and all its arrays
} Geometry;

// What a builder answers. On anything but BUILD_OK it has kept no memory.
typedef enum BuildResult { BUILD_OK, BUILD_NO_MEMORY, BUILD_DEGENERATE } BuildResult;

// A piece of a geometry. Either index is NONE where it does not apply. Triangles count as the caller gave them.
typedef struct Feature {
    uint32_t part, triangle;
} Feature;

// The feature's own material, or else `fallback`.
const Material *geometry_material(const Geometry *geometry, Feature feature, const Material *fallback);

// How far the convex piece that holds `feature` reaches along a unit direction, in the geometry's axes.
float geometry_feature_extent(const Geometry *geometry, Feature feature, Vec3 direction);

// Frees a geometry of any kind, but not the parts of a compound.
void geometry_free(Heap *heap, Geometry *geometry);
