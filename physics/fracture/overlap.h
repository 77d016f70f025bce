// The check that a structure's chunks keep out of each other. Any that did not would be thrown apart once they broke.
#pragma once

#include "physics/shapes/compound.h"

typedef struct ChunkOverlap {
    uint32_t a, b;
    float depth, allowed; // m
} ChunkOverlap;

// BUILD_DEGENERATE, and the first such pair, if two of the convex parts overlap by more than allowed_overlap(). Only
// their `geometry` and `pose` are read.
BuildResult find_deep_overlap(Heap *heap, const Part *parts, uint32_t count, ChunkOverlap *overlap);
