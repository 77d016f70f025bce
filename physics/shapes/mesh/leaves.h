// Sorts the triangles of one cluster into leaves.
#pragma once

#include "physics/shapes/bvh.h"

// Reorders up to CLUSTER_TRIANGLES items, and their numbers with them, so that each four in a row lie close together.
void sort_into_leaves(BvhItem *items, uint32_t *numbers, uint32_t count);
