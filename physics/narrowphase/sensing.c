#include "physics/narrowphase/sensing.h"

#include "physics/base/sort.h"
#include "physics/graph/pair_filter.h"
#include "physics/graph/visits.h"

#define MOST_COMPARED 63 // visits; of a body that has more, the parts are listed in every step

// One body of a pair as the sensor, and the other as its visitor.
typedef struct Side {
    const Bodies *bodies;
    uint32_t sensor, visitor;
    uint16_t flag; // of the pair
} Side;

static Side side_of(const Bodies *bodies, const Pair *pair, int index)
{
    return index ? (Side){bodies, pair->b, pair->a, PAIR_INSIDE_B} : (Side){bodies, pair->a, pair->b, PAIR_INSIDE_A};
}

// Whether they overlap, if the sensor is no compound. If it is, the listener is told where.
static bool sense(const Side *side, PartListener *listen, void *context)
{
    const Bodies *bodies = side->bodies;
    if (!body_senses(bodies, side->sensor, side->visitor))
        return false;
    const BodyPose *outer = &bodies->poses[side->sensor], *inner = &bodies->poses[side->visitor];
    const Position origin = side->flag == PAIR_INSIDE_A ? inner->center : outer->center;
    const Collider sensor = {outer->geometry, &bodies->infos[side->sensor].filter, body_transform(outer, origin)},
                   visitor = {inner->geometry, &bodies->infos[side->visitor].filter, body_transform(inner, origin)};
    const bool whole = body_flags(bodies, side->sensor) & BODY_SENSOR;
    if (!geometry_has_parts(sensor.geometry))
        return sensor_overlaps(&sensor, whole, &visitor, &(uint32_t){NONE});
    sensor_find_parts(&sensor, whole, &visitor, listen, context);
    return false;
}

// Of the parts that are found with those that were.
typedef struct Comparison {
    const PartVisit *visits;
    VisitRun run;
    uint64_t confirmed; // a bit for each of the run
    uint32_t finds;
    bool differs;
} Comparison;

static void compare_part(void *context, uint32_t part)
{
    Comparison *comparison = context;
    comparison->finds++;
    for (uint32_t i = 0; !comparison->differs && i < comparison->run.count; i++)
        if (comparison->visits[comparison->run.first + i].part == part) {
            comparison->confirmed |= UINT64_C(1) << i;
            return;
        }
    comparison->differs = true;
}

void test_sensors(const Events *events, const Bodies *bodies, const Pair *pair, PairChange *change)
{
    for (int index = 0; index < 2; index++) {
        const Side side = side_of(bodies, pair, index);
        const bool was_inside = pair->flags & side.flag;
        const VisitRun run = was_inside ? visits_between(events, side.sensor, side.visitor) : (VisitRun){0, 0};
        Comparison comparison = {events->visits.items, run, .differs = run.count > MOST_COMPARED};
        const bool is_inside = sense(&side, compare_part, &comparison) || comparison.finds;
        change->finds[index] = comparison.finds;
        change->what |= is_inside != was_inside ? side.flag : 0;
        change->what |= comparison.differs || comparison.confirmed + 1 != UINT64_C(1) << run.count ? CHANGE_VISITS : 0;
    }
}

static void list_part(void *context, uint32_t part)
{
    KeyArray *parts = context;
    ARRAY_PUSH(*parts, part);
}

// The parts are sorted.
static void set_visits(Events *events, const Side *side, const KeyArray *parts)
{
    const VisitRun run = visits_between(events, side->sensor, side->visitor);
    for (uint32_t place = run.first + run.count, left = parts->count; place-- > run.first;) {
        const uint32_t part = events->visits.items[place].part;
        while (left && parts->items[left - 1] > part)
            left--;
        if (!left || parts->items[left - 1] != part)
            visit_end(events, side->bodies, place);
    }
    for (uint32_t i = 0; i < parts->count; i++)
        visit_begin(events, side->bodies, (PartVisit){side->sensor, side->visitor, (uint32_t)parts->items[i]});
}

void change_sensors(Events *events, const Bodies *bodies, Pair *pair, const PairChange *change, uint64_t *scratch)
{
    for (int index = 0; index < 2; index++) {
        const Side side = side_of(bodies, pair, index);
        const bool flips = change->what & side.flag;
        pair->flags ^= flips ? side.flag : 0;
        if (!(pair->flags & side.flag)) {
            if (flips)
                leave_sensor(events, bodies, side.sensor, side.visitor);
            continue;
        }
        KeyArray parts = {scratch, 0, change->finds[index]};
        if (parts.capacity)
            sense(&side, list_part, &parts);
        sort_keys(scratch, scratch + parts.count, parts.count);
        if (flips)
            event_raise(events, bodies, EVENT_SENSOR_ENTER, side.sensor, side.visitor)->part =
                parts.count ? (uint32_t)scratch[0] : NONE;
        set_visits(events, &side, &parts);
    }
}
