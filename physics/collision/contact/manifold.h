// The second half of a contact: the points at which two convex pieces meet, seen along an axis.
#pragma once

#include "physics/collision/collide.h"
#include "physics/collision/contact/axis.h"

// An id below ID_OF_A is a corner of B, and so holds whichever piece of A it touches.
#define ID_OF_A 0x100U
#define ID_CROSSING 0x200U
#define ID_SPARE 0x80000000U // marks a point that only fills a free place; not part of the id that callers see

typedef struct Spot {
    Vec3 point; // on B
    float gap;
    uint32_t id;
} Spot;

#define MAX_SPOTS 100

// Sets the normal and the points of the patch, and returns the least of their gaps; HUGE_FLOAT if there is none.
float clip_pieces(const Convex *a, const Convex *b, const Axis *axis, Patch *patch);

// The same for an axis that is the pair's best: pieces that overlap always get a point.
float touch_pieces(const Convex *a, const Convex *b, const Axis *axis, Patch *patch);

// Sets the patch's points to the deepest spot and the three that span the most with it, in order around its normal.
// `size` is that of the smaller piece.
void choose_spots(const Spot *spots, uint32_t count, float size, Patch *patch);

ALWAYS_INLINE void append_spot(Patch *patch, Spot spot)
{
    patch->points[patch->count] = spot.point;
    patch->separations[patch->count] = spot.gap;
    patch->ids[patch->count++] = spot.id;
}
