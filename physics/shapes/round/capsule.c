// The capsule: the hull of two balls, which may differ in size.
#include "physics/base/precise.h"
#include "physics/shapes/round/revolution.h"

// The side touches both balls along circles that lie toward the smaller one.
static void weigh_capsule(Round *capsule)
{
    const double h = capsule->half_height, bottom = capsule->bottom_radius, top = capsule->top_radius;
    const double sine = (bottom - top) / (2 * h), cosine = sqrt(1 - sine * sine);
    const double low = -h + bottom * sine, high = h + top * sine;
    Profile profile = {0};
    profile_add(&profile, ball_slice(-h, bottom, -h - bottom, low));
    if (high > low)
        profile_add(&profile, cone_slice(low, bottom * cosine, high, top * cosine));
    profile_add(&profile, ball_slice(h, top, high, h + top));

    Geometry *geometry = &capsule->geometry;
    geometry->unit_mass = profile_mass(&profile, round_is_tapered(capsule));
    const double center = geometry->unit_mass.center.y;
    geometry->outer_radius = (float)max_double(center + h + bottom, h - center + top);
    geometry->inner_radius = (float)(bottom - sine * (center + h));
}

Geometry *capsule_create(Heap *heap, float half_height, float bottom_radius, float top_radius)
{
    Round *capsule = round_create(heap, GEOMETRY_CAPSULE, half_height, bottom_radius, top_radius);
    if (!capsule)
        return NULL;
    Geometry *geometry = &capsule->geometry;
    if (round_is_tapered(capsule))
        geometry->form = CONVEX_TAPERED;
    geometry->core = bounds_around(vec_splat(0), (Vec3){0, half_height, 0});
    geometry->rounding = max_float(bottom_radius, top_radius);
    if (fabs((double)bottom_radius - top_radius) < 2.0 * half_height)
        weigh_capsule(capsule);
    else
        weigh_ball(geometry, bottom_radius > top_radius ? -half_height : half_height, geometry->rounding);
    return geometry;
}

// A capsule is two balls, and the frustum that touches both.
static float enter_capsule(const Geometry *geometry, const Ray *ray, Vec3 *normal)
{
    const Round *capsule = as_round(geometry);
    const float h = capsule->half_height, bottom = capsule->bottom_radius, top = capsule->top_radius;
    Vec3 other = {0, 0, 0};
    float first = ray_enter_ball(ray, -h, bottom, normal), next = ray_enter_ball(ray, h, top, &other);
    if (next < first) {
        first = next;
        *normal = other;
    }
    if (fabsf(bottom - top) >= 2 * h)
        return first;
    const double sine = (bottom - top) / (2 * h), cosine = sqrt(1 - sine * sine);
    next = ray_enter_frustum(ray, (Frustum){-h + bottom * sine, h + top * sine, bottom * cosine, top * cosine}, &other);
    if (next < first)
        *normal = other;
    return min_float(next, first);
}

static Vec3 capsule_support(const Geometry *geometry, Vec3 direction)
{
    const Round *round = as_round(geometry);
    return farther_end(round, direction, vec_normalize_or(direction, vec_splat(0)), round_least_radius(round));
}

const ShapeType capsule_type = {.traits = SHAPE_CONVEX,
                                .form = CONVEX_SEGMENT,
                                .extent = balls_extent,
                                .tessellate = balls_tessellate,
                                .ray_entry = enter_capsule,
                                .support = capsule_support,
                                .draw_outline = balls_draw_outline,
                                .summarize = round_summarize,
                                .write = round_write};
