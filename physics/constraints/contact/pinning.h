// A kinematic body runs through what it pins against a static body or a floor. Both are immovable, so the solver alone
// would press the pinned body into whichever it met first, and in the end out of the level.
#pragma once

#include "physics/constraints/contact/manifold.h"
#include "physics/graph/graph.h"
#include "physics/rules.h"

// Flags the islands that a kinematic body comes at so fast that one step could press them through something.
void foresee_pinning(Graph *graph, const Bodies *bodies, const Manifolds *manifolds, const Rules *rules);

// Leaves the contacts that pin the island out of the coming solve. ISLAND_PINNED stays while it is caught.
void release_pinned_bodies(Graph *graph, const Bodies *bodies, Manifolds *manifolds, const Rules *rules,
                           Island *island);
