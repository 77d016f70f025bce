// What a kind of shape can do. All other code reaches a kind through this and through the traits in Geometry.
// Everything is in the geometry's own axes.
#pragma once

#include "physics/base/pen.h"
#include "physics/base/stream.h"
#include "physics/shapes/triangles.h"

#define RAY_MISSES INFINITY
#define RAY_INSIDE (-1.0f)
#define MAX_FACE_CORNERS 32

// Takes a triangle to draw, whose corners go anticlockwise from outside.
typedef void TriangleSink(void *context, const Vec3 corners[3]);

// The fields mean what those of cairn_shape_info do.
typedef struct ShapeSummary {
    Bounds bounds;
    float half_height, bottom_radius, top_radius;
    uint32_t vertex_count, triangle_count, degenerate_triangles, part_count;
} ShapeSummary;

// How a saved definition names each of the different shapes that a geometry is made of.
typedef struct ChildNames {
    uint32_t (*name)(const void *context, uint32_t child);
    const void *context;
} ChildNames;

typedef struct BlockCheck BlockCheck;

typedef struct ShapeType {
    uint16_t traits; // those that every geometry of the kind has
    ConvexKind form; // a new geometry's; its builder may pick another

    // Every kind has these.
    float (*extent)(const Geometry *geometry, Feature feature, Vec3 direction); // as geometry_feature_extent()
    void (*tessellate)(const Geometry *geometry, TriangleSink *draw, void *context);

    // A kind of one piece gives the distance at which a ray enters, with the outward normal there, or else RAY_MISSES
    // or RAY_INSIDE. A ray that starts on the surface is not inside.
    float (*ray_entry)(const Geometry *geometry, const Ray *ray, Vec3 *normal);

    // The tapered, cylindrical and general forms give the point of the core that lies farthest along a direction of
    // any length.
    Vec3 (*support)(const Geometry *geometry, Vec3 direction);

    // A general form with flat faces gives the one that looks most nearly along a direction: its outward normal, and
    // its corners, anticlockwise from outside. Returns their count, or 0 where the surface is curved.
    uint32_t (*face)(const Geometry *geometry, Vec3 direction, Vec3 *normal, Vec3 corners[MAX_FACE_CORNERS]);

    const TriangleSet *triangles; // with SHAPE_HAS_TRIANGLES

    // These may be null.
    const Material *(*material)(const Geometry *geometry, Feature feature, const Material *fallback);
    bool (*has_feature)(const Geometry *geometry, Feature feature); // or else it has no triangles
    void (*draw_outline)(const Geometry *geometry, const Pen *pen); // or else the edges of its tessellation are drawn
    void (*summarize)(const Geometry *geometry, ShapeSummary *summary);
    void (*write)(const Geometry *geometry, Writer *writer); // the definition that makes it again, bit for bit
    void (*write_composite)(const Geometry *geometry, Writer *writer, const ChildNames *names); // in place of `write`

    // Hashes what the caller gave, and nothing that a builder chose. Or else the definition, which is short, is hashed.
    uint64_t (*hash)(const Geometry *geometry, uint64_t seed);

    // A kind that has this is cooked as its block, and used in place: see block_check.h.
    bool (*check_block)(const Geometry *geometry, BlockCheck *check);
} ShapeType;

#define DECLARE_TYPE(index, type, reader) extern const ShapeType type;
SHAPE_KINDS_TABLE(DECLARE_TYPE)
#undef DECLARE_TYPE

extern const ShapeType *const shape_types[GEOMETRY_KIND_COUNT];

ALWAYS_INLINE const ShapeType *shape_type(const Geometry *geometry)
{
    return shape_types[geometry->kind];
}

ShapeSummary geometry_summary(const Geometry *geometry);

// Its kind, then its definition.
void geometry_write(const Geometry *geometry, Writer *writer, const ChildNames *names);

// Never 0. Files name shapes by it, so it must stay the same in every release. Its children must have theirs.
uint64_t geometry_content_hash(const Geometry *geometry);

// A few lines that lie on the surface.
void geometry_draw_outline(const Geometry *geometry, const Pen *pen);

uint64_t tessellation_size(const Geometry *geometry); // in triangles

static inline void tessellate(const Geometry *geometry, TriangleSink *draw, void *context)
{
    shape_type(geometry)->tessellate(geometry, draw, context);
}

// The extent of a kind that knows no better than its core.
float core_extent(const Geometry *geometry, Feature feature, Vec3 direction);
