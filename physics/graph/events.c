#include "physics/graph/events.h"

Event *event_raise(Events *events, const Bodies *bodies, EventKind kind, uint32_t a, uint32_t b)
{
    ASSERT(events->pending.count < events->pending.capacity);
    const BodyInfo *infos = bodies->infos;
    Event *event = &events->pending.items[events->pending.count++];
    *event = (Event){.kind = kind, .part = NONE};
    if (a != NONE) {
        event->a = (Reference){a, infos[a].generation};
        event->user_data_a = infos[a].user_data;
    }
    if (b != NONE) {
        event->b = (Reference){b, infos[b].generation};
        event->user_data_b = infos[b].user_data;
    }
    if (kind == EVENT_CONTACT_BEGIN || kind == EVENT_SENSOR_ENTER || kind == EVENT_PART_ENTER)
        events->open++;
    if (kind == EVENT_CONTACT_END || kind == EVENT_SENSOR_LEAVE || kind == EVENT_PART_LEAVE)
        events->open--;
    return event;
}
