// Which bodies may meet: by their types, their filters, the list of ignored pairs, and their joints.
#pragma once

#include "physics/graph/graph.h"

bool body_senses(const Bodies *bodies, uint32_t sensor, uint32_t visitor);

// PAIR_SOLID and PAIR_SENSOR, as far as the two bodies' types and shapes allow.
uint32_t ways_to_meet(const Bodies *bodies, uint32_t a, uint32_t b);

bool pair_is_ignored(const Pairs *pairs, const Bodies *bodies, uint32_t a, uint32_t b);
bool pair_is_allowed(const Graph *graph, const Bodies *bodies, uint32_t a, uint32_t b);

// Their pair, or NONE.
uint32_t find_pair(const Pairs *pairs, const Bodies *bodies, uint32_t a, uint32_t b);

// Drops from the broadphase's finds those that must not become pairs. Returns how many are left.
uint32_t pairs_screen(const Graph *graph, const Bodies *bodies, uint64_t *keys, uint32_t count);

// After a change of what the body may meet: drops the pairs that are no longer allowed, and looks for new ones.
void body_refilter_pairs(Graph *graph, Bodies *bodies, uint32_t body);

// The same after a change of whether a joint lets its two bodies collide. Either may be NONE.
void bodies_refilter_pair(Graph *graph, Bodies *bodies, uint32_t a, uint32_t b);

// To ignore a pair, Pairs.ignored must have room for one more.
void bodies_set_ignored(Graph *graph, Bodies *bodies, uint32_t a, uint32_t b, bool ignore);

// A new body, which has no pairs yet, ignores all that `parent` does. There must be room likewise.
void body_inherit_ignored(Graph *graph, Bodies *bodies, uint32_t body, uint32_t parent);

void body_forget_ignored(Pairs *pairs, Bodies *bodies, uint32_t body);
