#include "physics/graph/pair_filter.h"

static void merge_into(Arrival *later, const Arrival *earlier)
{
    later->box = bounds_union(later->box, earlier->box);
    later->is_due |= earlier->is_due;
}

void note_arrival(Arrivals *arrivals, Arrival arrival)
{
    Arrival *log = arrivals->log;
    const Arrival *last = arrivals->count ? &log[arrivals->count - 1] : NULL;
    if (last && !arrival.is_tile && !last->is_tile && last->time > arrivals->searched) {
        merge_into(&arrival, last);
        arrivals->count--;
    } else if (arrivals->count == ARRIVALS) {
        merge_into(&log[1], &log[0]);
        memmove(log, log + 1, --arrivals->count * sizeof *log);
    }
    arrival.time = ++arrivals->clock;
    log[arrivals->count++] = arrival;
}

void add_static_proxy(Graph *graph, const Bodies *bodies, uint32_t body)
{
    const Bounds box = body_fat_box(&bodies->boxes[body]);
    const bool is_quiet = broadphase_is_flooded(graph->broadphase);
    if (is_quiet)
        broadphase_add_quietly(graph->broadphase, body, box);
    else
        broadphase_add(graph->broadphase, body, box, LAYER_STATIC);
    if (is_quiet || body >= bodies->slots)
        note_arrival(&graph->arrivals, (Arrival){.box = box, .is_due = is_quiet});
}

typedef struct Finder {
    const Graph *graph;
    const Bodies *bodies;
    PairSink *sink;
    void *context;
    uint32_t body; // in hand
} Finder;

static bool meet_static_body(void *context, uint32_t other)
{
    const Finder *finder = context;
    if (pair_is_allowed(finder->graph, finder->bodies, finder->body, other) &&
        find_pair(&finder->graph->pairs, finder->bodies, finder->body, other) == NONE)
        finder->sink(finder->context, &(uint64_t){pair_key(finder->body, other)}, 1);
    return true;
}

// A new proxy finds everything in the broadphase's own search.
static bool look_around(void *context, uint32_t body)
{
    Finder *finder = context;
    finder->body = body;
    if (!broadphase_is_new(finder->graph->broadphase, body))
        broadphase_query(finder->graph->broadphase, body_fat_box(&finder->bodies->boxes[body]), LAYER_STATIC,
                         meet_static_body, finder);
    return true;
}

void find_pairs_of_arrivals(const Graph *graph, const Bodies *bodies, PairSink *sink, void *context)
{
    const Arrivals *arrivals = &graph->arrivals;
    for (uint32_t i = 0; arrivals->searched != arrivals->clock && i < arrivals->count; i++)
        if (arrivals->log[i].is_due)
            broadphase_query(graph->broadphase, arrivals->log[i].box, LAYER_KINEMATIC | LAYER_DYNAMIC, look_around,
                             &(Finder){graph, bodies, sink, context, NONE});
}

void set_last_search(Arrivals *arrivals, uint64_t time)
{
    arrivals->searched = time;
    for (uint32_t i = 0; i < arrivals->count; i++)
        arrivals->log[i].is_due = arrivals->log[i].time > time;
}
