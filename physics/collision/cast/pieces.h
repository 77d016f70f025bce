// Any geometry as the convex pieces that a probe reaches: itself, its parts or its triangles.
#pragma once

#include "physics/collision/collide.h"
#include "physics/collision/contact/gjk.h"
#include "physics/shapes/probe.h"

typedef struct Piece {
    Convex convex; // in the frame of the collider's pose
    Feature feature;
    const Filter *filter;
    bool sensor, one_sided;
} Piece;

typedef void PieceVisitor(void *context, const Piece *piece);

// Visits at least the pieces within `*reach` of a probe in the frame of the collider's pose, in a fixed order. The
// visitor may lower `*reach`; below zero, that ends the walk.
void pieces_visit(const Collider *collider, const Probe *probe, const float *reach, PieceVisitor *visit, void *context);

ALWAYS_INLINE Bounds collider_bounds(const Collider *collider)
{
    return bounds_grow(bounds_transform(collider->geometry->core, collider->pose), collider->geometry->rounding);
}

Bounds convex_bounds(const Convex *convex);

// Whether a one-sided piece lets something with its centre at `point` pass.
ALWAYS_INLINE bool piece_faces_away(const Piece *piece, Vec3 point)
{
    return piece->one_sided && vec_dot(piece->convex.normal, vec_sub(point, piece->convex.corners[0])) < 0;
}
