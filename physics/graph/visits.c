#include "physics/graph/visits.h"

bool visit_precedes(PartVisit a, PartVisit b)
{
    return a.sensor != b.sensor     ? a.sensor < b.sensor
           : a.visitor != b.visitor ? a.visitor < b.visitor
                                    : a.part < b.part;
}

uint32_t visit_place(const Events *events, PartVisit visit)
{
    uint32_t low = 0, high = events->visits.count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (visit_precedes(events->visits.items[middle], visit))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

VisitRun visits_between(const Events *events, uint32_t sensor, uint32_t visitor)
{
    const uint32_t first = visit_place(events, (PartVisit){sensor, visitor, 0});
    return (VisitRun){first, visit_place(events, (PartVisit){sensor, visitor, NONE}) - first};
}

void visit_begin(Events *events, const Bodies *bodies, PartVisit visit)
{
    const uint32_t place = visit_place(events, visit);
    PartVisit *at = &events->visits.items[place];
    if (place < events->visits.count && !visit_precedes(visit, *at))
        return;
    ASSERT(events->visits.count < events->visits.capacity);
    memmove(at + 1, at, (events->visits.count++ - place) * sizeof *at);
    *at = visit;
    event_raise(events, bodies, EVENT_PART_ENTER, visit.sensor, visit.visitor)->part = visit.part;
}

void visit_end(Events *events, const Bodies *bodies, uint32_t place)
{
    PartVisit *at = &events->visits.items[place];
    event_raise(events, bodies, EVENT_PART_LEAVE, at->sensor, at->visitor)->part = at->part;
    memmove(at, at + 1, (--events->visits.count - place) * sizeof *at);
}

void leave_sensor(Events *events, const Bodies *bodies, uint32_t sensor, uint32_t visitor)
{
    VisitRun run = visits_between(events, sensor, visitor);
    const uint32_t last = run.count ? events->visits.items[run.first].part : NONE;
    while (run.count)
        visit_end(events, bodies, run.first + --run.count);
    event_raise(events, bodies, EVENT_SENSOR_LEAVE, sensor, visitor)->part = last;
}
