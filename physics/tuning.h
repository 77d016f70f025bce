// The lengths by which collision detection works. Each is a share of a body's size, so scenes behave alike at any
// scale.
#pragma once

#include "physics/base/scalar.h"

// Points this near become contacts, however slowly they approach.
#define CONTACT_MARGIN 0.04f

// A manifold is kept, without a new test, until its bodies have shifted this far against each other. It is below the
// margin, so no point that was left out can have come to touch. The idea is Erin Catto's contact recycling.
#define RECYCLE_DRIFT 0.03f

// Contacts are made this far ahead of a moving body, at most. Anything faster is left to the sweep.
#define LOOK_AHEAD 1.0f

// Farther for a body with joints: the sweep would put it back alone, and tear them open.
#define LOOK_AHEAD_JOINED 4.0f

// rad: the same for turning. No sweep stops a kinematic body, so it looks farther.
#define TURN_AHEAD 0.25f
#define DRIVEN_TURN_AHEAD 1.0f

// Past this cosine between the old normal and the new, the old forces would do more harm than good.
#define SAME_CONTACT 0.7f

// Overlap below this is not worth a pass to push it out.
#define PUSH_THRESHOLD 0.002f

// A fat box has this much room on every side, and reaches this many steps ahead.
#define FAT_MARGIN 0.08f
#define FAT_STEPS 5.0f
#define FAT_SIZE_LIMIT 2.0f // m: larger bodies get no more room, since they move no faster

#define SMALLEST_MARGIN 0.003f // m
#define MAX_POSITION 1e7       // m
#define MAX_SPEED 1e5f         // m/s or rad/s

// Small bodies need a wider share, because gravity moves them 3 mm in a step whatever their size.
static inline float contact_margin(float size)
{
    return max_float(CONTACT_MARGIN * size, min_float(SMALLEST_MARGIN, 0.5f * size));
}

// The width of a body, as far as its sag is judged against it. Large bodies get no more than a metre's allowance, and
// small ones a little more than their share.
static inline float sag_length(float size)
{
    return sqrtf(min_float(2 * size, 1));
}
