// The part of a search for pairs of pieces that deals with meshes and height fields.
#pragma once

#include "physics/collision/contact/pieces.h"
#include "physics/shapes/plane.h"

// The part of `frame`'s own bounds that `geometry` can come within `margin` of. `pose` is in the axes of `frame`.
static inline Bounds bounds_in(const Geometry *frame, const Geometry *geometry, Transform pose, float margin)
{
    if (geometry->core.lower.y <= -PLANE_REACH / 2)
        return bounds_grow(frame->core, frame->rounding); // turning a box that large would round away its top
    const Bounds box = bounds_grow(bounds_transform(geometry->core, pose), geometry->rounding + margin);
    if (!geometry_is_convex(geometry))
        return box;
    const Bounds ball =
        bounds_around(transform_point(pose, geometry->unit_mass.center), vec_splat(geometry->outer_radius + margin));
    return bounds_intersection(box, ball);
}

static inline void lower_clearance(const PieceSearch *search, float distance)
{
    *search->clearance = min_float(*search->clearance, distance);
}

static inline Piece whole_piece(const Member *member)
{
    return (Piece){convex_with_axes(member->geometry, &member->axes, member->pose.position), member, NULL};
}

// The same in place. Copying a piece that was just built stalls on each store that it has to wait for.
ALWAYS_INLINE void set_whole_piece(Piece *piece, const Member *member)
{
    const Convex convex = convex_with_axes(member->geometry, &member->axes, member->pose.position);
    piece->convex.kind = convex.kind;
    piece->convex.rounding = convex.rounding;
    piece->convex.geometry = member->geometry;
    piece->convex.axes = member->axes;
    piece->convex.position = member->pose.position;
    piece->member = member;
    piece->triangle = NULL;
}

Piece triangle_piece(const Member *member, const Triangle *triangle);

// Visits the triangles of `surface` that may be near `other`, which is of any kind but a compound.
bool surface_pairs_visit(const PieceSearch *search, const Member *surface, const Member *other, bool surface_is_a);
