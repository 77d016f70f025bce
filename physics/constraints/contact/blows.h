// The substeps that an impact needs. It is over before the island's measured strain could ask for them.
//
// One body stops within a substep. With others behind it, its contact sinks in by about a substep's travel, times the
// root of all their mass over its own.
#pragma once

#include "physics/constraints/contact/manifold.h"
#include "physics/graph/graph.h"
#include "physics/rules.h"

// Raises the strain of those that were hit, in a range of the awake islands. Ranges may be done at once.
void foresee_blows(Graph *graph, const Bodies *bodies, const Manifolds *manifolds, const Rules *rules, uint32_t begin,
                   uint32_t end);
