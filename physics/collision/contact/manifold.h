// The second half of a contact: the points at which two convex pieces meet, seen along an axis.
#pragma once

#include "physics/collision/collide.h"
#include "physics/collision/contact/axis.h"
#include "physics/collision/spot.h"

#define MAX_SPOTS 100

// Sets the normal and the points of the patch, and returns the least of their gaps; HUGE_FLOAT if there is none.
float clip_pieces(const Convex *a, const Convex *b, const Axis *axis, Patch *patch);

// The same for an axis that is the pair's best: pieces that overlap always get a point.
float touch_pieces(const Convex *a, const Convex *b, const Axis *axis, Patch *patch);

// Sets the patch's points to the deepest spot and the three that span the most with it, in order around its normal.
// `size` is that of the smaller piece, and `tilt` the most (rad) by which they may be about to turn onto far spots.
void choose_spots(const Spot *spots, uint32_t count, float size, float tilt, Patch *patch);

ALWAYS_INLINE void append_spot(Patch *patch, Spot spot)
{
    patch->points[patch->count] = spot.point;
    patch->separations[patch->count] = spot.gap;
    patch->ids[patch->count++] = spot.id;
}

ALWAYS_INLINE void clear_spare_marks(Patch *patches, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < patches[i].count; k++)
            patches[i].ids[k] &= ~ID_SPARE;
}
