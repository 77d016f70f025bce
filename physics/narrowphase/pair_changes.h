// The serial middle of the step: makes the changes that the narrowphase wrote down. Its cost follows their number.
#pragma once

#include "physics/narrowphase/narrowphase.h"

// Makes room for the changes. `keys` is scratch.
bool graph_reserve(Space *space, Heap *heap, const PairChanges *changes, KeyArray *keys);

void graph_update(Space *space, const PairChanges *changes, KeyArray *keys);
