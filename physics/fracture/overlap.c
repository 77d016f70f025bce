#include "physics/fracture/overlap.h"

#include "physics/collision/contact/axis.h"
#include "physics/fracture/neighbours.h"

typedef struct OverlapSearch {
    const Part *parts;
    ChunkOverlap *overlap;
    bool found;
} OverlapSearch;

static bool keep_apart(void *context, uint32_t a, uint32_t b)
{
    OverlapSearch *search = context;
    const Part *first = &search->parts[a], *second = &search->parts[b];
    const Convex one = chunk_about(first, first->pose.position), other = chunk_about(second, first->pose.position);
    const float allowed = allowed_overlap(first, second);
    // Between hulls, the search can stop at the first face that shows the overlap to be shallow.
    const float margin = one.kind == CONVEX_HULL && other.kind == CONVEX_HULL ? -allowed : 0;
    uint32_t cache = 0;
    const float depth = -convex_axis(&one, &other, margin, &cache).gap;
    if (depth <= allowed)
        return true;
    *search->overlap = (ChunkOverlap){a, b, depth, allowed};
    search->found = true;
    return false;
}

BuildResult find_deep_overlap(Heap *heap, const Part *parts, uint32_t count, ChunkOverlap *overlap)
{
    OverlapSearch search = {parts, overlap, false};
    if (!visit_neighbours(heap, parts, count, 0, keep_apart, &search))
        return BUILD_NO_MEMORY;
    return search.found ? BUILD_DEGENERATE : BUILD_OK;
}
