// Which islands take several short steps while the rest of the world takes one.
//
// A step freezes normals, lever arms and inertia, which is wrong for a body that turns by radians or moves by its own
// size. Its island then cuts the step up, and tests its pairs again for each part. The graph cannot change meanwhile,
// so the island is first given a muted contact for each pair that may come to touch. That also joins it to the islands
// that it may meet.
#pragma once

#include "physics/constraints/contact/manifold.h"
#include "physics/graph/graph.h"
#include "physics/rules.h"

// Sets Island.short_steps for a range of the awake islands, to what each asks for. Ranges may be done at once.
void ask_for_short_steps(Graph *graph, const Bodies *bodies, const Manifolds *manifolds, const Rules *rules,
                         uint32_t begin, uint32_t end);

// Lists the bodies of the islands that asked, in `hasty`, which has room for all that are awake. Returns how many
// contacts grant_short_steps() may add.
size_t list_hasty_bodies(const Graph *graph, const Bodies *bodies, const Rules *rules, IndexArray *hasty);

// Adds those contacts, and cuts the counts to what the islands and the world can afford. Returns how much of
// Rules.substep_budget they take.
uint64_t grant_short_steps(Graph *graph, Bodies *bodies, Manifolds *manifolds, const Rules *rules,
                           const IndexArray *hasty);
