// The planes that hem a move in, and the point among them that is nearest to a wish. That point is unique, and moves
// no faster than the wish does, which is why a steady input cannot make a character shake.
#pragma once

#include "runtime/gameplay/character/walker.h"

#define MAX_PLANES 10

// The half-space dot(normal, x) >= offset.
typedef struct Plane {
    Vec3 normal; // unit
    float offset;
} Plane;

typedef struct Planes {
    uint32_t count;
    Plane planes[MAX_PLANES];
    Touch touches[MAX_PLANES]; // that each came from
} Planes;

// False if there is no room.
bool planes_add(Planes *planes, Plane plane, const Touch *touch);

// False, with no result, if the planes leave no point.
bool planes_nearest(const Plane *planes, uint32_t count, Vec3 wish, Vec3 *nearest);

// Keeps only those that `x` lies on.
void planes_keep_tight(Planes *planes, Vec3 x, float tolerance);

// Whether a touch is an overlap that the planes do not account for.
bool is_new_overlap(const Walker *walker, const Planes *planes, const Touch *touch);

// The offset of a plane that asks for a push of `depth` from the start of a move. A slight one keeps the slack.
static inline float with_slack(const Walker *walker, float depth)
{
    return depth > 0 && depth <= 2 * walker->slack ? max_float(depth - walker->slack, 0) : depth;
}
