// Any geometry as the convex pieces that a probe reaches: itself, its parts or its triangles.
#pragma once

#include "physics/collision/contact/gjk.h"
#include "physics/collision/impact.h"
#include "physics/shapes/triangles.h"

typedef struct Piece {
    Convex convex; // in the frame of the collider's pose
    Feature feature;
    const Filter *filter;
    bool sensor, one_sided;
} Piece;

typedef void PieceVisitor(void *context, const Piece *piece);

// A probe in the frame of the collider's pose. If `core` is not null, all that the probe stands for is within `slack`
// of that piece, which is no triangle, and fewer triangles are visited.
typedef struct Traveller {
    Probe probe;
    const Convex *core;
    float slack; // m

    // If the core is on a sweep, triangles that cannot stop it at this depth (m) may be passed over too.
    const Sweep *sweep;
    float depth;
} Traveller;

// Visits at least the pieces within `*reach` of the traveller, in a fixed order. The
// visitor may lower `*reach`; below zero, that ends the walk.
void pieces_visit(const Collider *collider, const Traveller *traveller, const float *reach, PieceVisitor *visit,
                  void *context);

ALWAYS_INLINE Bounds collider_bounds(const Collider *collider)
{
    return bounds_grow(bounds_transform(collider->geometry->core, collider->pose), collider->geometry->rounding);
}

ALWAYS_INLINE Convex convex_of_triangle_at(const Triangle *triangle, Mat3 axes, Vec3 position)
{
    Convex convex = {.kind = CONVEX_TRIANGLE, .normal = mat_apply(axes, triangle_normal(triangle))};
    for (int i = 0; i < 3; i++)
        convex.corners[i] = vec_add(position, mat_apply(axes, triangle->corners[i]));
    return convex;
}

Bounds convex_bounds(const Convex *convex);

// Whether a one-sided piece lets something with its centre at `point` pass.
ALWAYS_INLINE bool piece_faces_away(const Piece *piece, Vec3 point)
{
    return piece->one_sided && vec_dot(piece->convex.normal, vec_sub(point, piece->convex.corners[0])) < 0;
}
