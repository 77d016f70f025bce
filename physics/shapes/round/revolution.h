// What the solids of revolution share: their mass, rays, extents and drawing.
#pragma once

#include "physics/shapes/block.h"
#include "physics/shapes/round.h"

// Null if the heap refuses.
Round *round_create(Heap *heap, GeometryKind kind, float half_height, float bottom_radius, float top_radius);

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

Slice ball_slice(double center, double radius, double low, double high);
Slice cone_slice(double low, double low_radius, double high, double high_radius);
void profile_add(Profile *profile, Slice slice);
MassData profile_mass(const Profile *profile, bool tapered);

// Sets the mass and the radii.
void weigh_ball(Geometry *geometry, float center, float radius);

// `spread` is how much of a radius counts: all of a ball's, and of a disc's the part across the axis.
static inline float round_extent(const Round *round, float upward, float spread)
{
    const float rise = round->half_height * upward;
    return max_float(round->bottom_radius * spread - rise, round->top_radius * spread + rise);
}

// The farther of the points at the two ends' radii along `outward`, which is unit or zero.
static inline Vec3 farther_end(const Round *round, Vec3 direction, Vec3 outward, float rounding)
{
    const float widening = (round->top_radius - round->bottom_radius) * vec_dot(outward, direction);
    const bool top = 2 * round->half_height * direction.y + widening > 0;
    Vec3 point = vec_scale(outward, (top ? round->top_radius : round->bottom_radius) - rounding);
    point.y += top ? round->half_height : -round->half_height;
    return point;
}

// The solid between two discs on the Y axis.
typedef struct Frustum {
    double bottom, top, bottom_radius, top_radius;
} Frustum;

// As ShapeType.ray_entry.
float ray_enter_ball(const Ray *ray, float center_y, float radius, Vec3 *normal);
float ray_enter_frustum(const Ray *ray, Frustum solid, Vec3 *normal);

// A circle about the Y axis.
typedef struct Ring {
    float y, radius;
} Ring;

// Joins rings that are listed from the bottom up.
void tessellate_lathe(const Ring *rings, int count, TriangleSink *draw, void *context);

// Two rings, and four lines between them.
void stroke_band(const Pen *pen, float bottom_y, float bottom_radius, float top_y, float top_radius);

// Entries for the ShapeType of any Round.
void round_summarize(const Geometry *geometry, ShapeSummary *summary);
void round_write(const Geometry *geometry, Writer *writer);

// Entries for the ShapeType of a Round that is the hull of two balls.
float balls_extent(const Geometry *geometry, Feature feature, Vec3 direction);
void balls_tessellate(const Geometry *geometry, TriangleSink *draw, void *context);
void balls_draw_outline(const Geometry *geometry, const Pen *pen);
