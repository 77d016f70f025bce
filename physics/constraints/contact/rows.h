// A bounce that travels along a row of elastic bodies, as in Newton's cradle.
//
// The solver would first give the whole row one speed, and then bounce only its first contact. So the impacts in a row
// are taken before the solve instead, two bodies at a time, as a wave of pressure takes them. None can add energy. The
// island takes short steps meanwhile, so that the bodies have all but met.
#pragma once

#include "physics/constraints/contact/manifold.h"
#include "physics/graph/graph.h"
#include "physics/rules.h"

// m/s at which a pair of a row will hit within Rules.dt; or 0, if it will not or is in no row.
float impact_in_row(const Graph *graph, const Bodies *bodies, const Manifolds *manifolds, const Rules *rules,
                    const Pair *pair);

// Takes those impacts, for an awake island, until none is left.
void bounce_along_rows(const Graph *graph, Bodies *bodies, Manifolds *manifolds, const Rules *rules,
                       const Island *island);
