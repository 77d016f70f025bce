// The stamps of a world's pages: see physics/base/pages.h. No stamp is given out twice, so two copies of a page
// that bear the same one are equal, whatever has been restored in between.
#pragma once

#include "physics/base/pages.h"

typedef struct History {
    uint64_t lineage; // tells this world's checkpoints from all others; 0 until it has made one
    uint64_t last_stamp;
} History;

// Makes room for the stamps of `records`. New pages count as changed.
bool history_reserve(Pages *pages, Heap *heap, uint32_t records);

// Gives a new stamp to each changed page among the first `records`.
void history_stamp(History *history, Pages *pages, uint32_t records);
