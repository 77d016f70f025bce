// Waking bodies and putting them to sleep from outside the solver, and the events that tell of it.
#pragma once

#include "physics/graph/graph.h"

// Wakes the body's island, if it has one.
void body_wake(Graph *graph, Bodies *bodies, uint32_t body);

// Wakes what it touches or is joined to.
void body_wake_touching(Graph *graph, Bodies *bodies, uint32_t body);

// Wakes what the joint holds, if it is in the graph.
void joint_wake(Graph *graph, Bodies *bodies, uint32_t joint);

// With its whole island, which may be moving or being carried.
void body_put_to_sleep(Graph *graph, Bodies *bodies, uint32_t body);

// Before a step: wakes what the caller left asleep on a moving kinematic body, which would pass through it.
void wake_carried_sleepers(Graph *graph, Bodies *bodies);

// Ends the step for the noted bodies: reports their sleep, and empties the list.
void report_sleep_changes(Events *events, Bodies *bodies);
