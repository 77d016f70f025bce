#include "physics/shapes/round.h"

#include "physics/base/precise.h"
#include "physics/shapes/block.h"

#define PRECISE_PI 3.14159265358979323846

// Integrals along the axis of a solid of revolution whose radius is r(y).
typedef struct Profile {
    double volume, first, second; // of the section's area times 1, y and y^2
    double polar;                 // the moment of inertia about the axis
} Profile;

// The slice from `low` to `high`, in which r^2 = constant + linear * (y - pivot) + quadratic * (y - pivot)^2.
typedef struct Slice {
    double low, high, pivot;
    double constant, linear, quadratic;
} Slice;

// Every integrand is a polynomial of degree four at most, for which Gauss's three-point rule is exact.
static void add_slice(Profile *profile, Slice slice)
{
    const double middle = (slice.low + slice.high) / 2, half = (slice.high - slice.low) / 2;
    for (int node = -1; node <= 1; node++) {
        const double y = middle + node * half * sqrt(0.6), u = y - slice.pivot;
        const double radius_squared = slice.constant + u * (slice.linear + u * slice.quadratic);
        const double volume = PRECISE_PI * radius_squared * half * (node ? 5 : 8) / 9;
        profile->volume += volume;
        profile->first += volume * y;
        profile->second += volume * y * y;
        profile->polar += volume * radius_squared / 2;
    }
}

static Slice ball_slice(double center, double radius, double low, double high)
{
    return (Slice){low, high, center, radius * radius, 0, -1};
}

static Slice cone_slice(double low, double low_radius, double high, double high_radius)
{
    const double slope = (high_radius - low_radius) / (high - low);
    return (Slice){low, high, low, low_radius * low_radius, 2 * low_radius * slope, slope * slope};
}

static MassData profile_mass(const Profile *profile, bool tapered)
{
    const double center = tapered ? profile->first / profile->volume : 0;
    const float across = (float)(profile->polar / 2 + profile->second - profile->volume * center * center);
    return (MassData){
        (float)profile->volume, {0, (float)center, 0}, {across, (float)profile->polar, across}, QUAT_IDENTITY};
}

static Round *round_create(Heap *heap, GeometryKind kind, float half_height, float bottom_radius, float top_radius)
{
    Round *round = block_create(heap, kind, sizeof *round);
    if (round) {
        round->half_height = half_height;
        round->bottom_radius = bottom_radius;
        round->top_radius = top_radius;
    }
    return round;
}

static void weigh_ball(Geometry *geometry, float center, float radius)
{
    const double r = radius, volume = 4 * PRECISE_PI / 3 * r * r * r;
    geometry->unit_mass =
        (MassData){(float)volume, {0, center, 0}, vec_splat((float)(0.4 * volume * r * r)), QUAT_IDENTITY};
    geometry->outer_radius = geometry->inner_radius = radius;
}

// The side touches both balls along circles that lie toward the smaller one.
static void weigh_capsule(Round *capsule)
{
    const double h = capsule->half_height, bottom = capsule->bottom_radius, top = capsule->top_radius;
    const double sine = (bottom - top) / (2 * h), cosine = sqrt(1 - sine * sine);
    const double low = -h + bottom * sine, high = h + top * sine;
    Profile profile = {0};
    add_slice(&profile, ball_slice(-h, bottom, -h - bottom, low));
    if (high > low)
        add_slice(&profile, cone_slice(low, bottom * cosine, high, top * cosine));
    add_slice(&profile, ball_slice(h, top, high, h + top));

    Geometry *geometry = &capsule->geometry;
    geometry->unit_mass = profile_mass(&profile, round_is_tapered(capsule));
    const double center = geometry->unit_mass.center.y;
    geometry->outer_radius = (float)max_double(center + h + bottom, h - center + top);
    geometry->inner_radius = (float)(bottom - sine * (center + h));
}

Geometry *sphere_create(Heap *heap, float radius)
{
    Round *sphere = round_create(heap, GEOMETRY_SPHERE, 0, radius, radius);
    if (!sphere)
        return NULL;
    sphere->geometry.rounding = radius;
    weigh_ball(&sphere->geometry, 0, radius);
    return &sphere->geometry;
}

Geometry *capsule_create(Heap *heap, float half_height, float bottom_radius, float top_radius)
{
    Round *capsule = round_create(heap, GEOMETRY_CAPSULE, half_height, bottom_radius, top_radius);
    if (!capsule)
        return NULL;
    Geometry *geometry = &capsule->geometry;
    geometry->core = bounds_around(vec_splat(0), (Vec3){0, half_height, 0});
    geometry->rounding = max_float(bottom_radius, top_radius);
    if (fabs((double)bottom_radius - top_radius) < 2.0 * half_height)
        weigh_capsule(capsule);
    else
        weigh_ball(geometry, bottom_radius > top_radius ? -half_height : half_height, geometry->rounding);
    return geometry;
}

Geometry *cylinder_create(Heap *heap, float half_height, float bottom_radius, float top_radius)
{
    Round *cylinder = round_create(heap, GEOMETRY_CYLINDER, half_height, bottom_radius, top_radius);
    if (!cylinder)
        return NULL;
    Geometry *geometry = &cylinder->geometry;
    const float widest = max_float(bottom_radius, top_radius);
    geometry->core = bounds_around(vec_splat(0), (Vec3){widest, half_height, widest});

    Profile profile = {0};
    add_slice(&profile, cone_slice(-half_height, bottom_radius, half_height, top_radius));
    geometry->unit_mass = profile_mass(&profile, round_is_tapered(cylinder));

    const float below = half_height + geometry->unit_mass.center.y, above = half_height - geometry->unit_mass.center.y;
    const float slope = (top_radius - bottom_radius) / (2 * half_height);
    const float to_side = (bottom_radius + slope * below) / sqrtf(1 + square(slope));
    geometry->inner_radius = min_float(min_float(below, above), to_side);
    geometry->outer_radius =
        sqrtf(max_float(square(below) + square(bottom_radius), square(above) + square(top_radius)));
    return geometry;
}
