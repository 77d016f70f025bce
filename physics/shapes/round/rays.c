// Closed forms for where a ray enters a ball or a frustum.
#include "physics/base/precise.h"
#include "physics/shapes/round/revolution.h"

float ray_enter_ball(const Ray *ray, float center_y, float radius, Vec3 *normal)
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

float ray_enter_frustum(const Ray *ray, Frustum solid, Vec3 *normal)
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
