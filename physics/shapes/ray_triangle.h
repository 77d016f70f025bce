// Rays against triangles, as by Woop, Benthin and Wald (2013): each vertex is sheared into the ray's frame on its own,
// and the signs of the edge functions are exact, so no ray slips between two neighbours.
#pragma once

#include "physics/shapes/quads.h"
#include "physics/shapes/triangles.h"

// Takes points to where the ray runs from the origin along +Z at unit speed.
typedef struct Shear {
    Mat3 rows;
    Vec3 origin;
} Shear;

static inline Shear shear_of(const Ray *ray)
{
    const Vec3 d = ray->direction, size = vec_abs(d);
    if (size.x > size.y && size.x > size.z)
        return (Shear){{{-d.y / d.x, 1, 0}, {-d.z / d.x, 0, 1}, {1 / d.x, 0, 0}}, ray->origin};
    if (size.z > size.y)
        return (Shear){{{1, 0, -d.x / d.z}, {0, 1, -d.y / d.z}, {0, 0, 1 / d.z}}, ray->origin};
    return (Shear){{{0, -d.z / d.y, 1}, {1, -d.x / d.y, 0}, {0, 1 / d.y, 0}}, ray->origin};
}

ALWAYS_INLINE void cast_at_triangle(const RayListener *listener, const Shear *shear, const Triangle *triangle,
                                    bool one_sided)
{
    const Vec3 *c = triangle->corners;
    const Wide3 corners = {{c[0].x, c[1].x, c[2].x}, {c[0].y, c[1].y, c[2].y}, {c[0].z, c[1].z, c[2].z}};
    const Wide3 from = wide3_sub(corners, wide3_splat(shear->origin));
    const Wide x = wide3_dot(from, wide3_splat(shear->rows.x)), y = wide3_dot(from, wide3_splat(shear->rows.y));
    // A product of two floats is exact as a double.
    const double u = (double)x[1] * y[2] - (double)y[1] * x[2], v = (double)x[2] * y[0] - (double)y[2] * x[0];
    const double w = (double)x[0] * y[1] - (double)y[0] * x[1];
    if ((((u < 0) | (v < 0) | (w < 0)) & ((u > 0) | (v > 0) | (w > 0))) || u + v + w == 0)
        return;
    const Wide z = wide3_dot(from, wide3_splat(shear->rows.z));
    const float distance = (float)((u * z[0] + v * z[1] + w * z[2]) / (u + v + w)) + 0.0f;
    if (distance < 0 || distance > *listener->reach)
        return;
    const Vec3 normal = triangle_normal(triangle);
    const bool from_behind = (u + v + w > 0) == (shear->rows.z.x + shear->rows.z.y + shear->rows.z.z > 0);
    if (!(from_behind && one_sided))
        listener->hit(listener->context, distance, from_behind ? vec_negate(normal) : normal, triangle->index);
}
