// Immutable geometry, as the dynamics see it: every kind starts with this header.
#pragma once

#include "physics/base/bounds.h"
#include "physics/base/heap.h"
#include "physics/shapes/kinds.h"
#include "physics/shapes/surface.h"

// How collision sees a convex piece. Several kinds can share a form, and with it the tests that are tuned for it.
typedef enum ConvexKind {
    CONVEX_POINT,    // with rounding, a ball
    CONVEX_SEGMENT,  // a Round: the hull of two equal balls
    CONVEX_TAPERED,  // a Round: the hull of two unequal balls; its core is a point and a ball
    CONVEX_GENERAL,  // known only through ShapeType.support and ShapeType.face
    CONVEX_CYLINDER, // a Round: the hull of two discs
    CONVEX_HULL,     // a Hull
    CONVEX_TRIANGLE,
    CONVEX_PLANE, // the half-space below y = 0; it has no support point, so it is not for GJK
    CONVEX_NONE   // the geometry has several pieces
} ConvexKind;

typedef enum ShapeTrait {
    SHAPE_CONVEX = 1,        // one bounded, convex piece
    SHAPE_FILLS_CORE = 2,    // it is exactly its core, which is centred on the origin
    SHAPE_HAS_TRIANGLES = 4, // triangles.h answers for it
    SHAPE_HAS_PARTS = 8,     // it starts with a Compound
    SHAPE_IS_GROUND = 16,    // nothing belongs behind its triangles
    // These differ among the geometries of one kind.
    SHAPE_ONE_SIDED = 32,   // bodies pass through its triangles from behind
    SHAPE_CLOSED = 64,      // its triangles enclose a volume
    SHAPE_INSIDE_OUT = 128, // closed, with the fronts of its triangles inside
    SHAPE_EDITED = 256      // one body's own copy, which edits write between steps. Its `unit_mass` has only a centre.
} ShapeTrait;

typedef struct MassData {
    float mass;
    Vec3 center;
    Vec3 inertia; // principal moments about `center`
    Quat axes;    // principal axes to the geometry's
} MassData;

typedef struct Geometry {
    uint8_t kind;       // a GeometryKind: the index of its ShapeType
    uint8_t form;       // a ConvexKind
    uint16_t traits;    // ShapeTrait bits
    Bounds core;        // the geometry lies within `rounding` of this box: a point for a sphere, a line for a capsule
    float rounding;     // m
    float outer_radius; // m from unit_mass.center to its farthest point
    float inner_radius; // m: half the thickness of its thinnest solid piece; 0 for triangles
    MassData unit_mass; // at 1 kg/m^3; the three moments are exactly equal where symmetry makes them so
    bool has_solid, has_sensor, has_part_filters;
    bool only_static; // holds a plane or a height field, so no dynamic body may have it
    uint64_t bytes;   // of the one block that holds the geometry and all its arrays
    uint64_t hash;    // geometry_content_hash(), once it belongs to an asset
} Geometry;

ALWAYS_INLINE bool geometry_is_convex(const Geometry *geometry)
{
    return geometry->traits & SHAPE_CONVEX;
}

ALWAYS_INLINE bool geometry_is_half_space(const Geometry *geometry)
{
    return geometry->form == CONVEX_PLANE;
}

ALWAYS_INLINE bool geometry_is_one_piece(const Geometry *geometry)
{
    return geometry->form != CONVEX_NONE;
}

ALWAYS_INLINE bool geometry_has_triangles(const Geometry *geometry)
{
    return geometry->traits & SHAPE_HAS_TRIANGLES;
}

ALWAYS_INLINE bool geometry_has_parts(const Geometry *geometry)
{
    return geometry->traits & SHAPE_HAS_PARTS;
}

// m: the length that a body's tolerances scale with; half a cube's edge.
ALWAYS_INLINE float geometry_scale(const Geometry *geometry)
{
    return max_float(geometry->inner_radius, 0.25f * geometry->outer_radius);
}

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

// Whether the indices name something that the geometry has. The other functions may be given only such features.
// An edited geometry takes any.
bool geometry_has_feature(const Geometry *geometry, Feature feature);

// Frees a geometry of any kind, but not the parts of a compound.
void geometry_free(Heap *heap, Geometry *geometry);
