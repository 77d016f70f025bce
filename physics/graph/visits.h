// Which parts of sensors each body is inside, and the events when that changes.
#pragma once

#include "physics/graph/events.h"

// Of Events.visits.
typedef struct VisitRun {
    uint32_t first, count;
} VisitRun;

bool visit_precedes(PartVisit a, PartVisit b);

// How many visits come before it.
uint32_t visit_place(const Events *events, PartVisit visit);

VisitRun visits_between(const Events *events, uint32_t sensor, uint32_t visitor);

// These raise the event too. To begin a visit that has begun does nothing; for any other there must be room.
void visit_begin(Events *events, const Bodies *bodies, PartVisit visit);
void visit_end(Events *events, const Bodies *bodies, uint32_t place);

// Ends the visits of the two, and then their overlap.
void leave_sensor(Events *events, const Bodies *bodies, uint32_t sensor, uint32_t visitor);
