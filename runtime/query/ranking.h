// Keeps the nearest hits in the caller's array, as a heap with the farthest on top, and sorts them at the end.
#pragma once

#include <cairn/query.h>

typedef struct Ranking {
    cairn_hit *hits;
    uint32_t kept, capacity;
} Ranking;

// The order of hits. No two hits of one query are equal in it.
static inline bool hit_precedes(const cairn_hit *a, const cairn_hit *b)
{
    if (a->distance != b->distance)
        return a->distance < b->distance;
    if (a->body.index != b->body.index)
        return a->body.index < b->body.index;
    if (a->depth != b->depth)
        return a->depth > b->depth;
    return a->part != b->part ? a->part < b->part : a->triangle < b->triangle;
}

void ranking_offer(Ranking *ranking, const cairn_hit *hit);
void ranking_sort(const Ranking *ranking);
