// The serial middle of the step: makes the changes that the narrowphase wrote down. Its cost follows their number.
#pragma once

#include "physics/narrowphase/narrowphase.h"

// Room for this many in all.
bool reserve_contacts(Graph *graph, Manifolds *manifolds, Heap *heap, size_t count);

// Makes room for the changes. `keys` is scratch.
bool reserve_pair_changes(Graph *graph, const Bodies *bodies, Manifolds *manifolds, Heap *heap,
                          const PairChanges *changes, KeyArray *keys);

void make_pair_changes(Graph *graph, Bodies *bodies, Manifolds *manifolds, const PairChanges *changes, KeyArray *keys);
