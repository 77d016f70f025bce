// Visits an island's constraints of one family: for (id = island_first(...); id != NONE; id = island_next(...)).
#pragma once

#include "physics/graph/graph.h"

static inline uint32_t first_owned_from(const Bodies *bodies, uint32_t body, ConstraintFamily family)
{
    while (body != NONE && bodies->nodes[body].first_constraint[family] == NONE)
        body = bodies->nodes[body].next;
    return body == NONE ? NONE : bodies->nodes[body].first_constraint[family];
}

static inline uint32_t island_first(const Bodies *bodies, const Island *island, ConstraintFamily family)
{
    return island->constraints[family] ? first_owned_from(bodies, island->first_body, family) : NONE;
}

static inline uint32_t island_next(const Graph *graph, const Bodies *bodies, ConstraintFamily family, uint32_t id)
{
    const Constraint *constraint = &graph->constraints[family].slots.items[id];
    return constraint->next_owned != NONE ? constraint->next_owned
                                          : first_owned_from(bodies, bodies->nodes[constraint->b].next, family);
}
