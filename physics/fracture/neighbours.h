// The pairs of a structure's chunks that are near each other. Only `geometry` and `pose` are read of a Part.
#pragma once

#include "physics/collision/contact/convex.h"
#include "physics/shapes/compound.h"

// Returns false to end the visit.
typedef bool NeighbourVisitor(void *context, uint32_t a, uint32_t b);

// Visits each pair whose bounds are within `gap`, with a < b, in ascending order. False if the heap refuses.
bool visit_neighbours(Heap *heap, const Part *parts, uint32_t count, float gap, NeighbourVisitor *visit, void *context);

static inline Bounds chunk_bounds(const Part *part)
{
    return bounds_grow(bounds_transform(part->geometry->core, part->pose), part->geometry->rounding);
}

// The chunk about `origin`, which keeps the digits that its place in a large structure would cost.
static inline Convex chunk_about(const Part *part, Vec3 origin)
{
    return convex_of(part->geometry, (Transform){vec_sub(part->pose.position, origin), part->pose.rotation});
}

// m by which rounding may have moved the chunk's faces: that of its place, and that of building a hull.
float chunk_blur(const Part *part);

// m by which two chunks may overlap, and still count as touching: a quarter of the thinner one's thickness.
float allowed_overlap(const Part *a, const Part *b);
