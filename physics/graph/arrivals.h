// Places where static bodies have come that the broadphase does not count as moved: a tile, or more at once than there
// are other bodies. It is then quicker for the bodies that lie there to look for them. To look again finds nothing, so
// the log is no part of the state: a restore only turns back the time of the last search.
#pragma once

#include "physics/bodies/bodies.h"
#include "physics/collision/broadphase.h"

typedef struct Graph Graph;

typedef struct Arrival {
    Bounds box;
    uint64_t time;
    bool is_tile; // or else of bodies that came one by one
    bool is_due;  // or else the search has been there, or finds them as proxies that are new
} Arrival;

#define ARRIVALS 16

typedef struct Arrivals {
    Arrival log[ARRIVALS]; // in order; the first holds all that are too old for one of their own
    uint32_t count;
    uint64_t clock, searched; // it ticks at each arrival; and its time at the last search
} Arrivals;

void note_arrival(Arrivals *arrivals, Arrival arrival);

// Gives a new static body its proxy. That of a level body is always logged, as no checkpoint tells that it is new.
void add_static_proxy(Graph *graph, const Bodies *bodies, uint32_t body);

// Hands over each pair with a static body that is missing at the arrivals that are due. A pair may come more than once,
// and from the broadphase's search as well.
void find_pairs_of_arrivals(const Graph *graph, const Bodies *bodies, PairSink *sink, void *context);

// After a search, this is the clock's time. After a restore it is an earlier one.
void set_last_search(Arrivals *arrivals, uint64_t time);
