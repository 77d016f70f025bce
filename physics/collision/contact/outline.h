// The part of a convex piece's surface that leads in some direction: a flat face, a line or a point.
#pragma once

#include "physics/collision/contact/convex.h"

#define MAX_OUTLINE 32 // a face with more corners gives an even choice of them

typedef struct Corner {
    Vec3 at;
    uint32_t id; // below 256; the same for as long as it is the same corner of the piece
} Corner;

// It holds the piece's farthest point in that direction. A plane has `count` 0, and a point of it in corners[0].
typedef struct Outline {
    Vec3 normal;  // of a face: unit, outward
    float facing; // the cosine between that normal and the direction; 0 for a line or a point
    uint32_t count;
    Corner corners[MAX_OUTLINE]; // anticlockwise from outside
} Outline;

// `direction` is unit. `face` is the one to take of a hull, or NONE to find it.
void outline_toward(const Convex *convex, Vec3 direction, uint32_t face, Outline *outline);
