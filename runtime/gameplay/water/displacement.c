// Spheres by formula, and the other shapes by their triangles. What lies under water of each triangle stands for the
// upright prism between it and the surface, which counts for a triangle that faces down and against one that faces up.
#include "runtime/gameplay/water/displacement.h"

#include "physics/shapes/compound.h"
#include "physics/shapes/shape_type.h"

#define MAX_TRIANGLES 640 // enough for any convex shape; a larger mesh floats as its bounding box does

static void add_scaled(Displacement *sum, const Displacement *more, float s)
{
    *sum = (Displacement){sum->volume + s * more->volume, vec_add_scaled(sum->moment, more->moment, s),
                          sum->area + s * more->area,     sum->x + s * more->x,
                          sum->z + s * more->z,           sum->xx + s * more->xx,
                          sum->xz + s * more->xz,         sum->zz + s * more->zz};
}

// m^2 of a triangle's shadow on the surface; positive if it faces down.
static float shadow_of(Vec3 a, Vec3 b, Vec3 c)
{
    return -0.5f * vec_cross(vec_sub(b, a), vec_sub(c, a)).y;
}

// Over a triangle, the mean of the product of two linear functions is a twelfth of the product of their sums at the
// corners plus the sum of their products there.
static void add_prism(Displacement *under, Vec3 a, Vec3 b, Vec3 c)
{
    const Vec3 sum = vec_add(vec_add(a, b), c);
    const Vec3 by_y = vec_add(vec_add_scaled(vec_scale(a, a.y), b, b.y), vec_add_scaled(vec_scale(c, c.y), sum, sum.y));
    const Displacement twelfths = {.volume = -4 * sum.y,
                                   .moment = {-by_y.x, -0.5f * by_y.y, -by_y.z},
                                   .area = 12,
                                   .x = 4 * sum.x,
                                   .z = 4 * sum.z,
                                   .xx = a.x * a.x + b.x * b.x + c.x * c.x + sum.x * sum.x,
                                   .xz = a.x * a.z + b.x * b.z + c.x * c.z + sum.x * sum.z,
                                   .zz = a.z * a.z + b.z * b.z + c.z * c.z + sum.z * sum.z};
    add_scaled(under, &twelfths, shadow_of(a, b, c) / 12);
}

static void add_triangle(Displacement *under, const Vec3 corners[3])
{
    Vec3 kept[4];
    int count = 0;
    for (int i = 0; i < 3; i++) {
        const Vec3 from = corners[i], to = corners[(i + 1) % 3];
        if (from.y < 0)
            kept[count++] = from;
        if ((from.y < 0) != (to.y < 0)) {
            kept[count] = vec_add_scaled(from, vec_sub(to, from), from.y / (from.y - to.y));
            kept[count++].y = 0;
        }
    }
    for (int i = 2; i < count; i++)
        add_prism(under, kept[0], kept[i - 1], kept[i]);
}

static uint32_t box_corners(Bounds box, Vec3 corners[36])
{
    static const uint8_t order[36] = {1, 3, 7, 1, 7, 5, 0, 4, 6, 0, 6, 2, 2, 6, 7, 2, 7, 3,
                                      0, 1, 5, 0, 5, 4, 4, 5, 7, 4, 7, 6, 0, 2, 3, 0, 3, 1};
    for (int i = 0; i < 36; i++)
        corners[i] = (Vec3){order[i] & 1 ? box.upper.x : box.lower.x, order[i] & 2 ? box.upper.y : box.lower.y,
                            order[i] & 4 ? box.upper.z : box.lower.z};
    return 36;
}

static Displacement of_whole(const MassData *unit_mass, Transform pose)
{
    return (Displacement){.volume = unit_mass->mass,
                          .moment = vec_scale(transform_point(pose, unit_mass->center), unit_mass->mass)};
}

static void copy_triangle(void *context, const Vec3 corners[3])
{
    Vec3 **next = context;
    for (int i = 0; i < 3; i++)
        *(*next)++ = corners[i];
}

// Triangles fall short of a round shape, so the share that they give is taken of the true volume.
static Displacement of_triangles(const Geometry *geometry, Bounds box, Transform pose)
{
    Vec3 corners[3 * MAX_TRIANGLES], *end = corners;
    if (tessellation_size(geometry) > MAX_TRIANGLES)
        end += box_corners(box, corners);
    else
        tessellate(geometry, copy_triangle, &end);
    const uint32_t count = (uint32_t)(end - corners);
    const Mat3 axes = quat_to_matrix(pose.rotation);
    const Vec3 center = geometry->unit_mass.center;
    Displacement under = {0}, scaled = {0};
    float whole = 0;
    for (uint32_t i = 0; i < count; i += 3) {
        Vec3 own[3], placed[3];
        for (uint32_t k = 0; k < 3; k++) {
            own[k] = vec_sub(corners[i + k], center);
            placed[k] = vec_add(pose.position, mat_apply(axes, corners[i + k]));
        }
        whole += vec_dot(own[0], vec_cross(own[1], own[2])) / 6;
        add_triangle(&under, placed);
    }
    if (under.volume * whole <= 0)
        return scaled;
    if (under.volume / whole >= 1)
        return of_whole(&geometry->unit_mass, pose);
    add_scaled(&scaled, &under, geometry->unit_mass.mass / whole);
    return scaled;
}

static Displacement of_sphere(float radius, Vec3 center)
{
    const float depth = clamp_float(radius - center.y, 0, 2 * radius), cut = depth * (2 * radius - depth); // radius^2
    const float volume = PI * square(depth) * (radius - depth / 3), area = PI * cut, own = 0.25f * area * cut;
    return (Displacement){.volume = volume,
                          .moment = vec_sub(vec_scale(center, volume), (Vec3){0, own, 0}),
                          .area = area,
                          .x = area * center.x,
                          .z = area * center.z,
                          .xx = own + area * square(center.x),
                          .xz = area * center.x * center.z,
                          .zz = own + area * square(center.z)};
}

typedef struct Immersion {
    Transform pose;
    Displacement sum;
} Immersion;

static bool add_part(void *context, const Part *part, uint32_t index)
{
    (void)index;
    Immersion *immersion = context;
    if (part->sensor)
        return true;
    const Displacement under = displacement_of(part->geometry, transform_mul(immersion->pose, part->pose));
    add_scaled(&immersion->sum, &under, 1);
    return true;
}

Displacement displacement_of(const Geometry *geometry, Transform pose)
{
    const ShapeSummary summary = geometry_summary(geometry);
    const Bounds box = bounds_transform(summary.bounds, pose);
    if (box.lower.y >= 0)
        return (Displacement){0};
    if (box.upper.y <= 0 && !(geometry->traits & SHAPE_EDITED))
        return of_whole(&geometry->unit_mass, pose);
    if (geometry->kind == GEOMETRY_SPHERE)
        return of_sphere(summary.bottom_radius, pose.position);
    if (!geometry_has_parts(geometry))
        return of_triangles(geometry, summary.bounds, pose);
    Immersion immersion = {.pose = pose};
    parts_visit_all(as_compound(geometry), add_part, &immersion);
    return immersion.sum;
}
