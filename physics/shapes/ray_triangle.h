// Rays against triangles, as by Woop, Benthin and Wald (2013): each vertex is sheared into the ray's frame on its own,
// and the signs of the edge functions are exact, so no ray slips between two neighbours.
#pragma once

#include "physics/shapes/quads.h"
#include "physics/shapes/triangles.h"

// Takes points to where the ray runs from the origin along +Z at unit speed.
typedef struct Shear {
    Wide3 x, y, origin;
    Vec3 z;
} Shear;

static inline Shear shear_of(const Ray *ray)
{
    const Vec3 d = ray->direction, size = vec_abs(d);
    const Mat3 rows = size.x > size.y && size.x > size.z
                          ? (Mat3){{-d.y / d.x, 1, 0}, {-d.z / d.x, 0, 1}, {1 / d.x, 0, 0}}
                      : size.z > size.y ? (Mat3){{1, 0, -d.x / d.z}, {0, 1, -d.y / d.z}, {0, 0, 1 / d.z}}
                                        : (Mat3){{0, -d.z / d.y, 1}, {1, -d.x / d.y, 0}, {0, 1 / d.y, 0}};
    return (Shear){wide3_splat(rows.x), wide3_splat(rows.y), wide3_splat(ray->origin), rows.z};
}

// One corner of each of four triangles.
typedef struct ShearedCorner {
    Wide3 at;
    Wide x, y;
} ShearedCorner;

ALWAYS_INLINE ShearedCorner shear_corner(const Shear *shear, Wide3 corner)
{
    const Wide3 from = wide3_sub(corner, shear->origin);
    return (ShearedCorner){corner, wide3_dot(from, shear->x), wide3_dot(from, shear->y)};
}

// The lanes that the ray's line may cross. Rounding can make an edge function zero, but cannot change its sign.
ALWAYS_INLINE uint32_t ray_may_cross(const ShearedCorner *a, const ShearedCorner *b, const ShearedCorner *c)
{
    const Wide u = b->x * c->y - b->y * c->x, v = c->x * a->y - c->y * a->x, w = a->x * b->y - a->y * b->x;
    return mask_lanes((wide_min(wide_min(u, v), w) >= 0.0f) | (wide_max(wide_max(u, v), w) <= 0.0f));
}

// The exact test of one lane, which tells the listener of a hit.
ALWAYS_INLINE void ray_test_lane(const Shear *shear, const ShearedCorner *const corners[3], int lane, uint32_t index,
                                 bool one_sided, const RayListener *listener)
{
    // A product of two floats is exact as a double.
    const double x[3] = {corners[0]->x[lane], corners[1]->x[lane], corners[2]->x[lane]};
    const double y[3] = {corners[0]->y[lane], corners[1]->y[lane], corners[2]->y[lane]};
    const double u = x[1] * y[2] - y[1] * x[2], v = x[2] * y[0] - y[2] * x[0], w = x[0] * y[1] - y[0] * x[1];
    if ((((u < 0) | (v < 0) | (w < 0)) & ((u > 0) | (v > 0) | (w > 0))) || u + v + w == 0)
        return;
    Triangle triangle;
    float z[3];
    UNROLLED for (int i = 0; i < 3; i++)
    {
        triangle.corners[i] = wide3_lane(&corners[i]->at, lane);
        z[i] = vec_dot(vec_sub(triangle.corners[i], wide3_lane(&shear->origin, 0)), shear->z);
    }
    const float distance = (float)((u * z[0] + v * z[1] + w * z[2]) / (u + v + w)) + 0.0f;
    if (distance < 0 || distance > *listener->reach)
        return;
    const Vec3 normal = triangle_normal(&triangle);
    const bool from_behind = (u + v + w > 0) == (shear->z.x + shear->z.y + shear->z.z > 0);
    if (!(from_behind && one_sided))
        listener->hit(listener->context, distance, from_behind ? vec_negate(normal) : normal, index);
}
