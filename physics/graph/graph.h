// The constraint graph: what holds bodies to each other. Its stores change together, since a new contact joins islands
// and an island that wakes brings its pairs into play. Records name each other by index, so they can be copied.
#pragma once

#include "physics/collision/broadphase.h"
#include "physics/graph/arrivals.h"
#include "physics/graph/constraints.h"
#include "physics/graph/events.h"
#include "physics/graph/islands.h"
#include "physics/graph/joints.h"
#include "physics/graph/pairs.h"

struct Graph {
    bool stepping;
    Broadphase *broadphase;
    Arrivals arrivals;
    Pairs pairs;
    Constraints constraints[FAMILIES];
    Joints joints; // by the index of their constraints
    Islands islands;
    Events events;
};

bool graph_create(Graph *graph, Heap *heap);
void graph_destroy(Graph *graph, Heap *heap);

// After the words of its sets were replaced.
void graph_summarize_sets(Graph *graph);

// Marks the pages of what a step writes without marking them: see physics/base/pages.h.
void graph_mark_bodies_in_play(Graph *graph, Bodies *bodies);
void graph_mark_pairs_in_play(Graph *graph);

static inline const Constraint *contact_at(const Graph *graph, uint32_t contact)
{
    return &graph->constraints[FAMILY_CONTACT].slots.items[contact];
}

static inline Constraint *contact_in_play(Graph *graph, uint32_t contact)
{
    return (Constraint *)contact_at(graph, contact);
}

static inline const Constraint *joint_constraint(const Graph *graph, uint32_t joint)
{
    return &graph->constraints[FAMILY_JOINT].slots.items[joint];
}

static inline ProxyLayer body_layer(const Bodies *bodies, uint32_t body)
{
    return (ProxyLayer)(1U << body_outward_type(bodies, body));
}
