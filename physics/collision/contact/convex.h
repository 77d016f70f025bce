// One convex piece, placed in the frame of a test: a core, and everything within `rounding` of it.
#pragma once

#include "physics/shapes/round.h"

typedef struct Convex {
    ConvexKind kind;
    float rounding;           // m
    const Geometry *geometry; // null for a triangle or a bare point
    union {
        struct {
            Mat3 axes;
            Vec3 position;
        };
        struct { // of a triangle
            Vec3 corners[3];
            Vec3 normal; // unit, toward the front
        };
    };
} Convex;

// Whether two unit vectors are equal but for rounding.
ALWAYS_INLINE bool same_direction(Vec3 a, Vec3 b)
{
    return vec_length_squared(vec_sub(a, b)) < 1e-9f;
}

// For a convex geometry or a plane.
ALWAYS_INLINE Convex convex_with_axes(const Geometry *geometry, const Mat3 *axes, Vec3 position)
{
    const ConvexKind kind = geometry->form;
    const float rounding = kind == CONVEX_TAPERED ? round_least_radius(as_round(geometry)) : geometry->rounding;
    return (Convex){kind, rounding, geometry, {{*axes, position}}};
}

ALWAYS_INLINE Convex convex_of(const Geometry *geometry, Transform pose)
{
    const Mat3 axes = quat_to_matrix(pose.rotation);
    return convex_with_axes(geometry, &axes, pose.position);
}

Convex convex_of_ball(Vec3 center, float radius);

// These two are not for triangles.
ALWAYS_INLINE Vec3 convex_place(const Convex *convex, Vec3 local)
{
    return vec_add(convex->position, mat_apply(convex->axes, local));
}

ALWAYS_INLINE Vec3 convex_localize(const Convex *convex, Vec3 point)
{
    return mat_apply_transposed(convex->axes, vec_sub(point, convex->position));
}

// One piece's axes and origin in those of another.
typedef struct Placement {
    Mat3 axes;
    Vec3 position;
} Placement;

ALWAYS_INLINE Placement placement_in(const Convex *frame, const Convex *placed)
{
    return (Placement){{mat_apply_transposed(frame->axes, placed->axes.x),
                        mat_apply_transposed(frame->axes, placed->axes.y),
                        mat_apply_transposed(frame->axes, placed->axes.z)},
                       convex_localize(frame, placed->position)};
}

// The point of the core that lies farthest along a direction of any length.
Vec3 convex_support(const Convex *convex, Vec3 direction);

// The largest dot product of a unit direction with a point of the piece, rounding included.
float convex_extent(const Convex *convex, Vec3 direction);

// How far B lies beyond A along a unit direction.
ALWAYS_INLINE float gap_along(const Convex *a, const Convex *b, Vec3 direction)
{
    return -convex_extent(b, vec_negate(direction)) - convex_extent(a, direction);
}

// A point inside.
Vec3 convex_center(const Convex *convex);

// m: a radius for tolerances to scale with. That of a long or flat piece is nearer to its thickness than its length.
ALWAYS_INLINE float convex_size(const Convex *convex)
{
    if (convex->kind == CONVEX_PLANE)
        return HUGE_FLOAT;
    if (convex->kind == CONVEX_TRIANGLE) {
        const Vec3 *c = convex->corners;
        return 0.5f *
               sqrtf(max_float(vec_length_squared(vec_sub(c[1], c[0])), vec_length_squared(vec_sub(c[2], c[0]))));
    }
    if (!convex->geometry)
        return convex->rounding;
    return min_float(convex->geometry->outer_radius, 3 * convex->geometry->inner_radius);
}
