// A place where two pieces touch or nearly do: a candidate for a patch's point.
#pragma once

#include "physics/base/vec.h"

// An id below ID_OF_A is a corner of B, and so holds whichever piece of A it touches.
#define ID_OF_A 0x100U
#define ID_CROSSING 0x200U
#define ID_SPARE 0x80000000U // marks a point that only fills a free place; not part of the id that callers see

typedef struct Spot {
    Vec3 point; // on B
    float gap;
    uint32_t id;
} Spot;
