// The ways through a mesh's tree, as TriangleSet describes them.
#pragma once

#include "physics/shapes/mesh.h"

bool mesh_visit_near(const Geometry *geometry, Bounds bounds, TriangleVisitor *visit, void *context, float *gap);
bool mesh_descend(const Geometry *geometry, BoxFilter *enter, TriangleVisitor *visit, void *context);
void mesh_cast_ray(const Geometry *geometry, const Ray *ray, const RayListener *listener);
void mesh_probe(const Geometry *geometry, const Probe *probe, const float *reach, TriangleVisitor *visit,
                void *context);
