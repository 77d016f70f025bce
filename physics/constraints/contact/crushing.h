// What a contact may hold when its bodies have nowhere to go.
//
// Between two immovable bodies the force has no limit. It would ask for more substeps, which would stiffen the contact
// and raise the force again, and the first contact to let go would fire the body. So a contact that is pressed far in,
// or whose island a kinematic body is pushing, yields, and keeps only a force that its island's own weight and momentum
// could explain.
#pragma once

#include "physics/constraints/contact/manifold.h"
#include "physics/graph/graph.h"
#include "physics/rules.h"

// For a range of the awake islands, before their substeps are chosen. Ranges may be done at once.
void relieve_crushed_contacts(Graph *graph, const Bodies *bodies, Manifolds *manifolds, const Rules *rules,
                              uint32_t begin, uint32_t end);
