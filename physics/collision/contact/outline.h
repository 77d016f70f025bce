// The part of a convex piece's surface that leads in some direction: a flat face, a line or a point.
#pragma once

#include "physics/collision/contact/convex.h"
#include "physics/shapes/quads.h"

#define MAX_OUTLINE 32 // a face with more corners gives an even choice of them

#define MOST_SHORTFALL 0.003f // of the smaller piece's radius: a rim that leads its corners by more gets its own point
#define LEAST_FACING 0.1f     // a face that is seen more nearly edge-on is no window

// It holds the piece's farthest point in that direction, to within `shortfall`. A plane has `count` 0, and a point of
// it as its first corner.
typedef struct Outline {
    Vec3 normal;     // of a face: unit, outward
    float facing;    // the cosine between that normal and the direction; 0 for a line or a point
    float shortfall; // m by which a curved rim may lead the corners
    uint32_t count;
    Wide3 corners[MAX_OUTLINE / 4]; // anticlockwise from outside; the last quad is filled up with the first corner
    WideInt ids[MAX_OUTLINE / 4];   // below 256; the same for as long as it is the same corner of the piece
} Outline;

// `direction` is unit. `face` is the one to take of a hull, or NONE to find it.
void outline_toward(const Convex *convex, Vec3 direction, uint32_t face, Outline *outline);

ALWAYS_INLINE Vec3 outline_corner(const Outline *outline, uint32_t index)
{
    return wide3_lane(&outline->corners[index / 4], (int)(index % 4));
}

ALWAYS_INLINE uint32_t next_quad(const Outline *outline, uint32_t quad)
{
    return 4 * quad + 4 < outline->count ? quad + 1 : 0;
}

ALWAYS_INLINE Wide3 outline_edges(const Outline *outline, uint32_t quad)
{
    const Wide3 *tails = &outline->corners[quad];
    return wide3_sub(shift_points(tails, &outline->corners[next_quad(outline, quad)]), *tails);
}
