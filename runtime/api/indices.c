#include "runtime/api/indices.h"

#include "physics/bodies/level.h"

uint32_t first_level_index(const Bodies *bodies, uint32_t slots)
{
    if (bodies->level.end)
        return bodies->level.first;
    return max_u32(CAIRN_LEVEL_INDEX, min_u32(2 * max_u32(slots, bodies->capacity), MAX_BODIES / 4 * 3));
}

cairn_status check_index_run(const Call *call, uint32_t first, uint32_t count)
{
    if (first < MAX_BODIES && count <= MAX_BODIES - first)
        return CAIRN_OK;
    return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "%u indices from %u on pass the highest, which is %u", count,
                     first, MAX_BODIES - 1);
}

cairn_status check_demand(const Call *call, const IndexDemand *demand)
{
    const Bodies *bodies = &call->world->simulation.bodies;
    if (demand->slots > MAX_BODIES || demand->level_end > MAX_BODIES)
        return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE, "a world holds at most %u bodies", MAX_BODIES);
    const uint32_t first = min_u32(bodies_most(bodies), demand->level_end ? demand->level_first : MAX_BODIES);
    if (demand->slots <= first)
        return CAIRN_OK;
    return call_fail(call, CAIRN_ERROR_OUT_OF_RANGE,
                     "the other bodies need the indices below %u, and the level's start at %u: give it higher ones",
                     demand->slots, first);
}

cairn_status reserve_for_demand(const Call *call, cairn_world *world, const IndexDemand *demand)
{
    Simulation *simulation = &world->simulation;
    const uint32_t level_count = simulation->bodies.level.live + demand->level_count;
    if (demand->level_end > simulation->bodies.rows[BODY_COLUMNS - 1])
        staging_wait_for_all(&world->staging);
    const bool has_room =
        simulation_reserve_bodies(simulation, &world->heap, demand->slots) &&
        (!demand->level_end || (simulation_reserve_level(simulation, &world->heap, level_count, demand->level_end) &&
                                level_reserve_edits(&simulation->bodies.level, &world->heap, LEVEL_EDITS_AT_ONCE)));
    return has_room ? CAIRN_OK : call_out_of_memory(call);
}

cairn_status check_room_for_bodies(const Call *call, uint32_t count)
{
    const uint32_t slots = call->world->simulation.bodies.live + min_u32(count, MAX_BODIES + 1);
    return check_demand(call, &(IndexDemand){.slots = slots});
}

cairn_status fail_for_lack_of_room(const Call *call, uint32_t count)
{
    TRY(check_room_for_bodies(call, count));
    return call_out_of_memory(call);
}
