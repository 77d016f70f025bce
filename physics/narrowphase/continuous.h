// Continuous collision. After the solve, a body that moved far for its thickness is swept along its path and put back
// to where it first hit something. The next step's contact then stops it.
#pragma once

#include "physics/narrowphase/narrowphase.h"

typedef struct Impact {
    uint32_t body;
    float time; // 1 if it hit nothing
    Vec3 carry; // m that what it hit went on to push it
} Impact;

// Only reads, so any number may be found at once. `edit` may be null.
Impact find_impact(const Graph *graph, const Bodies *bodies, uint32_t body, ContactEditor *edit, void *edit_context);

// Changes only the impact's own body.
void rewind_to_impact(Bodies *bodies, const Rules *rules, const Impact *impact);
