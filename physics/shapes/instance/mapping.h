// What the files of the instance share.
#pragma once

#include "physics/shapes/instance.h"
#include "physics/shapes/shape_type.h"

// A normal goes by the inverse's transpose, and so stays on its side of the surface.
ALWAYS_INLINE Vec3 instance_normal(const Instance *instance, Vec3 normal)
{
    return vec_normalize_or(mat_apply_transposed(instance->inverse, normal), normal);
}

// The ray in the source's axes, where its distances are `*stretch` times as long.
ALWAYS_INLINE Ray ray_in_source(const Instance *instance, const Ray *ray, float *stretch)
{
    const Vec3 direction = mat_apply(instance->inverse, ray->direction);
    *stretch = vec_length(direction);
    return (Ray){mat_apply(instance->inverse, ray->origin), vec_scale(direction, 1 / *stretch)};
}

// The ShapeType's entries for a convex source.
Vec3 instance_support(const Geometry *geometry, Vec3 direction);
uint32_t instance_face(const Geometry *geometry, Vec3 direction, Vec3 *normal, Vec3 corners[MAX_FACE_CORNERS]);
float instance_ray_entry(const Geometry *geometry, const Ray *ray, Vec3 *normal);

// Sets the core and the radii, once the mass is known.
void measure_polyhedron(Instance *instance);

extern const TriangleSet instance_triangles;
