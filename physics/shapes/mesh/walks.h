// The ways through a mesh's tree, as TriangleSet describes them.
#pragma once

#include "physics/shapes/mesh.h"

void mesh_gather(const Geometry *geometry, Gathering *gathering);
bool mesh_descend(const Geometry *geometry, BoxFilter *enter, TriangleVisitor *visit, void *context);
void mesh_cast_ray(const Geometry *geometry, const Ray *ray, const RayListener *listener);
void mesh_probe(const Geometry *geometry, const Probe *probe, const float *reach, PackedSink *sink, void *context);
