// Closed forms for where a ray enters each solid.
#include "physics/collision/cast/ray_convex.h"

#include "physics/base/precise.h"
#include "physics/collision/contact/quads.h"
#include "physics/shapes/round.h"

static float enter_ball(const Ray *ray, float center_y, float radius, Vec3 *normal)
{
    const Vec3 from = {ray->origin.x, ray->origin.y - center_y, ray->origin.z};
    if (vec_length_squared(from) < square(radius))
        return RAY_INSIDE;
    // Measured from the point of nearest approach, which loses no digits to a distant origin.
    const float along = -vec_dot(from, ray->direction);
    const Vec3 nearest = vec_add_scaled(from, ray->direction, along);
    const float chord_squared = square(radius) - vec_length_squared(nearest);
    if (along <= 0 || chord_squared < 0 || radius == 0)
        return RAY_MISSES;
    const float half_chord = sqrtf(chord_squared);
    *normal = vec_scale(vec_add_scaled(nearest, ray->direction, -half_chord), 1 / radius);
    return max_float(along - half_chord, 0);
}

// The solid between two discs on the Y axis.
typedef struct Frustum {
    double bottom, top, bottom_radius, top_radius;
} Frustum;

static float enter_frustum(const Ray *ray, Frustum solid, Vec3 *normal)
{
    const Precise origin = precise(ray->origin), d = precise(ray->direction);
    double enter = -1, leave = HUGE_FLOAT;
    if (d.y != 0) {
        const double pace = 1 / d.y, low = (solid.bottom - origin.y) * pace, high = (solid.top - origin.y) * pace;
        enter = min_double(low, high);
        leave = max_double(low, high);
    }
    if (leave <= 0 || (d.y == 0 && (origin.y < solid.bottom || origin.y > solid.top)))
        return RAY_MISSES;

    // From where it is first between the discs' planes, x^2 + z^2 - radius^2 is a t^2 + 2 b t + c.
    const double start = max_double(enter, 0);
    const double slope = (solid.top_radius - solid.bottom_radius) / (solid.top - solid.bottom);
    const Precise p = precise_add(origin, precise_scale(d, start));
    const double radius = solid.bottom_radius + slope * (p.y - solid.bottom), widening = slope * d.y;
    const double a = d.x * d.x + d.z * d.z - widening * widening, b = p.x * d.x + p.z * d.z - radius * widening;
    const double c = p.x * p.x + p.z * p.z - radius * radius;
    if (c <= 0 && enter >= 0) {
        *normal = (Vec3){0, d.y > 0 ? -1.0f : 1.0f, 0};
        return (float)start;
    }
    if (c < 0)
        return RAY_INSIDE;
    const double discriminant = b * b - a * c, divisor = discriminant < 0 ? 0 : sqrt(discriminant) - b;
    if (divisor <= 0 || c > (leave - start) * divisor)
        return RAY_MISSES;
    const double t = c / divisor;
    const Precise out = precise_normalize((Precise){p.x + t * d.x, 0, p.z + t * d.z});
    *normal = position_round(precise_normalize((Precise){out.x, -slope, out.z}));
    return (float)(start + t);
}

// A capsule is two balls, and the frustum that touches both.
static float enter_capsule(const Round *capsule, const Ray *ray, Vec3 *normal)
{
    const float h = capsule->half_height, bottom = capsule->bottom_radius, top = capsule->top_radius;
    Vec3 other = {0, 0, 0};
    float first = enter_ball(ray, -h, bottom, normal), next = enter_ball(ray, h, top, &other);
    if (next < first) {
        first = next;
        *normal = other;
    }
    if (fabsf(bottom - top) >= 2 * h)
        return first;
    const double sine = (bottom - top) / (2 * h), cosine = sqrt(1 - sine * sine);
    next = enter_frustum(ray, (Frustum){-h + bottom * sine, h + top * sine, bottom * cosine, top * cosine}, &other);
    if (next < first)
        *normal = other;
    return min_float(next, first);
}

static float enter_hull(const Hull *hull, const Ray *ray, Vec3 *normal)
{
    const Wide3 origin = wide3_splat(ray->origin), direction = wide3_splat(ray->direction);
    const Wide never = wide_splat(-HUGE_FLOAT);
    Leader last_entry = leader_none();
    Wide first_exit = never; // negated
    Mask outside = wide_splat_int(0);
    for (uint32_t quad = 0; 4 * quad < hull->face_count; quad++) {
        const Wide3 normals = plane_normals(&hull->plane_quads[quad]);
        const Wide height = wide3_dot(normals, origin) - hull->plane_quads[quad].offset;
        const Wide rise = wide3_dot(normals, direction), back = height / rise;
        outside |= wide_positive(height) & (rise >= 0.0f);
        leader_offer(&last_entry, wide_select(rise < 0.0f, -back, never), quad);
        first_exit = wide_max(first_exit, wide_select(wide_positive(rise), back, never));
    }
    const Winner entry = leader_winner(last_entry);
    const float leave = -largest_everywhere(first_exit)[0];
    if (mask_lanes(outside) || entry.score > leave || leave <= 0)
        return RAY_MISSES;
    *normal = hull->faces[entry.index].normal;
    return entry.score < 0 ? RAY_INSIDE : entry.score + 0.0f;
}

static float enter_plane(const Ray *ray, Vec3 *normal)
{
    *normal = (Vec3){0, 1, 0};
    return ray->origin.y < 0 ? RAY_INSIDE : ray->direction.y < 0 ? ray->origin.y / -ray->direction.y : RAY_MISSES;
}

float ray_enters_convex(const Geometry *geometry, const Ray *ray, Vec3 *normal)
{
    const Round *round = as_round(geometry);
    switch (geometry->kind) {
    case GEOMETRY_SPHERE:
        return enter_ball(ray, 0, geometry->rounding, normal);
    case GEOMETRY_CAPSULE:
        return enter_capsule(round, ray, normal);
    case GEOMETRY_CYLINDER:
        return enter_frustum(
            ray, (Frustum){-round->half_height, round->half_height, round->bottom_radius, round->top_radius}, normal);
    case GEOMETRY_PLANE:
        return enter_plane(ray, normal);
    default:
        return enter_hull(as_hull(geometry), ray, normal);
    }
}
