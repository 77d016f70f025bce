// What all kinds of the form CONVEX_HULL share.
#pragma once

#include "physics/shapes/block.h"
#include "physics/shapes/hull.h"

// Everything but the mass and the radii, from a hull whose counts, vertices, faces and corners are set. Null if the
// heap refuses.
Hull *complete_hull(Heap *heap, GeometryKind kind, const Hull *outline);

// Sets the radii too.
void hull_set_mass(Hull *hull, MassData mass);

// Entries for a ShapeType.
float hull_ray_entry(const Geometry *geometry, const Ray *ray, Vec3 *normal);
void hull_tessellate(const Geometry *geometry, TriangleSink *draw, void *context);
void hull_draw_edges(const Geometry *geometry, const Pen *pen);
