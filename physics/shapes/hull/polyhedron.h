// What all kinds of the form CONVEX_HULL share.
#pragma once

#include "physics/shapes/block.h"
#include "physics/shapes/hull.h"

// The fields mean what a Hull's do.
typedef struct HullSource {
    uint32_t vertex_count, face_count, edge_count;
    const Vec3 *vertices;
    const HullFace *faces;
    const uint8_t *corners;
} HullSource;

// Everything but the mass and the radii. Null if the heap refuses.
Hull *complete_hull(Heap *heap, GeometryKind kind, const HullSource *source);

// Sets the radii too.
void hull_set_mass(Hull *hull, MassData mass);

// Entries for a ShapeType.
float hull_ray_entry(const Geometry *geometry, const Ray *ray, Vec3 *normal);
void hull_tessellate(const Geometry *geometry, TriangleSink *draw, void *context);
void hull_draw_edges(const Geometry *geometry, const Pen *pen);
