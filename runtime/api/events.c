// What the last step left for the caller to read: moves and events.
#include "runtime/api/checks.h"
#include "runtime/world/convert.h"

// The slot may have been emptied, or filled again, since the step.
static bool was_stepped(const Bodies *bodies, uint32_t body)
{
    return body_is_live(bodies, body) && !(body_flags(bodies, body) & BODY_FRESH);
}

cairn_status cairn_world_get_moves(const cairn_world *world, cairn_move *moves, uint32_t capacity, uint32_t *count)
{
    BEGIN_CALL(world);
    const Bodies *bodies = &world->simulation.bodies;
    const IndexArray *stepped = &world->step.plan.bodies;
    uint32_t needed = 0;
    for (uint32_t i = 0; i < stepped->count; i++)
        needed += was_stepped(bodies, stepped->items[i]);
    TRY(check_list(&call, moves, capacity, needed, count));
    for (uint32_t i = 0; i < stepped->count; i++) {
        const uint32_t body = stepped->items[i];
        if (was_stepped(bodies, body))
            *moves++ = (cairn_move){position_to_api(body_origin(&bodies->poses[body])),
                                    quat_to_api(bodies->poses[body].rotation), body_handle(world, body),
                                    bodies->infos[body].user_data};
    }
    return CAIRN_OK;
}

cairn_status cairn_world_get_events(const cairn_world *world, cairn_events *events)
{
    BEGIN_CALL(world);
    TRY(check_pointer(&call, "events", events));
    *events = (cairn_events){world->events.items, world->events.count, world->hits.items, world->hits.count};
    return CAIRN_OK;
}
