// When contacts begin and end, for the bodies that ask for events.
#pragma once

#include "physics/constraints/contact/manifold.h"
#include "physics/graph/graph.h"

// After the solve.
void report_touches(Graph *graph, const Bodies *bodies, const Manifolds *manifolds);

// How many events report_touches() may begin, and how many hits the step may have.
uint32_t count_watched_contacts(const Pairs *pairs, const Bodies *bodies);
