#include "physics/narrowphase/crossings.h"

#include "physics/base/sort.h"
#include "physics/graph/pair_filter.h"
#include "physics/narrowphase/continuous.h"

typedef struct Search {
    const Graph *graph;
    const Bodies *bodies;
    Heap *heap;
    KeyArray *keys; // the sensor in the high half, and the visitor in the low
    uint32_t body;
    bool has_room;
} Search;

static void list_fast_bodies(const Islands *islands, const Bodies *bodies, IndexArray *fast)
{
    fast->count = 0;
    for (uint32_t i = 0; i < islands->awake.count; i++)
        for (uint32_t body = islands->slots.items[islands->awake.items[i]].first_body; body != NONE;
             body = bodies->nodes[body].next) {
            const BodyMotion *motion = &bodies->motions[body];
            if (vec_length(motion->move) + motion->swing > motion->thickness)
                ARRAY_PUSH(*fast, body);
        }
}

// A body that was made since was not there to be met.
static void consider(Search *search, uint32_t sensor, uint32_t visitor)
{
    const Bodies *bodies = search->bodies;
    if (sensor == visitor || !body_senses(bodies, sensor, visitor) ||
        (body_flags(bodies, sensor) | body_flags(bodies, visitor)) & BODY_FRESH ||
        !pair_is_allowed(search->graph, bodies, sensor, visitor))
        return;
    search->has_room &= ARRAY_RESERVE(search->heap, *search->keys, 2 * ((size_t)search->keys->count + 1));
    if (search->has_room)
        ARRAY_PUSH(*search->keys, (uint64_t)sensor << 32 | visitor);
}

static bool consider_both_ways(void *context, uint32_t other)
{
    Search *search = context;
    consider(search, search->body, other);
    consider(search, other, search->body);
    return search->has_room;
}

// The broadphase has a fast body only where it is now, so a fast sensor looks for the others itself.
static void search_path(Search *search, const IndexArray *fast)
{
    const Bounds path = path_bounds(search->bodies, search->body);
    broadphase_query(search->graph->broadphase, path, LAYER_ALL, consider_both_ways, search);
    for (uint32_t i = 0; body_has_sensor(search->bodies, search->body) && i < fast->count; i++)
        if (bounds_overlap(path, path_bounds(search->bodies, fast->items[i])))
            consider(search, search->body, fast->items[i]);
}

// One that is inside at either end of the step has its events from the tests of overlap.
static bool has_crossed(const Bodies *bodies, Crossing *crossing)
{
    const Position origin = bodies->poses[crossing->visitor].center;
    const bool whole = body_flags(bodies, crossing->sensor) & BODY_SENSOR;
    const Sweep sensor = sweep_from(bodies, crossing->sensor, 0, origin),
                visitor = sweep_from(bodies, crossing->visitor, 0, origin);
    const float thickness =
        min_float(bodies->motions[crossing->sensor].thickness, bodies->motions[crossing->visitor].thickness);
    uint32_t part;
    if (sensor_overlaps(&sensor.start, whole, &visitor.start, &part))
        return false;
    crossing->time = time_of_sensing(&sensor, whole, &visitor, IMPACT_DEPTH * thickness, &crossing->part);
    const Sweep sensor_now = sweep_from(bodies, crossing->sensor, 1, origin),
                visitor_now = sweep_from(bodies, crossing->visitor, 1, origin);
    return crossing->time < 1 && !sensor_overlaps(&sensor_now.start, whole, &visitor_now.start, &part);
}

// There is room in `found` for every key.
static void test_candidates(const Bodies *bodies, Crossings *crossings)
{
    uint64_t *keys = crossings->keys.items;
    sort_keys(keys, keys + crossings->keys.count, crossings->keys.count);
    crossings->found.count = 0;
    for (uint32_t i = 0; i < crossings->keys.count; i++) {
        Crossing crossing = {.sensor = (uint32_t)(keys[i] >> 32), .visitor = (uint32_t)keys[i]};
        if ((!i || keys[i] != keys[i - 1]) && has_crossed(bodies, &crossing))
            ARRAY_PUSH(crossings->found, crossing);
    }
}

static void raise_in_order(Events *events, const Bodies *bodies, Crossings *crossings)
{
    uint64_t *keys = crossings->keys.items;
    const uint32_t count = crossings->found.count;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (uint64_t)sortable_float(crossings->found.items[i].time) << 32 | i;
    sort_keys(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++) {
        const Crossing *crossing = &crossings->found.items[(uint32_t)keys[i]];
        static const EventKind kinds[] = {EVENT_SENSOR_ENTER, EVENT_PART_ENTER, EVENT_PART_LEAVE, EVENT_SENSOR_LEAVE};
        for (int k = 0; k < 4; k += crossing->part == NONE ? 3 : 1)
            event_raise(events, bodies, kinds[k], crossing->sensor, crossing->visitor)->part = crossing->part;
    }
}

bool report_crossings(Graph *graph, const Bodies *bodies, Heap *heap, Crossings *crossings)
{
    if (!bodies->had_sensors)
        return true;
    if (!crossings_reserve(crossings, heap, graph->islands.awake_bodies))
        return false;
    list_fast_bodies(&graph->islands, bodies, &crossings->fast);
    crossings->keys.count = 0;
    Search search = {graph, bodies, heap, &crossings->keys, NONE, true};
    for (uint32_t i = 0; i < crossings->fast.count && search.has_room; i++) {
        search.body = crossings->fast.items[i];
        search_path(&search, &crossings->fast);
    }
    if (!search.has_room || !ARRAY_RESERVE(heap, crossings->found, crossings->keys.count))
        return false;
    if (!crossings->keys.count)
        return true;
    test_candidates(bodies, crossings);
    if (!events_reserve(&graph->events, heap, 2 * (size_t)crossings->found.count))
        return false;
    raise_in_order(&graph->events, bodies, crossings);
    return true;
}

bool crossings_reserve(Crossings *crossings, Heap *heap, size_t bodies)
{
    return ARRAY_RESERVE(heap, crossings->fast, bodies) && ARRAY_RESERVE(heap, crossings->keys, 2 * bodies) &&
           ARRAY_RESERVE(heap, crossings->found, bodies);
}

void crossings_release(Crossings *crossings, Heap *heap)
{
    ARRAY_RELEASE(heap, crossings->fast);
    ARRAY_RELEASE(heap, crossings->keys);
    ARRAY_RELEASE(heap, crossings->found);
}
