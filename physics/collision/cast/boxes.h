// Closed forms for balls and boxes, which most fast bodies and most queries are.
#pragma once

#include "physics/collision/contact/gjk.h"

ALWAYS_INLINE bool is_ball_or_box(const Convex *piece)
{
    return piece->kind == CONVEX_POINT || (piece->kind == CONVEX_HULL && piece->geometry->traits & SHAPE_FILLS_CORE);
}

// As convex_separation(), with no point. Where two boxes are apart, the gap may be less than their distance.
Separation balls_or_boxes_separation(const Convex *a, const Convex *b);

// As convex_separation(). False if there is no closed form for the other piece.
bool ball_separation(const Convex *ball, const Convex *other, Separation *apart);

// As convex_extent(), without a call for these two.
ALWAYS_INLINE float quick_extent(const Convex *piece, Vec3 direction)
{
    if (!is_ball_or_box(piece))
        return convex_extent(piece, direction);
    const float center = vec_dot(piece->position, direction);
    if (piece->kind == CONVEX_POINT)
        return center + piece->rounding;
    return center + vec_dot(vec_abs(mat_apply_transposed(piece->axes, direction)), piece->geometry->core.upper);
}

ALWAYS_INLINE float quick_gap(const Convex *a, const Convex *b, Vec3 direction)
{
    return -quick_extent(b, vec_negate(direction)) - quick_extent(a, direction);
}
