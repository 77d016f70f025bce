#include "physics/shapes/round/revolution.h"

#define PRECISE_PI 3.14159265358979323846

Round *round_create(Heap *heap, GeometryKind kind, float half_height, float bottom_radius, float top_radius)
{
    Round *round = block_create(heap, kind, sizeof *round);
    if (round) {
        round->half_height = half_height;
        round->bottom_radius = bottom_radius;
        round->top_radius = top_radius;
    }
    return round;
}

// Every integrand is a polynomial of degree four at most, for which Gauss's three-point rule is exact.
void profile_add(Profile *profile, Slice slice)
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

Slice ball_slice(double center, double radius, double low, double high)
{
    return (Slice){low, high, center, radius * radius, 0, -1};
}

Slice cone_slice(double low, double low_radius, double high, double high_radius)
{
    const double slope = (high_radius - low_radius) / (high - low);
    return (Slice){low, high, low, low_radius * low_radius, 2 * low_radius * slope, slope * slope};
}

MassData profile_mass(const Profile *profile, bool tapered)
{
    const double center = tapered ? profile->first / profile->volume : 0;
    const float across = (float)(profile->polar / 2 + profile->second - profile->volume * center * center);
    return (MassData){
        (float)profile->volume, {0, (float)center, 0}, {across, (float)profile->polar, across}, QUAT_IDENTITY};
}

void weigh_ball(Geometry *geometry, float center, float radius)
{
    const double r = radius, volume = 4 * PRECISE_PI / 3 * r * r * r;
    geometry->unit_mass =
        (MassData){(float)volume, {0, center, 0}, vec_splat((float)(0.4 * volume * r * r)), QUAT_IDENTITY};
    geometry->outer_radius = geometry->inner_radius = radius;
}

float balls_extent(const Geometry *geometry, Feature feature, Vec3 direction)
{
    (void)feature;
    return round_extent(as_round(geometry), direction.y, 1);
}

void round_summarize(const Geometry *geometry, ShapeSummary *summary)
{
    const Round *round = as_round(geometry);
    summary->half_height = round->half_height;
    summary->bottom_radius = round->bottom_radius;
    summary->top_radius = round->top_radius;
    summary->bounds.upper.y = geometry_feature_extent(geometry, (Feature){NONE, NONE}, (Vec3){0, 1, 0});
    summary->bounds.lower.y = -geometry_feature_extent(geometry, (Feature){NONE, NONE}, (Vec3){0, -1, 0});
}

void round_write(const Geometry *geometry, Writer *writer)
{
    const Round *round = as_round(geometry);
    write_floats(writer, (const float[]){round->half_height, round->bottom_radius, round->top_radius}, 3);
}
