// Bodies that went through a sensor wholly within the last step, where no test of overlap could see them.
#pragma once

#include "physics/graph/graph.h"

typedef struct Crossing {
    uint32_t sensor, visitor, part;
    float time; // as a share of the step
} Crossing;

// Scratch memory.
typedef struct Crossings {
    IndexArray fast;
    KeyArray keys;
    ARRAY(Crossing) found;
} Crossings;

// Raises an enter and a leave for each, in the order of time. False, with none raised, if the heap refuses.
bool report_crossings(Graph *graph, const Bodies *bodies, Heap *heap, Crossings *crossings);

// Room for so many bodies, and as many that are near a sensor.
bool crossings_reserve(Crossings *crossings, Heap *heap, size_t bodies);
void crossings_release(Crossings *crossings, Heap *heap);
