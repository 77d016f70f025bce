// Another geometry seen through a linear map, with none of its data. The map is a scale, or a shear where a turned part
// of a compound has been stretched. An instance of a polyhedron is of the general form; one of a mesh or a
// height field has triangles, which keep their numbers and their fronts.
#pragma once

#include "physics/shapes/geometry.h"

typedef struct Instance {
    Geometry geometry;
    const Geometry *source; // it outlives the instance, and is no instance itself
    Mat3 map, inverse;      // from the source's axes, and back
    float least_stretch;    // no length is multiplied by less
    float source_rounding;  // m, in the source's axes: how far mapping a point there and back may move it
    bool mirrored, keeps_angles;
} Instance;

ALWAYS_INLINE const Instance *as_instance(const Geometry *geometry)
{
    return (const Instance *)geometry;
}

static inline bool can_be_instanced(const Geometry *source)
{
    return source->kind != GEOMETRY_INSTANCE && (source->form == CONVEX_HULL || geometry_has_triangles(source));
}

static inline bool map_is_diagonal(Mat3 m)
{
    return m.x.y == 0 && m.x.z == 0 && m.y.x == 0 && m.y.z == 0 && m.z.x == 0 && m.z.y == 0;
}

// Bounds on what the map multiplies a length by, which are exact for a scale. The least is 0 for a map with no inverse.
void map_stretches(Mat3 map, double *least, double *most);

Bounds map_bounds(Mat3 map, Bounds bounds);

// The map has an inverse. Null if the heap refuses.
Geometry *instance_create(Heap *heap, const Geometry *source, Mat3 map);
