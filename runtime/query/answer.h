// Answers one query that has been checked.
#pragma once

#include "runtime/query/scene.h"

// Returns the count of hits, and writes the nearest that there is room for, in order.
uint32_t answer_in_scene(QueryScene scene, const cairn_query *query, cairn_hit *hits, uint32_t capacity);

static inline uint32_t answer_query(const cairn_world *world, const cairn_query *query, cairn_hit *hits,
                                    uint32_t capacity)
{
    return answer_in_scene((QueryScene){world, NULL}, query, hits, capacity);
}
