// Events as they happen, before a step publishes them. Room is set aside beforehand, so that raising one never fails.
#pragma once

#include "physics/bodies/bodies.h"

// In the order of cairn_event_kind.
typedef enum EventKind {
    EVENT_CONTACT_BEGIN,
    EVENT_CONTACT_END,
    EVENT_SENSOR_ENTER,
    EVENT_SENSOR_LEAVE,
    EVENT_SLEEP,
    EVENT_WAKE,
    EVENT_JOINT_BREAK,
    EVENT_FROZEN,
    EVENT_PART_ENTER,
    EVENT_PART_LEAVE
} EventKind;

// A slot and the generation that it had; a generation of 0 names nothing.
typedef struct Reference {
    uint32_t index, generation;
} Reference;

typedef struct Event {
    uint32_t kind, part;
    Reference a, b, joint;
    uint64_t user_data_a, user_data_b;
    uint64_t joint_user_data;
    Vec3 force, torque;
} Event;

// A body that is inside one part of a sensor.
typedef struct PartVisit {
    uint32_t sensor, visitor, part;
} PartVisit;

typedef struct Events {
    ARRAY(Event) pending;    // always has room for the ends of those that are open
    uint32_t open;           // contacts and sensor overlaps that have begun, and not ended
    ARRAY(PartVisit) visits; // those of them that are with a part, sorted
} Events;

// Room for `count` more, and for the ends of any that they begin.
static inline bool events_reserve(Events *events, Heap *heap, size_t count)
{
    return ARRAY_RESERVE(heap, events->pending, (size_t)events->pending.count + events->open + 2 * count);
}

// Either body may be NONE.
Event *event_raise(Events *events, const Bodies *bodies, EventKind kind, uint32_t a, uint32_t b);
