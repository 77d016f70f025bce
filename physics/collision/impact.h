// When two moving geometries first touch.
#pragma once

#include "physics/collision/collide.h"

// Over times 0 to 1 a body's centre of mass moves by `move`, and it turns about that point by quat_from_turn(t * turn).
typedef struct Sweep {
    Collider start;
    Vec3 center; // of mass at time 0, in the frame of `start.pose`
    Vec3 move, turn;
} Sweep;

// The first time before `limit` at which solid pieces come to overlap by about `depth` (m, small and positive) more
// than they did at time 0, or else `limit`. So a body that slides or rolls along a surface, a flush seam or the inner
// edges of a mesh is not stopped, nor one that passes close by, but none gets through. An overlap with a triangle
// may double. Filters as for collide().
float time_of_impact(const Sweep *a, const Sweep *b, float depth, float limit);

// Whether there is such a time before 1, which is found out sooner.
bool has_impact(const Sweep *a, const Sweep *b, float depth);

// The time of impact, up to 1, for the sensor pieces of `sensor` (all of them, if `whole`) and the solid ones of
// `visitor`. Sets `part` to the sensor's that is met.
float time_of_sensing(const Sweep *sensor, bool whole, const Sweep *visitor, float depth, uint32_t *part);
