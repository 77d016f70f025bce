// The stamps of a world's pages: see physics/base/pages.h. No stamp is given out twice, so two copies of a page
// that bear the same one are equal, whatever has been restored in between.
#pragma once

#include "physics/simulation/simulation.h"

typedef struct History {
    uint64_t lineage; // tells this world's checkpoints from all others; 0 until it has made one
    uint64_t last_stamp;
} History;

// Clears the stamps of everything in play; of the bodies alone if that is all that the caller needs.
void history_touch_bodies_in_play(Space *space);
void history_touch_all_in_play(Space *space);

// Makes room for the stamps of `records`. New pages count as changed.
bool history_reserve(Space *space, Heap *heap, PageKind kind, uint32_t records);

// Gives a new stamp to each changed page among the first `records`.
void history_stamp(History *history, Space *space, PageKind kind, uint32_t records);
