// Finds the pairs of parts that may touch, between a compound and another compound or a convex geometry.
#pragma once

#include "physics/collision/contact/reach.h"

// `reach` is that of `b`.
typedef void PartPairVisitor(void *context, const Member *a, const Member *b, Reach reach);

// Visits the solid parts that the filters allow, in a fixed order. Returns a distance (m) that all other pairs keep.
float part_pairs_visit(const PairTest *test, PartPairVisitor *visit, void *context);
